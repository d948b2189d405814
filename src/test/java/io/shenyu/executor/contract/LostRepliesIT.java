package io.shenyu.executor.contract;

import static io.shenyu.executor.contract.Outcomes.await;
import static io.shenyu.executor.contract.Outcomes.awaitTermination;
import static io.shenyu.executor.contract.Outcomes.eventually;
import static io.shenyu.executor.contract.Outcomes.resultOf;
import static io.shenyu.executor.contract.Outcomes.timeoutOf;
import static org.assertj.core.api.Assertions.assertThat;

import io.shenyu.executor.BlockingTaskExecutor;
import io.shenyu.executor.Domain;
import io.shenyu.executor.TaskHandle;
import io.shenyu.executor.testing.ExecutorTestKit;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A stage that never ends does not keep its slot for good. All but the first test use the test kit's clock. */
class LostRepliesIT extends Contract {
    private final CompletableFuture<Object> reply = new CompletableFuture<>();
    private final List<Object> disposed = new CopyOnWriteArrayList<>();

    @Test
    void aDomainOutlivesAsManyLostRepliesAsItHasSlots() {
        var domain = domain(4, 1);
        var options = disposingTo(disposed).withTimeout(Duration.ofSeconds(1));
        var sent = new AtomicInteger();
        domain.reconfigure(settings -> settings.taskTimeout(Duration.ofSeconds(1)));
        List<TaskHandle<Object>> calls = Stream.generate(() -> domain.<Object>submitAsync(
                        () -> {
                            sent.incrementAndGet();
                            return reply;
                        },
                        options))
                .limit(4)
                .toList();
        var next = domain.submit(() -> "next", within(NEVER));

        calls.forEach(Outcomes::timeoutOf);
        calls.forEach(Outcomes::awaitTermination);

        assertThat(resultOf(next)).isEqualTo("next");
        assertThat(reply).isNotDone();
        reply.complete("late");
        eventually(() -> assertThat(disposed).isNotEmpty().hasSize(sent.get()));
    }

    @ParameterizedTest
    @CsvSource({"100, 100, 5000", "2000, 100, 10000", "100, 3000, 15000"})
    void itWaitsForFiveOfTheLongerTimeoutAndFiveSecondsAtLeast(long ofTask, long ofDomain, long patience) {
        try (var kit = kit(Duration.ofMillis(ofDomain))) {
            Domain domain = kit.executor().domain("db");
            var call = domain.submitAsync(
                    () -> reply, within(Duration.ofMillis(ofTask)).withRetainedBytes(7));

            kit.advance(Duration.ofMillis(ofTask + patience - 1));
            timeoutOf(call);
            assertLoad(domain, 1, 0);
            kit.advance(Duration.ofMillis(1));

            assertLoad(domain, 0, 0);
            assertThat(domain.stats().retainedBytes()).isZero();
            awaitTermination(call);
            eventually(() -> assertThat(log.warnings())
                    .anyMatch(warning -> warning.contains("still pending " + patience + " ms later")));
        }
    }

    @Test
    void theTimeCountsFromACancelAndALateFailureIsLogged() {
        try (var kit = kit(Duration.ofSeconds(2))) {
            Domain domain = kit.executor().domain("db");
            domain.submitAsync(() -> reply).cancel();
            kit.advance(Duration.ofSeconds(10));
            assertLoad(domain, 0, 0);

            var failure = new IOException();
            reply.completeExceptionally(failure);

            eventually(() -> assertThat(log.throwables()).contains(failure));
            assertLoad(domain, 0, 0);
            assertThat(domain.stats().cancelled()).isOne();
        }
    }

    @Test
    void codeThatIsStillRunningKeepsItsSlot() {
        try (var kit = kit(Duration.ofSeconds(1))) {
            Domain domain = kit.executor().domain("db");
            var active = new CompletableFuture<Integer>();
            domain.submitAsync(() -> {
                kit.advance(Duration.ofMinutes(1));
                active.complete(domain.stats().active());
                return reply;
            });

            assertThat(await(active)).isOne();
            kit.advance(Duration.ofSeconds(1));
            assertLoad(domain, 0, 0);
        }
    }

    @Test
    void aValueThatComesAfterTheExecutorHasClosedIsStillDisposedOf() {
        try (var kit = kit(Duration.ofSeconds(1))) {
            kit.executor().domain("db").submitAsync(() -> reply, disposingTo(disposed));
            kit.advance(Duration.ofSeconds(6));
        }

        reply.complete("late");

        eventually(() -> assertThat(disposed).containsExactly("late"));
    }

    @Test
    void aTimeoutOfCenturiesDoesNotOverflow() {
        try (var kit = kit(Duration.ofDays(100_000))) {
            Domain domain = kit.executor().domain("db");
            domain.submitAsync(() -> reply).cancel();

            kit.advance(Duration.ofDays(1));

            assertLoad(domain, 1, 0);
            reply.complete("late");
        }
    }

    private static ExecutorTestKit kit(Duration timeout) {
        return ExecutorTestKit.of(BlockingTaskExecutor.builder().domain("db", domain -> domain.taskTimeout(timeout)));
    }
}
