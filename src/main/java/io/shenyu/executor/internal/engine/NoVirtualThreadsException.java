package io.shenyu.executor.internal.engine;

/** Virtual threads were asked for, are unavailable, and may not be replaced. */
public final class NoVirtualThreadsException extends IllegalStateException {
    private static final long serialVersionUID = 1L;

    NoVirtualThreadsException(String reason) {
        super("Mode VIRTUAL is unavailable and the fallback is FAIL: " + reason);
    }
}
