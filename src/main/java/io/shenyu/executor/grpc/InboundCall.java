package io.shenyu.executor.grpc;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.grpc.Context;
import io.grpc.Deadline;
import io.grpc.ForwardingServerCall.SimpleForwardingServerCall;
import io.grpc.ForwardingServerCallListener.SimpleForwardingServerCallListener;
import io.grpc.Metadata;
import io.grpc.ServerCall;
import io.grpc.ServerCallHandler;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import io.shenyu.executor.Domain;
import io.shenyu.executor.TaskCancelledException;
import io.shenyu.executor.TaskContext;
import io.shenyu.executor.TaskOptions;
import io.shenyu.executor.TaskRejectedException;
import io.shenyu.executor.TaskTimeoutException;
import io.shenyu.executor.internal.Durations;
import io.shenyu.executor.internal.InboundDeadline;
import io.shenyu.executor.internal.OngoingTask;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.Executors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A unary call whose handler runs as a task. Either the handler answers it in time, or this does. */
final class InboundCall<Q, R> extends SimpleForwardingServerCall<Q, R> {
    /** Causes can form a cycle. */
    private static final int MOST_CAUSES = 32;

    private final Domain domain;
    private final Context context = Context.current();
    private volatile @Nullable OngoingTask task;
    private volatile boolean answered;

    InboundCall(ServerCall<Q, R> call, Domain domain) {
        super(call);
        this.domain = domain;
    }

    /** gRPC invokes a unary handler once the client has sent everything. */
    Listener<Q> start(ServerCallHandler<Q, R> handler, Metadata headers) {
        return new SimpleForwardingServerCallListener<>(handler.startCall(this, headers)) {
            @Override
            public void onHalfClose() {
                runAsTask(super::onHalfClose);
            }
        };
    }

    private void runAsTask(Runnable handler) {
        Deadline deadline = context.getDeadline();
        long nanos = deadline == null ? Durations.FOREVER : deadline.timeRemaining(NANOSECONDS);
        var options = TaskOptions.defaults().withName(getMethodDescriptor().getFullMethodName());
        try (var inbound = InboundDeadline.forCalls(nanos, this::follow)) {
            domain.callInline(Executors.callable(handler), options);
        } catch (Exception failure) {
            Optional<Status> status = statusOf(failure);
            if (status.isEmpty() && failure instanceof RuntimeException handlers) {
                throw handlers;
            }
            fail(status.orElseGet(() -> Status.fromThrowable(failure)));
        }
    }

    /** Under the monitor, like the handler's steps, since the handler may answer from another thread. */
    private synchronized void fail(Status status) {
        if (!answered) {
            super.close(status, new Metadata());
        }
    }

    /** The context of a call that has been answered is cancelled too, while its handler may still have work to do. */
    private void follow(TaskContext admitted) {
        task = (OngoingTask) admitted;
        ((OngoingTask) admitted).shareCommitted();
        context.addListener(
                cancelled -> {
                    if (!answered && !admitted.isCancelled()) { // which makes a missed deadline a timeout
                        admitted.cancel();
                    }
                },
                Runnable::run);
    }

    @Override
    public synchronized void sendHeaders(Metadata headers) {
        OngoingTask current = task;
        if (current == null || !current.isCancelled()) {
            super.sendHeaders(headers);
        }
    }

    @Override
    public synchronized void sendMessage(R message) {
        if (tryAnswer()) {
            super.sendMessage(message);
        }
    }

    @Override
    public synchronized void close(Status status, Metadata trailers) {
        if (tryAnswer()) {
            answered = true;
            boolean unexplained = status.getCode() == Status.Code.UNKNOWN;
            super.close(unexplained ? statusOf(status.getCause()).orElse(status) : status, trailers);
        }
    }

    /** What a handler does after its answer has the domain's timeout alone. */
    private boolean tryAnswer() {
        OngoingTask current = task;
        return current == null || current.dropInboundDeadline();
    }

    /** The descriptions reach the client, so they name no domain or limit. */
    private static Optional<Status> statusOf(@Nullable Throwable failure) {
        return Stream.iterate(failure, Objects::nonNull, Throwable::getCause)
                .limit(MOST_CAUSES)
                .takeWhile(cause -> !(cause instanceof StatusRuntimeException))
                .flatMap(cause -> Stream.ofNullable(statusOfOurs(cause)))
                .findFirst();
    }

    private static @Nullable Status statusOfOurs(Throwable failure) {
        Status shuttingDown = Status.UNAVAILABLE.withDescription("The service is shutting down");
        if (failure instanceof TaskRejectedException rejected) {
            return rejected.reason() == TaskRejectedException.Reason.CLOSED
                    ? shuttingDown
                    : Status.RESOURCE_EXHAUSTED.withDescription("The service is overloaded");
        } else if (failure instanceof TaskCancelledException cancelled) {
            return cancelled.byShutdown() ? shuttingDown : Status.CANCELLED;
        }
        return failure instanceof TaskTimeoutException
                ? Status.DEADLINE_EXCEEDED.withDescription("The service did not answer in time")
                : null;
    }
}
