package io.shenyu.executor.dubbo;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.shenyu.executor.TaskContext;
import io.shenyu.executor.TaskTimeoutException;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import org.apache.dubbo.config.ReferenceConfig;
import org.apache.dubbo.rpc.RpcException;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.Test;

/** A consumer's timeout in a provider's tasks, and an inline call's deadline in its plain Dubbo calls. */
class DeadlineTest extends DubboFixture {
    private static final Callable<String> MILLIS_LEFT =
            () -> String.valueOf(TaskContext.current().remaining().toMillis());

    @Test
    void aCountdownShortensTheProvidersCallsAndNeverExtendsThem() {
        provider.answer(name, () -> run(() -> domain.callInline(MILLIS_LEFT)));
        assertThat(Long.valueOf(countingDown(10_000).greet(name))).isBetween(1L, 10_000L);
        assertThat(Long.valueOf(countingDown(300_000).greet(name))).isBetween(10_001L, LONG.toMillis());

        provider.answer(name, () -> run(() -> domain.call(MILLIS_LEFT)));
        assertThat(Long.valueOf(countingDown(10_000).greet(name))).isBetween(1L, 10_000L);
    }

    @Test
    void withoutACountdownTheProvidersTasksKeepTheirTime() {
        provider.answer(name, () -> run(() -> domain.callInline(MILLIS_LEFT)));
        ReferenceConfig<Greeter> plain = coldReference(Greeter.class);
        plain.setTimeout(10_000);

        assertThat(Long.valueOf(plain.get().greet(name))).isGreaterThan(10_000);
    }

    @Test
    void whatIsSubmittedIsShortenedOnlyInAMethodThatReturnsAFuture() throws Exception {
        provider.answer(name, () -> domain.submit(MILLIS_LEFT).completion().toCompletableFuture());
        Greeter greeter = countingDown(10_000);

        assertThat(Long.valueOf(await(greeter.greetAsync(name)))).isLessThanOrEqualTo(10_000);
        assertThat(Long.valueOf(greeter.greet(name))).isGreaterThan(10_000);
    }

    @Test
    void theProvidersWorkStopsWhenItsConsumerGivesUp() {
        provider.answer(
                name,
                () -> run(() -> domain.callInline(() -> {
                    new CountDownLatch(1).await();
                    return "never";
                })));
        Greeter greeter = countingDown(500);

        assertThatThrownBy(() -> greeter.greet(name)).isInstanceOf(RuntimeException.class);
        Awaitility.await()
                .atMost(Duration.ofSeconds(15)) // half of the domain's own timeout
                .until(() -> domain.stats().timedOut() == 1 && domain.stats().active() == 0);
    }

    @Test
    void aPlainCallInAnInlineCallGetsTheTimeLeftAndIsSentOnce() {
        provider.stall(name);

        assertThatThrownBy(() -> domain.callInline(() -> warm.get().greet(name), within(1_000)))
                .isInstanceOf(TaskTimeoutException.class)
                .hasCauseInstanceOf(RpcException.class);

        assertThat(Thread.interrupted()).isFalse();
        assertThat(executions()).isEqualTo(1);
        assertThat(provider.timeouts(name).get(0)).isLessThanOrEqualTo(1_001);
    }

    private static Greeter countingDown(int millis) {
        ReferenceConfig<Greeter> reference = coldReference(Greeter.class);
        reference.setTimeout(millis);
        reference.setRetries(0);
        reference.setParameters(new HashMap<>(Map.of("enable-timeout-countdown", "true")));
        return reference.get();
    }

    private static CompletableFuture<String> run(Callable<String> code) {
        try {
            return completedFuture(code.call());
        } catch (Exception e) {
            throw new IllegalStateException(e.toString());
        }
    }
}
