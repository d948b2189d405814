package io.shenyu.executor.grpc;

import static io.shenyu.executor.reactor.Fixtures.awaitIdle;
import static io.shenyu.executor.reactor.Fixtures.awaitThat;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.grpc.CallOptions;
import io.grpc.Context;
import io.grpc.Deadline;
import io.grpc.InsecureChannelCredentials;
import io.grpc.InsecureServerCredentials;
import io.grpc.ManagedChannel;
import io.grpc.MethodDescriptor;
import io.grpc.MethodDescriptor.MethodType;
import io.grpc.Server;
import io.grpc.ServerInterceptors;
import io.grpc.ServerServiceDefinition;
import io.grpc.Status;
import io.grpc.netty.shaded.io.grpc.netty.NettyChannelBuilder;
import io.grpc.netty.shaded.io.grpc.netty.NettyServerBuilder;
import io.grpc.stub.ClientCalls;
import io.grpc.stub.ServerCalls;
import io.grpc.stub.StreamObserver;
import io.shenyu.executor.BlockingTaskExecutor;
import io.shenyu.executor.Domain;
import io.shenyu.executor.TaskContext;
import io.shenyu.executor.TaskHandle;
import io.shenyu.executor.TaskOptions;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Future;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** A service behind the server interceptor, and a plain backend, on loopback. */
@Timeout(30)
class DeadlineInterceptorsTest {
    private static final MethodDescriptor<String, String> UNARY = method("Service/Unary", MethodType.UNARY);
    private static final MethodDescriptor<String, String> STREAM =
            method("Service/Stream", MethodType.SERVER_STREAMING);
    private static final MethodDescriptor<String, String> BACKEND = method("Backend/Call", MethodType.UNARY);
    private static final long HOUR = 3_600_000;

    private final BlockingTaskExecutor executor = BlockingTaskExecutor.builder()
            .shutdownGracePeriod(Duration.ZERO)
            .domain("service", it -> it.maxConcurrency(1).maxPendingTasks(1).taskTimeout(Duration.ofMillis(HOUR)))
            // Without the interrupt, which would stop a blocking stub by itself.
            .domain("worker", it -> it.interruptOnCancel(false).taskTimeout(Duration.ofMillis(HOUR)))
            .build();
    private final Domain service = executor.domain("service");
    private final Domain worker = executor.domain("worker");

    /** The time that came with the backend's call, or -1 if none did. It answers "now", and stalls on all else. */
    private final CompletableFuture<Long> backendsMillis = new CompletableFuture<>();

    private final CompletableFuture<Boolean> backendCancelled = new CompletableFuture<>();
    private volatile Handler handler;
    private Server server;
    private ManagedChannel channel;

    @BeforeEach
    void start() throws IOException {
        var ours = ServerServiceDefinition.builder("Service")
                .addMethod(UNARY, ServerCalls.asyncUnaryCall((request, reply) -> handle(reply)))
                .addMethod(STREAM, ServerCalls.asyncServerStreamingCall((request, reply) -> handle(reply)));
        var backend = ServerServiceDefinition.builder("Backend")
                .addMethod(BACKEND, ServerCalls.asyncUnaryCall(this::serveBackend));
        server = NettyServerBuilder.forAddress(
                        new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), InsecureServerCredentials.create())
                .addService(ServerInterceptors.intercept(ours.build(), DeadlineInterceptors.server(service)))
                .addService(backend.build())
                .build()
                .start();
        channel = NettyChannelBuilder.forAddress("127.0.0.1", server.getPort(), InsecureChannelCredentials.create())
                .proxyDetector(address -> null)
                .intercept(DeadlineInterceptors.client())
                .build();
    }

    @AfterEach
    void stop() throws InterruptedException {
        executor.close();
        channel.shutdownNow().awaitTermination(10, SECONDS);
        server.shutdownNow().awaitTermination();
    }

    @Test
    void workThatAHandlerMovesTakesTheDeadlineAndTheCancelToTheBackend() throws Exception {
        answerWith(() -> worker.call(() -> callBackend("stall", CallOptions.DEFAULT)));
        Future<String> call = call(within(60_000));
        assertThat(backendsMillis.get()).isBetween(1L, 60_000L);

        call.cancel(true);

        assertThat(backendCancelled.get()).isTrue();
        awaitIdle(worker);
        awaitIdle(service);
        assertThat(service.stats().cancelled()).isEqualTo(1);
    }

    @Test
    void aLateAnswerFromAnotherThreadIsDroppedQuietly() throws Exception {
        var handedOver = new CompletableFuture<StreamObserver<String>>();
        handler = reply -> {
            handedOver.complete(reply);
            TaskContext.current().cancel();
        };
        assertThat(statusOf(call(CallOptions.DEFAULT)).getCode()).isEqualTo(Status.Code.CANCELLED);

        assertThat(catchThrowable(() -> handedOver.get().onNext("late"))).isNull();
    }

    @Test
    void aCallFromATaskHasTheTimeThatIsLeftAndEndsWithTheTask() throws Exception {
        TaskHandle<String> task = worker.submit(
                () -> callBackend("stall", within(HOUR)), TaskOptions.defaults().withTimeout(Duration.ofMinutes(1)));
        assertThat(backendsMillis.get()).isBetween(1L, 60_000L);

        task.cancel();

        assertThat(backendCancelled.get()).isTrue();
        awaitIdle(worker);
    }

    @Test
    void anEarlierDeadlineOfTheCallStands() throws Exception {
        assertThat(worker.call(() -> callBackend("now", within(60_000)))).isEqualTo("done");
        assertThat(backendsMillis.get()).isBetween(1L, 60_000L);
    }

    @Test
    void aCallOutsideATaskGetsNoDeadline() throws Exception {
        assertThat(callBackend("now", CallOptions.DEFAULT)).isEqualTo("done");
        assertThat(backendsMillis.get()).isEqualTo(-1);
    }

    @Test
    void aCancelledTaskSendsNothing() throws Exception {
        Throwable failure = catchThrowable(() -> worker.callInline(() -> {
            TaskContext.current().cancel();
            return callBackend("now", CallOptions.DEFAULT);
        }));

        assertThat(Status.fromThrowable(failure).getCode()).isEqualTo(Status.Code.CANCELLED);
        callBackend("now", CallOptions.DEFAULT);
        assertThat(backendsMillis.get()).as("the first call to arrive").isEqualTo(-1);
    }

    @Test
    void aDeadlineOnlyShortensTheTask() throws Exception {
        answerWith(() -> String.valueOf(TaskContext.current().remaining().toMillis()));

        assertThat(Long.valueOf(call(within(60_000)).get())).isBetween(1L, 60_000L);
        awaitIdle(service);
        assertThat(Long.valueOf(call(within(2 * HOUR)).get())).isBetween(60_001L, HOUR);
    }

    @Test
    void aHandlerThatOutlastsItsDomainsTimeoutIsAnsweredForWhateverItSendsThen() {
        service.reconfigure(it -> it.taskTimeout(Duration.ofMillis(100)));
        answerWith(() -> "late " + catchThrowable(DeadlineInterceptorsTest::forever));

        assertThat(statusOf(call(CallOptions.DEFAULT)).getCode()).isEqualTo(Status.Code.DEADLINE_EXCEEDED);
    }

    @Test
    void aFullDomainRejectsAndACallThatLeavesTheQueueFreesItsPlace() {
        answerWith(DeadlineInterceptorsTest::forever);
        Future<String> running = call(CallOptions.DEFAULT);
        awaitThat(() -> service.stats().active() == 1);
        Future<String> queued = call(CallOptions.DEFAULT);
        awaitThat(() -> service.stats().pending() == 1);

        Status rejected = statusOf(call(CallOptions.DEFAULT));
        assertThat(rejected.getCode()).isEqualTo(Status.Code.RESOURCE_EXHAUSTED);
        assertThat(rejected.getDescription()).isEqualTo("The service is overloaded");

        queued.cancel(true);
        awaitThat(() -> service.stats().pending() == 0);
        executor.close();
        assertThat(statusOf(running).getCode()).isEqualTo(Status.Code.UNAVAILABLE);
    }

    @Test
    void aNestedTimeoutHasItsStatusAndOtherFailuresKeepTheirs() {
        var atOnce = TaskOptions.defaults().withTimeout(Duration.ZERO);
        answerWith(() -> worker.call(() -> "never", atOnce));
        assertThat(statusOf(call(CallOptions.DEFAULT)).getCode()).isEqualTo(Status.Code.DEADLINE_EXCEEDED);

        awaitIdle(service);
        handler = reply -> reply.onError(catchThrowable(() -> worker.call(() -> "never", atOnce)));
        assertThat(statusOf(call(CallOptions.DEFAULT)).getCode()).isEqualTo(Status.Code.DEADLINE_EXCEEDED);

        awaitIdle(service);
        handler = reply -> reply.onError(Status.NOT_FOUND.asException());
        assertThat(statusOf(call(CallOptions.DEFAULT)).getCode()).isEqualTo(Status.Code.NOT_FOUND);

        awaitIdle(service);
        handler = reply -> Integer.parseInt("bug");
        assertThat(statusOf(call(CallOptions.DEFAULT)).getCode()).isEqualTo(Status.Code.UNKNOWN);
    }

    @Test
    void workAfterTheAnswerOutlastsTheCallsDeadline() throws Exception {
        var millisLeft = new CompletableFuture<Long>();
        handler = reply -> {
            reply.onNext("done");
            reply.onCompleted();
            var ended = new CountDownLatch(1);
            Context.current().addListener(context -> ended.countDown(), Runnable::run);
            ended.await();
            TaskContext task = TaskContext.current();
            millisLeft.complete(task.isCancelled() ? 0 : task.remaining().toMillis());
        };

        assertThat(call(within(2_000)).get()).isEqualTo("done");
        assertThat(millisLeft.get()).isBetween(60_001L, HOUR);
    }

    @Test
    void aHandlerMayAnswerLaterFromAnotherThread() throws Exception {
        var later = new CompletableFuture<StreamObserver<String>>();
        handler = later::complete;
        Future<String> call = call(within(60_000));
        StreamObserver<String> reply = later.get();
        awaitIdle(service);

        reply.onNext("later");
        reply.onCompleted();

        assertThat(call.get()).isEqualTo("later");
    }

    @Test
    void aStreamIsNoTask() {
        answerWith(() -> String.valueOf(TaskContext.find().isPresent()));

        assertThat(ClientCalls.blockingServerStreamingCall(channel, STREAM, CallOptions.DEFAULT, ""))
                .toIterable()
                .containsExactly("false");
    }

    private void answerWith(Callable<String> answer) {
        handler = reply -> {
            reply.onNext(answer.call());
            reply.onCompleted();
        };
    }

    private void handle(StreamObserver<String> reply) {
        try {
            handler.handle(reply);
        } catch (Exception e) {
            throw new IllegalStateException(e);
        }
    }

    private void serveBackend(String request, StreamObserver<String> reply) {
        Deadline deadline = Context.current().getDeadline();
        backendsMillis.complete(deadline == null ? -1 : deadline.timeRemaining(MILLISECONDS));
        if (request.equals("now")) {
            reply.onNext("done");
            reply.onCompleted();
        } else {
            Context.current().addListener(context -> backendCancelled.complete(true), Runnable::run);
        }
    }

    private Future<String> call(CallOptions options) {
        return ClientCalls.futureUnaryCall(channel.newCall(UNARY, options), "");
    }

    private String callBackend(String request, CallOptions options) {
        return ClientCalls.blockingUnaryCall(channel, BACKEND, options, request);
    }

    private static CallOptions within(long millis) {
        return CallOptions.DEFAULT.withDeadlineAfter(millis, MILLISECONDS);
    }

    private static Status statusOf(Future<String> call) {
        return Status.fromThrowable(catchThrowable(call::get));
    }

    private static String forever() throws InterruptedException {
        new CountDownLatch(1).await();
        return "never";
    }

    private static MethodDescriptor<String, String> method(String name, MethodType type) {
        return MethodDescriptor.newBuilder(new Text(), new Text())
                .setType(type)
                .setFullMethodName(name)
                .build();
    }

    private interface Handler {
        void handle(StreamObserver<String> reply) throws Exception;
    }

    private static final class Text implements MethodDescriptor.Marshaller<String> {
        @Override
        public InputStream stream(String text) {
            return new ByteArrayInputStream(text.getBytes(UTF_8));
        }

        @Override
        public String parse(InputStream bytes) {
            try {
                return new String(bytes.readAllBytes(), UTF_8);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }
}
