package io.shenyu.executor.spring.http;

import static io.shenyu.executor.reactor.Fixtures.awaitIdle;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import docs.HttpExamples;
import io.grpc.CallOptions;
import io.grpc.InsecureChannelCredentials;
import io.grpc.InsecureServerCredentials;
import io.grpc.ManagedChannel;
import io.grpc.MethodDescriptor;
import io.grpc.Server;
import io.grpc.ServerServiceDefinition;
import io.grpc.netty.shaded.io.grpc.netty.NettyChannelBuilder;
import io.grpc.netty.shaded.io.grpc.netty.NettyServerBuilder;
import io.grpc.stub.ClientCalls;
import io.grpc.stub.ServerCallStreamObserver;
import io.grpc.stub.ServerCalls;
import io.shenyu.executor.BlockingTaskExecutor;
import io.shenyu.executor.Domain;
import io.shenyu.executor.ExecutionMode;
import io.shenyu.executor.TaskHandle;
import io.shenyu.executor.reactor.Fixtures;
import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import okhttp3.OkHttpClient;
import okhttp3.Request;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The manual's hooks for other clients. The domain sends no interrupt, so each hook has to stop its call alone. */
@ParameterizedClass
@EnumSource(ExecutionMode.class)
class HttpRecipesTest {
    @Parameter
    ExecutionMode mode;

    private BlockingTaskExecutor executor;
    private Domain domain;

    @BeforeEach
    void start() {
        executor = Fixtures.executorIn(mode)
                .domain("test", it -> it.interruptOnCancel(false).taskTimeout(Fixtures.PATIENCE))
                .build();
        domain = executor.domain("test");
    }

    @AfterEach
    void stop() {
        if (executor != null) {
            executor.close();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"", Backend.FIRST_CHUNK})
    void theJdksClient(String beforeTheStall) throws Exception {
        try (var backend = new Backend()) {
            HttpRequest request =
                    HttpRequest.newBuilder(URI.create(backend.url())).build();
            assertStops(
                    domain.submit(() -> HttpExamples.jdk(HttpClient.newHttpClient(), request)),
                    backend,
                    beforeTheStall);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"", Backend.FIRST_CHUNK})
    void okHttp(String beforeTheStall) throws Exception {
        try (var backend = new Backend()) {
            OkHttpClient client =
                    new OkHttpClient.Builder().readTimeout(Duration.ZERO).build();
            Request request = new Request.Builder().url(backend.url()).build();
            assertStops(domain.submit(() -> HttpExamples.okHttp(client, request)), backend, beforeTheStall);
        }
    }

    @Test
    void grpc() throws Exception {
        var called = new CountDownLatch(1);
        var cancelled = new CountDownLatch(1);
        MethodDescriptor<String, String> getPrice = MethodDescriptor.newBuilder(new Unread(), new Unread())
                .setType(MethodDescriptor.MethodType.UNARY)
                .setFullMethodName("Prices/GetPrice")
                .build();
        Server server = NettyServerBuilder.forAddress(
                        new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), InsecureServerCredentials.create())
                .addService(ServerServiceDefinition.builder("Prices")
                        .addMethod(getPrice, ServerCalls.asyncUnaryCall((request, reply) -> {
                            ((ServerCallStreamObserver<String>) reply).setOnCancelHandler(cancelled::countDown);
                            called.countDown();
                        }))
                        .build())
                .build()
                .start();
        ManagedChannel channel = NettyChannelBuilder.forAddress(
                        "127.0.0.1", server.getPort(), InsecureChannelCredentials.create())
                .proxyDetector(address -> null)
                .build();
        try {
            TaskHandle<String> task = domain.submit(() -> HttpExamples.grpc(
                    request -> ClientCalls.blockingUnaryCall(channel, getPrice, CallOptions.DEFAULT, request), "7"));
            assertThat(called.await(20, TimeUnit.SECONDS)).isTrue();

            task.cancel();

            assertThat(cancelled.await(10, TimeUnit.SECONDS))
                    .as("the server saw the cancel")
                    .isTrue();
            awaitIdle(domain);
        } finally {
            channel.shutdownNow();
            server.shutdownNow();
        }
    }

    private void assertStops(TaskHandle<?> task, Backend backend, String beforeTheStall) throws Exception {
        Backend.Request request = backend.next().send(beforeTheStall);
        // Nothing shows that the client has read the headers. It must stop either way, and this makes that likely.
        assertThat(request.closed().await(100, TimeUnit.MILLISECONDS)).isFalse();

        task.cancel();

        assertThat(request.isClosedByTheClient())
                .as("the server saw the socket close")
                .isTrue();
        awaitIdle(domain);
    }

    private static final class Unread implements MethodDescriptor.Marshaller<String> {
        @Override
        public InputStream stream(String value) {
            return new ByteArrayInputStream(value.getBytes(UTF_8));
        }

        @Override
        public String parse(InputStream stream) {
            return "";
        }
    }
}
