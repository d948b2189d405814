package io.shenyu.executor.internal.engine;

import static java.util.Objects.requireNonNull;

import io.shenyu.executor.internal.StackRoom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReferenceFieldUpdater;
import org.jspecify.annotations.Nullable;

/**
 * The handle of an asynchronous call. The reply's thread must not complete it, since a callback may be added at any moment,
 * and on busy cores a delivery thread is slow to come. So if it has no callbacks, the threads that wait for it are woken to
 * complete it themselves.
 */
@SuppressWarnings("ReferenceEquality")
final class AsyncFuture<T extends @Nullable Object> extends TaskFuture<T> {
    private static final CompletableFuture<?> LEFT_TO_WAITERS = completedFuture(true);

    @SuppressWarnings("rawtypes")
    private static final AtomicReferenceFieldUpdater<AsyncFuture, @Nullable CompletableFuture> WAKE_UP =
            AtomicReferenceFieldUpdater.newUpdater(AsyncFuture.class, CompletableFuture.class, "wakeUp");

    /** Null until a thread waits. Then a stage of this future that no foreign code has, so any thread may complete it. */
    private volatile @Nullable CompletableFuture<?> wakeUp;

    AsyncFuture(@Nullable Task<?> maker) {
        super(maker);
    }

    @Override
    public void onPosted() {
        if (!hasForeignStages()) {
            CompletableFuture<?> awaited = WAKE_UP.getAndSet(this, LEFT_TO_WAITERS);
            if (awaited != null) {
                StackRoom.require();
                awaited.complete(null);
            }
        }
    }

    @Override
    void awaitBriefly() {
        if (wakeUp != LEFT_TO_WAITERS) {
            super.awaitBriefly();
        }
    }

    @Override
    CompletableFuture<?> wakeUp() {
        if (isDone() || hasForeignStages()) { // a callback that is newer than our stage could hold it up
            return super.wakeUp();
        }
        if (wakeUp == null) {
            WAKE_UP.compareAndSet(this, null, handle((value, failure) -> true));
        }
        return requireNonNull(wakeUp);
    }

    @Override
    void afterWakeUp() {
        if (wakeUp == LEFT_TO_WAITERS && !isDone()) {
            helpToDeliver();
        }
    }

    private boolean hasForeignStages() {
        int own = wakeUp == null ? 0 : 1;
        return getNumberOfDependents() > own;
    }
}
