/**
 * Connects each domain's ledger to threads, time and foreign code. {@link io.shenyu.executor.internal.engine.Engine} is
 * the only way in. Not API.
 */
@NullMarked
package io.shenyu.executor.internal.engine;

import org.jspecify.annotations.NullMarked;
