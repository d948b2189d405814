package io.shenyu.executor;

/**
 * Decides how many workers to call for a domain's ready tasks. The domain's lock guards it.
 *
 * <p>Each worker calls the next before it starts a task, so one on its way is enough for no ready task to depend on a
 * blocked task or callback, and a burst of quick tasks wakes few threads. But on a busy machine each link of that chain
 * waits for a core, so calls also keep up a minimum pace.
 */
final class WorkerCalls {
    /** For a caller that has not read the clock. The pace then asks for no worker. */
    static final long TIME_UNKNOWN = 0;

    private static final long PACE_NANOS = 200_000;

    private final int chains;
    private int onTheirWay;
    private long lastCall;

    WorkerCalls(ExecutionMode mode) {
        // A virtual thread runs only one task, so it takes a few for each core to keep the carriers busy.
        this(mode == ExecutionMode.VIRTUAL ? 4 * Runtime.getRuntime().availableProcessors() : 1);
    }

    private WorkerCalls(int chains) {
        this.chains = chains;
    }

    /** For workers that cannot stand in for each other, because each has a scheduler that may be stuck. */
    static WorkerCalls oneForEachTask() {
        return new WorkerCalls(Integer.MAX_VALUE);
    }

    /** Returns how many workers the caller must now call. */
    int claim(int readyTasks, long now) {
        int missing = readyTasks - onTheirWay;
        if (missing <= 0 || (onTheirWay >= chains && now - lastCall < PACE_NANOS)) {
            return 0;
        }
        int calls = (int) Math.min(missing, Math.max(chains - onTheirWay, (now - lastCall) / PACE_NANOS));
        onTheirWay += calls;
        lastCall = Math.max(lastCall, now);
        return calls;
    }

    /** Lets a free worker count as called, unless another is, so that the next task need not wake one. */
    boolean volunteer(long now) {
        if (onTheirWay > 0) {
            return false;
        }
        onTheirWay++;
        lastCall = now;
        return true;
    }

    /** Notes that a called worker has arrived, or never will. */
    void settle() {
        onTheirWay--;
    }
}
