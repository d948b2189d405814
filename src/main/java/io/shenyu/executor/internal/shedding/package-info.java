/** Decides which tasks an overloaded domain rejects. It has no thread and no clock, and is used through {@code Shedding}. Not API. */
@NullMarked
package io.shenyu.executor.internal.shedding;

import org.jspecify.annotations.NullMarked;
