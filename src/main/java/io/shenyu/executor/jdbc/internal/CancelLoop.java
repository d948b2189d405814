package io.shenyu.executor.jdbc.internal;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import io.shenyu.executor.internal.Log;
import io.shenyu.executor.internal.OwnedThread;
import java.util.concurrent.Executor;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Gets a cancelled task out of the driver. It cancels the call again and again, since a cancel that overtakes its
 * statement is lost, and aborts the connection if the call or a cancel takes too long.
 */
final class CancelLoop {
    private static final long TICK_MILLIS = 20;

    /**
     * A cancel can hang, so neither the domain's few hook threads nor the thread that aborts may send it. The pool of
     * connections bounds these threads: each loop uses two at most.
     */
    private static final Executor THREADS = new ThreadPoolExecutor(
            0,
            Integer.MAX_VALUE,
            1,
            SECONDS,
            new SynchronousQueue<>(),
            OwnedThread.factory(CancelLoop.class, "shenyu-jdbc-cancel#", CancelLoop.class.getClassLoader()));

    private final Lease lease;
    private final Supplier<@Nullable Activity> inDriver;
    private final long cancelledAt = System.nanoTime();

    private final ReentrantLock lock = new ReentrantLock();
    private final Condition changed = lock.newCondition();

    // Guarded by the lock.
    private long callStart = cancelledAt;
    private long nextCancelMillis;
    private boolean running;
    private boolean cancelling;
    private boolean ended;
    private @Nullable Throwable cancelFailure;

    CancelLoop(Lease lease, Supplier<@Nullable Activity> inDriver) {
        this.lease = lease;
        this.inDriver = inDriver;
    }

    boolean isWithinGrace() {
        return millisSince(cancelledAt) < Activity.GRACE_MILLIS;
    }

    /** Is the task's hook. While no thread can start, it keeps trying for as long as there is a call to stop. */
    void start() {
        lock.lock();
        try {
            while (!tryStart() && inDriver.get() != null) {
                awaitTick();
                callStart = System.nanoTime();
            }
        } finally {
            lock.unlock();
        }
    }

    /** Lets the task begin another call, once no earlier cancel can hit it. */
    void restart(Runnable enter) {
        lock.lock();
        try {
            awaitCancel();
            callStart = System.nanoTime();
            nextCancelMillis = 0;
            enter.run();
            tryStart();
        } finally {
            lock.unlock();
        }
    }

    /** Waits until the connection is either safe to use again, or marked. */
    void end() {
        lock.lock();
        try {
            awaitCancel();
            ended = true;
        } finally {
            lock.unlock();
        }
    }

    private boolean tryStart() {
        running = running || ended || tryExecute(this::run);
        return running;
    }

    private void run() {
        Activity stuck;
        Throwable cause;
        lock.lock();
        try {
            stuck = cancelUntilOut();
            running = false;
            if (stuck == null) {
                return;
            }
            lease.mark();
            ended = true;
            cause = cancelFailure;
            changed.signalAll();
        } finally {
            lock.unlock();
        }
        abort(stuck, cause);
    }

    /** Returns null once the task has left the driver and the last cancel is answered, or else what took too long. */
    private @Nullable Activity cancelUntilOut() {
        Activity last = null;
        for (boolean first = true; !ended; first = false) {
            Activity activity = cancelling ? last : inDriver.get();
            if (activity != null) {
                last = activity;
                long elapsed = millisSince(callStart);
                if (elapsed >= activity.kind().abortAfterMillis) {
                    return activity;
                }
                if (!cancelling && elapsed >= Math.max(nextCancelMillis, activity.kind().cancelAfterMillis)) {
                    cancelling = tryExecute(() -> cancel(activity));
                    nextCancelMillis = cancelling ? 2 * elapsed + TICK_MILLIS : 0;
                }
            } else if (!first) {
                break;
            }
            awaitTick();
        }
        return null;
    }

    private void cancel(Activity activity) {
        Throwable failure = null;
        try {
            new DriverAdapter(lease.pooled).cancel(activity, lease::mark);
        } catch (Throwable e) {
            failure = e;
        }
        lock.lock();
        try {
            cancelling = false;
            cancelFailure = failure;
            changed.signalAll();
        } finally {
            lock.unlock();
        }
    }

    private void abort(Activity stuck, @Nullable Throwable cause) {
        String problem = switch (stuck.kind()) {
            case COMMIT -> "A task ran out of time in a COMMIT, whose outcome is unknown.";
            case UNWRAPPED -> "A cancelled task had unwrapped a connection that is still open after 2 s.";
            default -> "A cancelled task's JDBC call, or the cancel of it, did not end within 2 s.";
        };
        try {
            String outcome = new DriverAdapter(lease.pooled).abort()
                    ? " The connection was aborted. The server may still be working for it."
                    : " Its driver did not close the connection when told to, so the work may go on.";
            Log.warn(problem + outcome, cause);
        } catch (Throwable failure) {
            Log.warn(problem + " Closing the connection failed, so the work may go on.", failure);
        }
    }

    private void awaitCancel() {
        while (cancelling && !ended) {
            changed.awaitUninterruptibly();
        }
    }

    @SuppressWarnings("WaitNotInLoop") // its callers loop, and go by the clock
    private void awaitTick() {
        try {
            changed.await(TICK_MILLIS, MILLISECONDS);
        } catch (InterruptedException stray) {
            // Only the executor's own threads wait here, and the call must be stopped all the same.
        }
    }

    private static boolean tryExecute(Runnable body) {
        try {
            THREADS.execute(body);
            return true;
        } catch (OutOfMemoryError noThread) {
            return false;
        }
    }

    private static long millisSince(long nanoTime) {
        return NANOSECONDS.toMillis(System.nanoTime() - nanoTime);
    }
}
