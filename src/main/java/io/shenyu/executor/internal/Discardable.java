package io.shenyu.executor.internal;

import java.util.concurrent.CompletableFuture;

/** A handle of this library, which can take back a result that it has delivered and nobody wants. */
public interface Discardable {

    /** Gives the result, if there is one, to its disposer, on a thread of the executor. The outcome must be decided. */
    CompletableFuture<?> discardResult();
}
