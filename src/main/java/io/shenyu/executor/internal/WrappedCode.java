package io.shenyu.executor.internal;

/** A task's code that only wraps the user's. The task is named after the user's. */
public interface WrappedCode {
    /** Returns the callable, runnable or function inside. */
    Object wrapped();
}
