package io.shenyu.executor.contract;

import static io.shenyu.executor.TaskRejectedException.Reason.MEMORY_LIMIT;
import static io.shenyu.executor.contract.Outcomes.eventually;
import static io.shenyu.executor.contract.Outcomes.rejectionOf;
import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;

import io.shenyu.executor.BlockingTaskExecutor;
import io.shenyu.executor.TaskHandle;
import io.shenyu.executor.TaskOptions;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Costs that must not grow with the load. They are counted, not timed. */
class ScaleIT extends Contract {
    private static final Callable<Object> EMPTY = () -> "done";

    /** A string cannot count its comparisons, so one more key with the same hash code does. */
    @Test
    void aKeyIsNotComparedWithEveryStringThatHasItsHashCode() {
        List<String> strings = List.of("");
        for (int i = 0; i < 12; i++) {
            strings = strings.stream()
                    .flatMap(start -> Stream.of(start + "Aa", start + "BB"))
                    .toList();
        }
        var domain = domain(1, strings.size() + 1);
        held().startIn(domain);
        strings.forEach(key -> domain.submit(EMPTY, TaskOptions.defaults().withKey(key)));
        var probe = new CountingKey(strings.get(0).hashCode(), new LongAdder());

        domain.submit(EMPTY, TaskOptions.defaults().withKey(probe));

        eventually(() -> assertThat(domain.stats().pending()).isEqualTo(4_097));
        assertThat(probe.comparisons.sum()).isBetween(1L, 100L);
    }

    /** A search of the queue at each refusal would take over an hour, and meet the timeout. */
    @Test
    void refusingALargeTaskDoesNotSearchTheQueue() {
        int queued = 100_000;
        var domain = domain(1, 2 * queued, settings -> settings.maxRetainedBytes(2L * queued));
        held().startIn(domain);
        var small = TaskOptions.defaults().withRetainedBytes(1);
        var tasks = IntStream.range(0, queued)
                .mapToObj(i -> domain.submit(EMPTY, small.withKey(i % 2)))
                .toList();
        var large = TaskOptions.defaults().withKey("large").withRetainedBytes(2L * queued * 6 / 10);

        for (int i = 0; i < 100_000; i++) {
            assertThat(rejectionOf(domain.submit(EMPTY, large)).reason()).isEqualTo(MEMORY_LIMIT);
        }

        assertLoad(domain, 1, queued);
        tasks.forEach(TaskHandle::cancel);
    }

    @Test
    void declaringDomainsAllocatesInProportionToTheirNumber() {
        assertThat(bytesToDeclare(4_000)).isLessThan(6 * bytesToDeclare(1_000));
    }

    @Test
    void eachOfTenThousandDomainsKeepsItsDeadlines() {
        var domains = build(declare(10_000)).domains();
        var reply = new CompletableFuture<Object>();

        IntStream.range(0, 100)
                .mapToObj(i -> domains.get(101 * i).submitAsync(() -> reply, within(ofMillis(100 - i))))
                .toList()
                .forEach(Outcomes::timeoutOf);

        reply.complete("late");
    }

    @Test
    void tasksThatTimeOutTogetherShareTheirSafepoints(@TempDir Path folder) throws Exception {
        Path safepoints = folder.resolve("safepoints.log");

        runInChildJvm(List.of("-Xlog:safepoint:file=\"" + safepoints + "\""), TimeoutsTogether.class);

        assertThat(Files.readAllLines(safepoints))
                .filteredOn(line -> line.contains("Safepoint \""))
                .size()
                .isLessThan(TimeoutsTogether.TASKS / 2);
    }

    private long bytesToDeclare(int domains) {
        long before = Jvm.bytesAllocatedByThisThread();
        build(declare(domains));
        return Jvm.bytesAllocatedByThisThread() - before;
    }

    private BlockingTaskExecutor.Builder declare(int domains) {
        var builder = builder();
        IntStream.range(0, domains).forEach(i -> builder.domain("tenant-" + i, limits(1, 0)));
        return builder;
    }

    private record CountingKey(int hash, LongAdder comparisons) {
        @Override
        public int hashCode() {
            return hash;
        }

        @Override
        public boolean equals(Object other) {
            comparisons.increment();
            return other instanceof CountingKey;
        }
    }
}
