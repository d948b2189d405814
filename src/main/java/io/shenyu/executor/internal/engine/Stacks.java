package io.shenyu.executor.internal.engine;

import io.shenyu.executor.internal.GuardedBy;
import io.shenyu.executor.internal.OwnedThread;
import io.shenyu.executor.internal.Timer;
import io.shenyu.executor.internal.VirtualThreads;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * Reads the stacks of threads that are about to be interrupted. Java 17 stops all threads to read one, so when many tasks
 * time out together, one reading serves them all. Only threads that send interrupts come here.
 */
final class Stacks {
    private static final boolean STOPS_ALL_THREADS = Runtime.version().feature() == 17;
    private static final int BATCH = 32;

    /** On busy cores each stop takes long, so a few late readers share one too. */
    private static final long LATE_NANOS = 20_000_000;

    private final AtomicInteger readers = new AtomicInteger();

    @GuardedBy("this")
    private Map<Thread, StackTraceElement[]> all = Map.of();

    @GuardedBy("this")
    private long readAt = -1;

    private final Timer timer;
    private final CallbackExecutor interrupts;

    Stacks(Timer timer, CallbackExecutor interrupts) {
        this.timer = timer;
        this.interrupts = interrupts;
    }

    /** Returns the thread's stack at some time after the one given. */
    List<StackTraceElement> of(Thread thread, long after) {
        boolean mayShare = Thread.currentThread() instanceof OwnedThread
                && !thread.equals(Thread.currentThread())
                && !VirtualThreads.isVirtual(thread);
        StackTraceElement[] frames = null;
        if (mayShare) {
            readers.incrementAndGet();
            try {
                frames = shared(thread, after);
            } finally {
                readers.decrementAndGet();
            }
        }
        return List.of(frames != null ? frames : thread.getStackTrace());
    }

    private synchronized StackTraceElement @Nullable [] shared(Thread thread, long after) {
        int waiting = interrupts.backlog() + readers.get() - 1;
        boolean late = STOPS_ALL_THREADS && waiting > 1 && timer.now() - after > LATE_NANOS;
        if (readAt <= after && (waiting >= BATCH || late)) {
            readAt = timer.now();
            all = Thread.getAllStackTraces();
        }
        StackTraceElement[] frames = readAt > after ? all.get(thread) : null;
        if (waiting == 0) {
            all = Map.of();
        }
        // The others wait here, where they can share, and not for the JVM.
        return frames == null && STOPS_ALL_THREADS ? thread.getStackTrace() : frames;
    }
}
