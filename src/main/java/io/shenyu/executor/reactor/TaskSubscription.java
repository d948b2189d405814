package io.shenyu.executor.reactor;

import static java.util.Objects.requireNonNull;

import io.shenyu.executor.TaskCancelledException;
import io.shenyu.executor.TaskHandle;
import io.shenyu.executor.TaskOptions;
import io.shenyu.executor.TaskRejectedException;
import io.shenyu.executor.TaskTimeoutException;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Subscription;
import reactor.core.CoreSubscriber;
import reactor.core.publisher.Operators;

/**
 * Joins one subscriber to one task. Demand, the result and a cancel arrive in any order, on any threads, and each sets
 * its bit once. Whoever adds the second bit of a pair that includes {@code RESULT} owns the result, and so it is either
 * emitted or discarded, exactly once.
 */
final class TaskSubscription<T> implements Subscription, BiFunction<@Nullable T, @Nullable Throwable, @Nullable Void> {
    private static final int REQUESTED = 1;
    private static final int RESULT = 2;
    private static final int CANCELLED = 4;

    private static final VarHandle STATE;

    static {
        try {
            STATE = MethodHandles.lookup().findVarHandle(TaskSubscription.class, "state", int.class);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("TaskSubscription.state is missing", e);
        }
    }

    private final CoreSubscriber<? super T> subscriber;
    private final TaskOptions<? super T> options;

    private volatile int state;
    private volatile @Nullable TaskHandle<?> handle;

    /** Published by the {@code RESULT} bit. */
    private @Nullable T result;

    TaskSubscription(CoreSubscriber<? super T> subscriber, TaskOptions<? super T> options) {
        this.subscriber = subscriber;
        this.options = options;
    }

    boolean isCancelled() {
        return (state & CANCELLED) != 0;
    }

    @SuppressWarnings("FutureReturnValueIgnored") // apply() never throws
    void follow(TaskHandle<? extends @Nullable T> task) {
        handle = task;
        // A cancel during submit() found no handle.
        if (isCancelled()) {
            task.cancel();
        }
        // whenComplete would wrap each failure in a new CompletionException, stack trace and all.
        task.completion().handle(this);
    }

    @Override
    public void request(long demand) {
        if (Operators.validate(demand) && mark(REQUESTED) == RESULT) {
            emit();
        }
    }

    @Override
    public void cancel() {
        int before = mark(CANCELLED);
        if (before == RESULT) {
            discard();
        } else if ((before & (RESULT | CANCELLED)) == 0) {
            TaskHandle<?> task = handle;
            if (task != null) {
                task.cancel();
            }
        }
    }

    @Override
    public @Nullable Void apply(@Nullable T value, @Nullable Throwable failure) {
        try {
            if (value != null) {
                offer(value);
            } else if (!isCancelled()) {
                terminate(failure);
            } else if (failure != null && !isOurs(failure)) {
                // The task failed just before the cancel, so the domain does not report this as a late failure.
                Operators.onErrorDropped(failure, subscriber.currentContext());
            }
        } catch (Throwable fromSubscriber) {
            // Otherwise it would vanish into a stage that nobody reads.
            Operators.onErrorDropped(fromSubscriber, subscriber.currentContext());
        }
        return null;
    }

    private static boolean isOurs(Throwable failure) {
        return failure instanceof TaskCancelledException
                || failure instanceof TaskTimeoutException
                || failure instanceof TaskRejectedException;
    }

    private void offer(T value) {
        result = value;
        int before = mark(RESULT);
        if ((before & CANCELLED) != 0) {
            discard();
        } else if (before == REQUESTED) {
            emit();
        }
    }

    private void terminate(@Nullable Throwable failure) {
        if (failure == null) {
            subscriber.onComplete();
        } else {
            subscriber.onError(failure);
        }
    }

    private void emit() {
        subscriber.onNext(takeResult());
        subscriber.onComplete();
    }

    private void discard() {
        UndeliveredResults.discard(takeResult(), requireNonNull(handle), options, subscriber.currentContext());
    }

    private T takeResult() {
        T value = requireNonNull(result);
        result = null;
        return value;
    }

    /** Sets a bit and returns the state before it. */
    private int mark(int bit) {
        return (int) STATE.getAndBitwiseOr(this, bit);
    }
}
