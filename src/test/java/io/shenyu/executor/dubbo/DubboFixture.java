package io.shenyu.executor.dubbo;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.shenyu.executor.BlockingTaskExecutor;
import io.shenyu.executor.Domain;
import io.shenyu.executor.ExecutionMode;
import io.shenyu.executor.Fallback;
import io.shenyu.executor.TaskHandle;
import io.shenyu.executor.TaskOptions;
import java.io.IOException;
import java.time.Duration;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletionStage;
import java.util.stream.Stream;
import org.apache.dubbo.config.ReferenceConfig;
import org.apache.dubbo.rpc.RpcContext;
import org.apache.dubbo.rpc.model.ApplicationModel;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.MethodSource;

/** One provider and one consumer for the JVM, and for each test an executor whose domains interrupt, as by default. */
@Tag("dubbo")
@Timeout(60)
@ParameterizedClass
@MethodSource("modesOfThisJdk")
abstract class DubboFixture {
    static final Duration LONG = Duration.ofSeconds(30);

    static Provider provider;
    static ReferenceConfig<Greeter> warm;
    private static ApplicationModel consumer;

    @Parameter
    ExecutionMode mode;

    /** What this test greets, so that the provider counts its calls apart from those of other tests. */
    final String name = UUID.randomUUID().toString();

    BlockingTaskExecutor executor;
    Domain domain;
    Domain oneSlot;

    static Stream<ExecutionMode> modesOfThisJdk() {
        return Stream.of(ExecutionMode.values())
                .filter(mode ->
                        mode != ExecutionMode.VIRTUAL || Runtime.version().feature() >= 21);
    }

    @BeforeAll
    static void startDubbo() throws IOException {
        if (provider == null) {
            provider = new Provider("dubbo"); // Dubbo's shutdown hook stops both sides
            consumer = Loopback.newApplication("consumer");
            warm = coldReference(Greeter.class);
            warm.get().greet("warm-up");
        }
    }

    @BeforeEach
    void buildExecutor() {
        executor = builder()
                .domain("dubbo", settings -> settings.maxConcurrency(100).taskTimeout(LONG))
                .domain("one-slot", settings -> settings.maxConcurrency(1).taskTimeout(LONG))
                .build();
        domain = executor.domain("dubbo");
        oneSlot = executor.domain("one-slot");
    }

    @AfterEach
    void closeExecutor() {
        provider.release();
        executor.close();
        RpcContext.removeContext();
    }

    BlockingTaskExecutor.Builder builder() {
        return BlockingTaskExecutor.builder().mode(mode).fallback(Fallback.FAIL);
    }

    /** Returns a reference to the provider with Dubbo's default retries. */
    static <S> ReferenceConfig<S> coldReference(Class<S> type) {
        ReferenceConfig<S> reference = Loopback.reference(consumer, provider.port);
        reference.setGeneric(String.valueOf(type != Greeter.class));
        reference.setTimeout((int) LONG.toMillis());
        return reference;
    }

    static TaskOptions<Object> within(long millis) {
        return TaskOptions.defaults().withTimeout(Duration.ofMillis(millis));
    }

    static <T> T await(CompletionStage<T> stage) throws Exception {
        return stage.toCompletableFuture().get(LONG.toSeconds(), SECONDS);
    }

    static <T> T resultOf(TaskHandle<T> task) throws Exception {
        return await(task.completion());
    }

    static Throwable failureOf(TaskHandle<?> task) {
        Throwable failure = catchThrowable(() -> resultOf(task));
        assertThat(failure).as("the task's failure").hasCauseInstanceOf(Throwable.class);
        return failure.getCause();
    }

    static void until(Callable<Boolean> condition) {
        Awaitility.await().pollInterval(Duration.ofMillis(5)).atMost(LONG).until(condition);
    }

    /** Counts after a round trip on the shared connection, by when whatever was sent before has arrived. */
    int executions() {
        warm.get().greet("barrier");
        return provider.executions(name);
    }
}
