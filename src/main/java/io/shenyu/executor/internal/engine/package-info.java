/** The executor itself. Start at {@code Dispatcher} and {@code Task}. Not API: anything here may change in any release. */
@NullMarked
package io.shenyu.executor.internal.engine;

import org.jspecify.annotations.NullMarked;
