package io.shenyu.executor.carrier;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Gives a carrier a new thread when one continuation holds the old one while others wait.
 *
 * <p>A virtual thread cannot let go while it computes, reads a file, resolves a name or initialises a class. The loop's
 * connections would stand still meanwhile, and for good if it waits there for a lock that its neighbour holds.
 */
final class Watchdog {
    private static final int HURRY = 16;

    private final long stallNanos;
    private final List<Watch> watches = new ArrayList<>();
    private final Thread thread = new Thread(null, this::run, "shenyu-carrier-watchdog", 0, false);
    private volatile boolean asleep;
    private volatile long stalls;
    private long lastStall;

    /** The latest thread that exhausted the full patience. */
    private @Nullable Thread held;

    Watchdog(Duration stall) {
        stallNanos = stall.toNanos();
    }

    /** Call before {@link #start()}. */
    void watch(Carrier carrier) {
        watches.add(new Watch(carrier));
    }

    void start() {
        thread.setDaemon(true);
        thread.start();
    }

    /** Call after a carrier has got work. */
    void alert() {
        if (asleep) {
            LockSupport.unpark(thread);
        }
    }

    /** Call after a carrier was closed. */
    void wake() {
        LockSupport.unpark(thread);
    }

    long stalls() {
        return stalls;
    }

    private void run() {
        while (!allClosed()) {
            Thread.interrupted(); // a stray interrupt would turn parking into spinning
            if (inspectAll()) {
                LockSupport.parkNanos(this, patience(System.nanoTime()));
            } else {
                asleep = true; // before looking, so that work which the look misses unparks this thread
                if (!inspectAll() && !allClosed()) {
                    LockSupport.park(this);
                }
                asleep = false;
            }
        }
    }

    /**
     * Such tasks come in numbers, and with full patience for each, the last would wait for seconds. The hurry ends with
     * the thread that caused it, or tasks of a few milliseconds would keep it going for ever.
     */
    private long patience(long now) {
        return held != null && held.isAlive() && now - lastStall < stallNanos ? stallNanos / HURRY : stallNanos;
    }

    /** Returns whether any carrier has been busy since the last inspection. */
    private boolean inspectAll() {
        boolean busy = false;
        for (Watch watch : watches) {
            busy |= watch.inspect(System.nanoTime());
        }
        return busy;
    }

    private boolean allClosed() {
        for (Watch watch : watches) {
            if (!watch.carrier.isClosed()) {
                return false;
            }
        }
        return true;
    }

    private final class Watch {
        final Carrier carrier;
        private int turns;
        private boolean hadWork;
        private long waitingSince;

        Watch(Carrier carrier) {
            this.carrier = carrier;
        }

        boolean inspect(long now) {
            boolean hasWork = carrier.hasWork();
            int turnsNow = carrier.turns();
            boolean moved = turnsNow != turns;
            if (moved || !hadWork) {
                waitingSince = now;
            } else if (hasWork && now - waitingSince >= patience(now)) {
                if (now - waitingSince >= stallNanos) {
                    held = carrier.thread();
                }
                waitingSince = now;
                lastStall = now;
                relieve();
            }
            turns = turnsNow;
            hadWork = hasWork;
            return moved || hasWork;
        }

        @SuppressWarnings("NonAtomicVolatileUpdate") // only this thread writes it
        private void relieve() {
            stalls++;
            try {
                carrier.startThread();
            } catch (OutOfMemoryError noThread) {
                // The work goes on waiting, so a later inspection tries again.
            }
        }
    }
}
