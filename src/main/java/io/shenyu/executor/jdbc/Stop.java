package io.shenyu.executor.jdbc;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import io.shenyu.executor.internal.Log;
import io.shenyu.executor.internal.OwnedThread;
import io.shenyu.executor.jdbc.Activity.Kind;
import java.sql.Statement;
import java.util.concurrent.Executor;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Gets a cancelled task out of the driver. It cancels the call again and again, since a cancel that overtakes its
 * statement is lost, and aborts the connection if the call or a cancel outlasts the grace period.
 */
final class Stop {
    private static final long FIRST_PAUSE_NANOS = MILLISECONDS.toNanos(20);
    private static final int GRACE_SECONDS = 2;

    /**
     * A cancel can hang, so neither the domain's few hook threads nor the thread that aborts may send it. The pool of
     * connections bounds these threads: each stop uses two at most.
     */
    private static final Executor THREADS = new ThreadPoolExecutor(
            0,
            Integer.MAX_VALUE,
            1,
            SECONDS,
            new SynchronousQueue<>(),
            OwnedThread.factory(Stop.class, "shenyu-jdbc-stop#", Stop.class.getClassLoader()));

    private final Brakes brakes;
    private final Supplier<@Nullable Activity> inDriver;

    private final ReentrantLock lock = new ReentrantLock();
    private final Condition changed = lock.newCondition();

    // Guarded by the lock.
    private boolean ended;
    private boolean cancelling;
    private boolean aborted;
    private @Nullable Throwable cancelFailure;

    Stop(Brakes brakes, Supplier<@Nullable Activity> inDriver) {
        this.brakes = brakes;
        this.inDriver = inDriver;
    }

    void start() {
        THREADS.execute(() -> {
            if (!cancelUntilOut()) {
                abort();
            }
        });
    }

    /** Called when the call has returned. Waits until the connection is either safe to use again or dead. */
    void end() {
        lock.lock();
        try {
            ended = true;
            changed.signalAll();
            while (cancelling && !aborted) {
                changed.awaitUninterruptibly();
            }
            if (!aborted) {
                return;
            }
        } finally {
            lock.unlock();
        }
        brakes.discard();
    }

    /** Returns whether the task left the driver, and the last cancel was answered, within the grace period. */
    private boolean cancelUntilOut() {
        long start = System.nanoTime();
        long grace = SECONDS.toNanos(GRACE_SECONDS);
        lock.lock();
        try {
            for (long pause = FIRST_PAUSE_NANOS; System.nanoTime() - start < grace; pause *= 2) {
                Activity activity = ended || cancelling ? null : inDriver.get();
                if (activity != null && isCancelDue(activity.kind(), pause > FIRST_PAUSE_NANOS)) {
                    sendCancel(activity.statement());
                }
                awaitEnd(Math.min(pause, grace - (System.nanoTime() - start)));
                if (!cancelling && (ended || inDriver.get() == null)) {
                    return true;
                }
            }
            aborted = true;
            changed.signalAll();
            return false;
        } finally {
            lock.unlock();
        }
    }

    private static boolean isCancelDue(Kind kind, boolean slow) {
        return switch (kind) {
            case WORK, COMMIT -> true;
            case CLOSE -> slow;
            case HOUSEKEEPING -> false;
        };
    }

    private void awaitEnd(long nanos) {
        while (nanos > 0 && (cancelling || !ended)) {
            try {
                nanos = changed.awaitNanos(nanos);
            } catch (InterruptedException stray) {
                return;
            }
        }
    }

    private void sendCancel(@Nullable Statement statement) {
        try {
            THREADS.execute(() -> cancelOnce(statement));
            cancelling = true;
        } catch (OutOfMemoryError noThread) {
            cancelFailure = noThread;
        }
    }

    private void cancelOnce(@Nullable Statement statement) {
        Throwable failure = null;
        try {
            brakes.cancel(statement);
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

    private void abort() {
        Throwable cause;
        lock.lock();
        try {
            cause = cancelFailure;
        } finally {
            lock.unlock();
        }
        String problem = "A cancelled task's JDBC call did not stop within " + GRACE_SECONDS + " s";
        try {
            brakes.abort();
            Log.warn(problem + ", so its connection was aborted. The server may still be working on it.", cause);
        } catch (Throwable failure) {
            Log.warn(problem + ", and its connection could not be aborted.", failure);
        }
    }
}
