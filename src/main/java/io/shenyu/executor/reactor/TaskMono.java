package io.shenyu.executor.reactor;

import io.shenyu.executor.TaskHandle;
import io.shenyu.executor.TaskOptions;
import io.shenyu.executor.internal.Durations;
import io.shenyu.executor.internal.InboundDeadline;
import io.shenyu.executor.internal.SubscriberContext;
import org.jspecify.annotations.Nullable;
import reactor.core.CoreSubscriber;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Operators;
import reactor.util.context.Context;

/** Submits the task for each subscriber. Not {@code Mono.create}, which can lose a value that races a cancel. */
final class TaskMono<T> extends Mono<T> {
    private final Submission<T> submission;
    private final TaskOptions<? super T> options;

    /** Submits one subscriber's task. */
    interface Submission<T> {
        TaskHandle<? extends @Nullable T> submit(TaskOptions<? super T> options, Context context);
    }

    private TaskMono(Submission<T> submission, TaskOptions<? super T> options) {
        this.submission = submission;
        this.options = options;
    }

    static <T> Mono<T> assemble(Submission<T> submission, TaskOptions<? super T> options) {
        return onAssembly(new TaskMono<>(submission, options));
    }

    @Override
    public void subscribe(CoreSubscriber<? super T> subscriber) {
        TaskSubscription<T> subscription = new TaskSubscription<>(subscriber, options);
        subscriber.onSubscribe(subscription);
        if (subscription.isCancelled()) {
            return;
        }
        Context context = subscriber.currentContext();
        TaskHandle<? extends @Nullable T> handle;
        try {
            handle = submit(context);
        } catch (RuntimeException failure) {
            subscriber.onError(Operators.onOperatorError(failure, context));
            return;
        }
        subscription.follow(handle);
    }

    private TaskHandle<? extends @Nullable T> submit(Context context) {
        Object outer = SubscriberContext.swap(context);
        long nanosLeft = InboundDeadline.nanosIn(context.getOrEmpty(InboundDeadline.class));
        try (var inbound = nanosLeft == Durations.FOREVER ? null : InboundDeadline.forAllTasks(nanosLeft)) {
            return submission.submit(UndeliveredResults.routeLateOnes(options, context), context);
        } finally {
            SubscriberContext.swap(outer);
        }
    }
}
