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
final class AsyncFuture<T extends @Nullable Object> extends TaskFuture<T> {
    @SuppressWarnings("rawtypes")
    private static final AtomicReferenceFieldUpdater<AsyncFuture, @Nullable CompletableFuture> WAKE_UP =
            AtomicReferenceFieldUpdater.newUpdater(AsyncFuture.class, CompletableFuture.class, "wakeUp");

    /** Null until a thread waits. Then a stage of this future that no foreign code has, so any thread may complete it. */
    private volatile @Nullable CompletableFuture<?> wakeUp;

    private volatile boolean posted;

    AsyncFuture(@Nullable Task<?> maker) {
        super(maker);
    }

    @Override
    public void onPosted() {
        posted = true;
        CompletableFuture<?> stage = wakeUp;
        if (stage != null && !hasForeignStages()) {
            StackRoom.require();
            stage.complete(null);
        }
    }

    @Override
    void awaitBriefly() {
        if (!posted) {
            super.awaitBriefly();
        }
    }

    @Override
    CompletableFuture<?> wakeUp() {
        if (posted || isDone() || hasForeignStages()) { // a callback that is newer than our stage could hold it up
            return super.wakeUp();
        }
        if (wakeUp == null) {
            WAKE_UP.compareAndSet(this, null, handle((value, failure) -> true));
        }
        // Read afterwards, so that the reply sees the stage or this sees the reply.
        return posted ? super.wakeUp() : requireNonNull(wakeUp);
    }

    @Override
    void afterWakeUp() {
        if (posted && !isDone() && !hasForeignStages()) {
            helpToDeliver();
        }
    }

    private boolean hasForeignStages() {
        int own = wakeUp == null ? 0 : 1;
        return getNumberOfDependents() > own;
    }
}
