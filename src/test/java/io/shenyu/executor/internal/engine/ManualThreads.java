package io.shenyu.executor.internal.engine;

import io.shenyu.executor.internal.Threads;
import java.util.ArrayDeque;
import java.util.Queue;

/** Threads that have been called but run only when the test says so, on the test's own thread. */
final class ManualThreads implements Threads {
    private final Queue<Runnable> called = new ArrayDeque<>();
    boolean exhausted;
    boolean anyAlive;

    @Override
    public void start(Runnable job) {
        if (exhausted) {
            throw new OutOfMemoryError("unable to create native thread");
        }
        called.add(job);
    }

    @Override
    public boolean anyAlive() {
        return anyAlive;
    }

    int called() {
        return called.size();
    }

    void runNext() {
        called.remove().run();
    }

    void runAll() {
        while (!called.isEmpty()) {
            runNext();
        }
    }
}
