package io.shenyu.executor.carrier;

import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Runs the continuations of one loop and of its tasks in turn, on one platform thread.
 *
 * <p>Nothing here takes a lock or logs: the lock's owner could be a virtual thread that only this carrier can run. All
 * hand-overs have one shape instead. One side publishes a continuation and then looks at the carrier's state, the other
 * changes that state and then looks for continuations, so at least one of them sees the other.
 */
@SuppressWarnings("ReferenceEquality")
final class Carrier {
    /** How long tasks may follow each other before the loop gets a turn; also the limit for the loop's own queue. */
    static final long SLICE_NANOS = 500_000;

    private final String name;
    private final CarriedLoop loop;
    private final Watchdog watchdog;
    private final Queue<Runnable> readyTasks = new ConcurrentLinkedQueue<>();
    private final AtomicReference<@Nullable Runnable> readyLoop = new AtomicReference<>();

    private final AtomicReference<@Nullable Thread> onDuty = new AtomicReference<>();
    private volatile int turns;
    private volatile boolean closed;

    Carrier(String name, CarriedLoop loop, Watchdog watchdog) {
        this.name = name;
        this.loop = loop;
        this.watchdog = watchdog;
    }

    /** Returns the loop whose carrier the caller is running on. */
    static @Nullable CarriedLoop currentLoop() {
        return JdkInternals.currentCarrier() instanceof CarrierThread current ? current.loop() : null;
    }

    void scheduleTask(Runnable continuation) {
        readyTasks.add(continuation);
        announce();
    }

    void scheduleLoop(Runnable continuation) {
        readyLoop.set(continuation);
        announce();
    }

    boolean hasTasks() {
        return !readyTasks.isEmpty();
    }

    boolean hasWork() {
        return readyLoop.get() != null || hasTasks();
    }

    /** Returns a number that changes whenever a continuation begins to run. */
    int turns() {
        return turns;
    }

    @Nullable
    Thread thread() {
        return onDuty.get();
    }

    boolean isClosed() {
        return closed;
    }

    /** Starts a thread to carry on. An earlier one ends as soon as the continuation that holds it lets go. */
    void startThread() {
        new CarrierThread().start();
    }

    /** Ends the thread, once the loop has terminated. From now on, the JDK's scheduler runs the tasks. */
    void close() {
        closed = true;
        handWorkToJdk();
        LockSupport.unpark(onDuty.get());
        watchdog.wake();
    }

    private void announce() {
        if (closed) {
            handWorkToJdk();
            return;
        }
        watchdog.alert();
        Thread current = onDuty.get();
        if (JdkInternals.currentCarrier() != current) {
            LockSupport.unpark(current);
            loop.stopWaitingOnCarrier();
        }
    }

    private void handWorkToJdk() {
        // The loop's thread too: it can park while it hands the tasks over, with one of them in its hand.
        Runnable loopThread = readyLoop.getAndSet(null);
        if (loopThread != null) {
            JdkInternals.SCHEDULER.execute(loopThread);
        }
        for (Runnable task = readyTasks.poll(); task != null; task = readyTasks.poll()) {
            JdkInternals.SCHEDULER.execute(task);
        }
    }

    private final class CarrierThread extends Thread {
        CarrierThread() {
            super(null, null, name, 0, false);
            setDaemon(true); // a task that never lets go must not keep the JVM alive
        }

        CarriedLoop loop() {
            return loop;
        }

        @Override
        public void run() {
            // Only now, so that a thread which fails to start leaves the earlier one on duty.
            LockSupport.unpark(onDuty.getAndSet(this));
            while (isOnDuty()) {
                resume(readyLoop.getAndSet(null));
                runTasks();
                if (!hasWork() && isOnDuty()) {
                    Thread.interrupted(); // a stray interrupt would turn parking into spinning
                    LockSupport.park(Carrier.this);
                }
            }
        }

        private void runTasks() {
            long start = System.nanoTime();
            while (hasTasks() && isOnDuty() && System.nanoTime() - start < SLICE_NANOS) {
                resume(readyTasks.poll());
            }
        }

        @SuppressWarnings("NonAtomicVolatileUpdate") // any change will do
        private void resume(@Nullable Runnable continuation) {
            if (continuation != null) {
                turns++;
                continuation.run();
            }
        }

        private boolean isOnDuty() {
            return onDuty.get() == this && !closed;
        }
    }
}
