package io.shenyu.executor.grpc;

import static java.util.Objects.requireNonNull;

import io.grpc.CallOptions;
import io.grpc.Channel;
import io.grpc.ClientCall;
import io.grpc.ClientInterceptor;
import io.grpc.Metadata;
import io.grpc.MethodDescriptor;
import io.grpc.ServerCall;
import io.grpc.ServerCallHandler;
import io.grpc.ServerInterceptor;
import io.shenyu.executor.Domain;
import io.shenyu.executor.TaskContext;

/** Interceptors that carry a deadline and a cancel from a gRPC call into a task, and from a task into a gRPC call. */
public final class DeadlineInterceptors {
    private DeadlineInterceptors() {}

    /**
     * Runs each unary handler as an {@linkplain Domain#callInline inline call}, which the call's deadline can only shorten
     * and the client's cancel stops. A rejection is answered with {@code RESOURCE_EXHAUSTED}, a timeout with {@code
     * DEADLINE_EXCEEDED}, and a shutdown with {@code UNAVAILABLE}. Streaming methods are left alone.
     *
     * <p>A call waits for its slot on the server's executor, so that must not be {@code directExecutor()}.
     *
     * <p>Those statuses also apply to another task's exception that the handler lets through. What a handler does after
     * its answer has the domain's timeout alone. A handler that returns first and answers later is no longer in the
     * task.
     */
    public static ServerInterceptor server(Domain domain) {
        requireNonNull(domain, "domain must not be null");
        return new ServerInterceptor() {
            @Override
            public <Q, R> ServerCall.Listener<Q> interceptCall(
                    ServerCall<Q, R> call, Metadata headers, ServerCallHandler<Q, R> next) {
                return call.getMethodDescriptor().getType() == MethodDescriptor.MethodType.UNARY
                        ? new InboundCall<>(call, domain).start(next, headers)
                        : next.startCall(call, headers);
            }
        };
    }

    /**
     * Gives each call that is made inside a task the time that the task has left, unless it has an earlier deadline, and
     * cancels it with the task. Other calls are left alone.
     *
     * <p>That includes streams and asynchronous calls.
     */
    public static ClientInterceptor client() {
        return new ClientInterceptor() {
            @Override
            public <Q, R> ClientCall<Q, R> interceptCall(
                    MethodDescriptor<Q, R> method, CallOptions options, Channel next) {
                return TaskContext.find()
                        .map(task -> OutboundCall.of(task, method, options, next))
                        .orElseGet(() -> next.newCall(method, options));
            }
        };
    }
}
