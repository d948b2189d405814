package io.shenyu.executor.grpc;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.grpc.CallOptions;
import io.grpc.Channel;
import io.grpc.ClientCall;
import io.grpc.Context;
import io.grpc.Deadline;
import io.grpc.ForwardingClientCall.SimpleForwardingClientCall;
import io.grpc.ForwardingClientCallListener.SimpleForwardingClientCallListener;
import io.grpc.Metadata;
import io.grpc.MethodDescriptor;
import io.grpc.Status;
import io.shenyu.executor.Registration;
import io.shenyu.executor.TaskContext;
import java.time.Duration;
import java.util.concurrent.CancellationException;

/** A call that a task makes. The hook cancels its context, since a {@link ClientCall} is not safe for a second thread. */
final class OutboundCall<Q, R> extends SimpleForwardingClientCall<Q, R> {
    private final TaskContext task;
    private final Context.CancellableContext context;

    private OutboundCall(ClientCall<Q, R> call, TaskContext task, Context.CancellableContext context) {
        super(call);
        this.task = task;
        this.context = context;
    }

    static <Q, R> ClientCall<Q, R> of(
            TaskContext task, MethodDescriptor<Q, R> method, CallOptions options, Channel channel) {
        Context.CancellableContext context = Context.current().withCancellation();
        Context outer = context.attach();
        try {
            return new OutboundCall<>(channel.newCall(method, shorten(options, task.remaining())), task, context);
        } finally {
            context.detach(outer);
        }
    }

    private static CallOptions shorten(CallOptions options, Duration left) {
        Deadline own = options.getDeadline();
        boolean hasNoDeadline = left.toMillis() >= Integer.MAX_VALUE;
        return hasNoDeadline || (own != null && own.timeRemaining(NANOSECONDS) <= left.toNanos())
                ? options
                : options.withDeadlineAfter(left.toNanos(), NANOSECONDS);
    }

    @Override
    public void start(Listener<R> listener, Metadata headers) {
        boolean unused = task.isCancelled(); // notices a missed deadline, so that the hook runs at once
        Registration hook = task.onCancel(() -> context.cancel(new CancellationException("Its task was cut off")));
        var closing = new SimpleForwardingClientCallListener<>(listener) {
            @Override
            public void onClose(Status status, Metadata trailers) {
                hook.close();
                super.onClose(status, trailers);
            }
        };
        context.run(() -> super.start(closing, headers));
    }
}
