package io.shenyu.executor.contract;

import static io.shenyu.executor.ExecutionMode.PLATFORM;
import static io.shenyu.executor.ExecutionMode.VIRTUAL;
import static io.shenyu.executor.contract.Outcomes.await;
import static io.shenyu.executor.contract.Outcomes.eventually;
import static io.shenyu.executor.contract.Outcomes.timeoutOf;
import static org.assertj.core.api.Assertions.assertThat;

import io.shenyu.executor.BlockingTaskExecutor;
import io.shenyu.executor.Domain;
import io.shenyu.executor.TaskContext;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledForJreRange;
import org.junit.jupiter.api.condition.JRE;

/** Clause 9, Pinning. A domain in the run's mode keeps its deadlines while another domain pins every carrier. */
@EnabledForJreRange(min = JRE.JAVA_21, disabledReason = "there are no carriers")
class PinningIT extends Contract {

    private static final int CARRIERS = Integer.getInteger(
            "jdk.virtualThreadScheduler.parallelism", Runtime.getRuntime().availableProcessors());

    @Test
    void deadlinesAreEnforcedAndDeliveredWhileEveryCarrierIsPinned() {
        withShortDeadline(deadline -> {
            var executor = executorWithAVirtualDomain();
            var domain = executor.domain("db");
            var hook = new CompletableFuture<Thread>();
            var running =
                    held().onCancel(() -> hook.complete(Thread.currentThread())).startIn(domain, within(deadline));
            var queued = held().submitTo(domain, within(deadline));
            var callbacks = Stream.of(running, queued)
                    .map(task -> task.handle().completion().handle((result, failure) -> Thread.currentThread()))
                    .toList();

            pinEveryCarrier(executor.domain("virtual"));
            ShortDeadline.stillAhead(running.handle());

            assertThat(callbacks).map(Outcomes::await).map(Jvm::kindOf).containsOnly(PLATFORM);
            assertThat(timeoutOf(running.handle()).started()).isTrue();
            timeoutOf(queued.handle());
            assertThat(Jvm.kindOf(await(hook))).isEqualTo(PLATFORM);
            assertNoVirtualThreadCanStart(executor.domain("virtual"));
        });
    }

    @Test
    void theTimerDoesNotQueueBehindVirtualThreadsThatWereUsingTheDomain() {
        for (int round = 0; round < 5; round++) {
            var executor = executorWithAVirtualDomain();
            var domain = executor.domain("db");
            var calls = new AtomicInteger();
            held().startIn(domain);
            for (int i = 0; i < 8; i++) {
                executor.submit("virtual", () -> {
                    while (!TaskContext.current().isCancelled()) {
                        domain.submit(() -> "contending").cancel();
                        calls.incrementAndGet();
                        LockSupport.parkNanos(1_000);
                    }
                    return null;
                });
            }
            eventually(() -> assertThat(calls).hasValueGreaterThan(200));

            pinEveryCarrier(executor.domain("virtual"));

            timeoutOf(domain.submit(held(), within(Duration.ofMillis(5))));
            closeAndAudit();
        }
    }

    @Test
    void nobodyQueuesBehindAVirtualThreadThatCannotGetItsCarrierBack() throws Exception {
        runInChildJvm(
                List.of("-Djdk.virtualThreadScheduler.parallelism=1", "-Djdk.virtualThreadScheduler.maxPoolSize=1"),
                PinnedWaiter.class);
    }

    private BlockingTaskExecutor executorWithAVirtualDomain() {
        return build(builder()
                .shutdownGracePeriod(Duration.ZERO)
                .domain("db", limits(1, 100))
                .domain(
                        "virtual",
                        domain -> domain.mode(VIRTUAL)
                                .maxConcurrency(CARRIERS + 100)
                                .maxPendingTasks(0)
                                .taskTimeout(NEVER)));
    }

    private void assertNoVirtualThreadCanStart(Domain virtual) {
        assertThat(timeoutOf(virtual.submit(() -> "started", within(Duration.ofMillis(20))))
                        .started())
                .isFalse();
    }

    private void pinEveryCarrier(Domain virtual) {
        var gate = gate();
        for (int i = 0; i < CARRIERS; i++) {
            virtual.submit(Executors.callable(() -> Pin.during(gate::pass)));
        }
        // Java 21 can fail to wake an idle carrier when another pins. A submission from a new thread wakes it.
        Outcomes.eventually(() -> {
            await(Outcomes.inBackground(
                    () -> Jvm.virtualThreads().newThread(() -> {}).start()));
            assertThat(gate.arrivals()).isEqualTo(CARRIERS);
        });
    }
}
