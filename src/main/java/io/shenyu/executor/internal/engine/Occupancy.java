package io.shenyu.executor.internal.engine;

import static java.util.stream.Collectors.joining;

import io.shenyu.executor.TaskRejectedException.Reason;
import java.io.Serializable;
import java.util.List;
import java.util.function.Supplier;

/** How full a domain was when it rejected a task. Most rejections are never printed, so the words come later. */
record Occupancy(
        Reason reason,
        Limits limits,
        long active,
        long pending,
        int stopping,
        long bytesWanted,
        long bytesFree,
        List<Holding> keys)
        implements Supplier<String>, Serializable {
    @Override
    public String get() {
        return keys.isEmpty()
                ? figures()
                : keys.stream().map(Holding::toString).collect(joining(", ", figures() + ". Busiest keys: ", ""));
    }

    /** Returns the account for a task that lost its place to another. */
    Supplier<String> asEviction() {
        return new Eviction(this);
    }

    private String figures() {
        return switch (reason) {
            case QUEUE_FULL ->
                active + " of " + limits.maxConcurrency() + " slots are taken"
                        + (stopping == 0 ? "" : ", " + stopping + " by tasks still running after cancellation")
                        // A task may have left between the refusal and the count.
                        + ", and " + Math.max(pending, limits.maxPendingTasks()) + " of " + limits.maxPendingTasks()
                        + " places in the queue";
            case MEMORY_LIMIT ->
                "it retains " + bytesWanted + " bytes, and " + bytesFree + " of maxRetainedBytes are free"
                        + (bytesWanted <= bytesFree && !keys.isEmpty() ? ", but its key has used up its share" : "");
            case TOO_LATE -> "the domain is overloaded, and gave its slot to a task with more time left";
            case CALLBACK_BACKLOG ->
                CallbackExecutor.THREADS + " threads are held by callbacks, and at least " + CallbackExecutor.BACKLOG
                        + " notifications wait";
            case NO_THREAD -> "no thread could be started";
            case CLOSED -> "the executor has been shut down";
        };
    }

    private record Eviction(Occupancy occupancy) implements Supplier<String>, Serializable {
        @Override
        public String get() {
            return "it gave way to a task whose key held less, and which found no room: " + occupancy.get();
        }
    }
}
