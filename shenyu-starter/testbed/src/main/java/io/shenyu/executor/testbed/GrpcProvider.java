package io.shenyu.executor.testbed;

import com.google.gson.Gson;
import com.google.protobuf.DynamicMessage;
import io.grpc.Context;
import io.grpc.Contexts;
import io.grpc.Metadata;
import io.grpc.MethodDescriptor;
import io.grpc.Server;
import io.grpc.ServerCall;
import io.grpc.ServerCallHandler;
import io.grpc.ServerInterceptor;
import io.grpc.ServerServiceDefinition;
import io.grpc.netty.NettyServerBuilder;
import io.grpc.stub.ServerCallStreamObserver;
import io.grpc.stub.ServerCalls;
import io.grpc.stub.StreamObserver;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.apache.shenyu.protocol.grpc.message.JsonMessage;

/** A gRPC server that speaks ShenYu's JSON messages. It cancels a reply's future when the caller cancels. */
public final class GrpcProvider implements AutoCloseable {
    static final String SERVICE = "testbed.Greeter";

    /** The metadata of the call that is being answered. */
    static final Context.Key<Metadata> HEADERS = Context.key("headers");

    private static final Gson JSON = new Gson();

    private final Server server;

    public GrpcProvider(Function<String, CompletableFuture<String>> replies) throws IOException {
        DynamicMessage empty = JsonMessage.buildJsonMessage();
        var method = JsonMessage.createJsonMarshallerMethodDescriptor(
                SERVICE, "greet", MethodDescriptor.MethodType.UNARY, empty, empty);
        server = NettyServerBuilder.forAddress(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0))
                .directExecutor()
                .intercept(new ServerInterceptor() {
                    @Override
                    public <Q, R> ServerCall.Listener<Q> interceptCall(
                            ServerCall<Q, R> call, Metadata headers, ServerCallHandler<Q, R> next) {
                        return Contexts.interceptCall(
                                Context.current().withValue(HEADERS, headers), call, headers, next);
                    }
                })
                .addService(ServerServiceDefinition.builder(Objects.requireNonNull(method.getServiceName()))
                        .addMethod(method, ServerCalls.asyncUnaryCall((request, call) -> greet(request, call, replies)))
                        .build())
                .build()
                .start();
    }

    @SuppressWarnings("FutureReturnValueIgnored") // a failure goes to the caller
    private static void greet(
            DynamicMessage request,
            StreamObserver<DynamicMessage> call,
            Function<String, CompletableFuture<String>> replies) {
        String json = JsonMessage.getDataFromDynamicMessage(request);
        CompletableFuture<String> reply = replies.apply(JSON.fromJson(json, String.class));
        ((ServerCallStreamObserver<DynamicMessage>) call).setOnCancelHandler(() -> reply.cancel(false));
        reply.whenComplete((greeting, failure) -> {
            if (failure == null) {
                call.onNext(JsonMessage.buildJsonMessage(JSON.toJson(Map.of("greeting", greeting))));
                call.onCompleted();
            } else {
                call.onError(failure);
            }
        });
    }

    public int port() {
        return server.getPort();
    }

    @Override
    public void close() {
        server.shutdownNow();
    }
}
