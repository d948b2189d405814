/**
 * A domain's books: who waits, who holds a slot, and how each task ended. Nothing here takes a lock, starts a thread,
 * reads a clock or calls foreign code. Not API.
 */
@NullMarked
package io.shenyu.executor.internal.admission;

import org.jspecify.annotations.NullMarked;
