/** Looks after what a calling thread holds: its transaction, its session, its connection and the thread itself. Not API. */
@NullMarked
package io.shenyu.executor.spring.callers;

import org.jspecify.annotations.NullMarked;
