package io.shenyu.executor.benchmarks;

import static org.assertj.core.api.Assertions.assertThat;

import io.shenyu.executor.benchmarks.contenders.Contender;
import io.shenyu.executor.benchmarks.contenders.Limits;
import io.shenyu.executor.benchmarks.contenders.Submitter;
import io.shenyu.executor.benchmarks.interfaces.Through;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** A contender counts as a peer only if, as it is set up here, it keeps a limit and a deadline. */
class PromisesTest {
    private static final Limits LIMITS = new Limits(4, 4);
    private static final Duration TIMEOUT = Duration.ofMillis(100);

    record Entry(Through through, String name) {
        boolean isInline() {
            return through == Through.INLINE || (through == Through.ANNOTATION && Standing.of(name) == Standing.OURS);
        }
    }

    /** Leaves out the view, which has no deadline, and the peers whose limit is tuned to the overload workloads. */
    private static Stream<Entry> entries() {
        return Plan.runs().stream()
                .map(run -> new Entry(run.workload().interfaceUsed(), run.contender()))
                .filter(entry -> entry.through != Through.VIEW && !entry.name.matches("netflix.*|.*-fifo|stackless.*"))
                .distinct();
    }

    static Stream<Entry> peersAndOurs() {
        return entries().filter(entry -> !entry.isInline() && Standing.of(entry.name) != Standing.LESSER);
    }

    static Stream<Entry> inline() {
        return entries().filter(Entry::isInline);
    }

    static Stream<Entry> lesser() {
        return entries().filter(entry -> Standing.of(entry.name) == Standing.LESSER);
    }

    @ParameterizedTest
    @MethodSource("peersAndOurs")
    void aPeerFreesEveryCallerAndKeepsItsLimit(Entry entry) throws Exception {
        var started = new AtomicInteger();

        assertThat(freesCallersOfStuckCalls(entry, started, Duration.ofSeconds(20)))
                .isTrue();
        assertThat(started).hasValueLessThanOrEqualTo(LIMITS.total());
    }

    @ParameterizedTest
    @MethodSource("lesser")
    void aLesserContenderLeavesACallerWaiting(Entry entry) throws Exception {
        assertThat(freesCallersOfStuckCalls(entry, new AtomicInteger(), TIMEOUT.multipliedBy(3)))
                .isFalse();
    }

    @ParameterizedTest
    @MethodSource("inline")
    void anInlineContenderKeepsItsLimitAndInterruptsEveryCaller(Entry entry) throws Exception {
        var running = new AtomicInteger();
        var most = new AtomicInteger();
        Callable<Object> stuck = () -> {
            most.accumulateAndGet(running.incrementAndGet(), Math::max);
            try {
                return new CompletableFuture<>().get();
            } finally {
                running.decrementAndGet();
            }
        };
        try (Contender contender = entry.through.open(entry.name, LIMITS)) {
            Submitter submitter = contender.withTimeout(TIMEOUT.multipliedBy(5));
            // Those that must wait come later, since Failsafe can hang if a slot and the deadline come together.
            var calls = IntStream.range(0, LIMITS.total())
                    .mapToObj(i -> CompletableFuture.supplyAsync(
                            () -> submitter.submit(stuck),
                            CompletableFuture.delayedExecutor(
                                    i < LIMITS.slots()
                                            ? 0
                                            : TIMEOUT.multipliedBy(3).toMillis(),
                                    TimeUnit.MILLISECONDS,
                                    Thread.ofPlatform().daemon()::start)))
                    .toList();

            for (var call : calls) {
                assertThat(call.get(20, TimeUnit.SECONDS)).isCompletedExceptionally();
            }
        }
        assertThat(most.get()).isBetween(1, LIMITS.slots());
    }

    /** The calls ignore interrupts, as a socket read does, and there are twice as many as the limits allow. */
    private static boolean freesCallersOfStuckCalls(Entry entry, AtomicInteger started, Duration patience)
            throws InterruptedException, ExecutionException {
        var release = new CompletableFuture<Object>();
        try (Contender contender = entry.through.open(entry.name, LIMITS)) {
            Submitter patient = contender.withTimeout(Duration.ofMinutes(1));
            assertThat(patient.submit(() -> "warm").get()).isEqualTo("warm");

            Submitter submitter = contender.withTimeout(TIMEOUT);
            List<CompletableFuture<Boolean>> failed = Stream.generate(() -> CompletableFuture.supplyAsync(
                                    () -> submitter.submit(() -> {
                                        started.incrementAndGet();
                                        return release.join();
                                    }),
                                    Thread.ofPlatform()::start)
                            .thenCompose(result -> result)
                            .handle((value, failure) -> failure != null))
                    .limit(2L * LIMITS.total())
                    .toList();
            var all = CompletableFuture.allOf(failed.toArray(CompletableFuture<?>[]::new));
            try {
                all.get(patience.toMillis(), TimeUnit.MILLISECONDS);
                return failed.stream().allMatch(CompletableFuture::join);
            } catch (TimeoutException e) {
                return false;
            } finally {
                release.complete("late");
                all.get();
            }
        }
    }
}
