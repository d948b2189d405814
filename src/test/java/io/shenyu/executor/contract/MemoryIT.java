package io.shenyu.executor.contract;

import static io.shenyu.executor.contract.Outcomes.eventually;
import static io.shenyu.executor.contract.Outcomes.resultOf;
import static org.assertj.core.api.Assertions.assertThat;

import io.shenyu.executor.Domain;
import io.shenyu.executor.DomainStats;
import io.shenyu.executor.TaskHandle;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Memory follows the live tasks, not the tasks ever submitted or the length of their deadlines. */
class MemoryIT extends Contract {

    private static final int MILLION = 1_000_000;
    private static final Callable<String> EMPTY = () -> "done";

    @Test
    void memoryStaysFlatOverMillionsOfTasksWithLongDeadlines() {
        var domain = domain(5, 10_000);
        held().startIn(domain); // an old task stays at the head of whatever orders the deadlines
        churn(domain, 10_000);
        long before = Jvm.liveHeapBytes();

        churn(domain, 2 * MILLION);

        assertThat(Jvm.liveHeapBytes() - before)
                .as("growth, at under two bytes a task")
                .isLessThan(4L * MILLION);
        assertThat(domain.stats().rejected()).isZero();
    }

    /** Cancelling from the middle of the queue would take hours, and meet the timeout, if it had to search. */
    @Test
    void aMillionQueuedTasksCostTimeAndMemoryInProportion() {
        var domain = domain(1, MILLION);
        var holder = held().startIn(domain);
        var tasks = new ArrayList<TaskHandle<String>>(MILLION);
        long empty = Jvm.liveHeapBytes();

        Stream.generate(() -> domain.submit(EMPTY)).limit(MILLION).forEach(tasks::add);

        assertLoad(domain, 1, MILLION);
        assertThat((Jvm.liveHeapBytes() - empty) / MILLION).as("bytes a task").isBetween(16L, 224L);
        for (int i = MILLION - 2; i >= 0; i--) {
            if (i % 10 != 0) {
                tasks.get(i).cancel();
            }
        }
        holder.release();
        resultOf(tasks.get(MILLION - 1));
        assertThat(domain.stats()).returns(100_002L, DomainStats::succeeded).returns(899_999L, DomainStats::cancelled);
        tasks.clear();
        // The timer's next sweep lets go of the queue's empty parts.
        eventually(
                () -> assertThat(Jvm.liveHeapBytes() - empty).as("bytes left").isLessThan(4L * MILLION));
    }

    @Test
    void memoryStaysFlatOverAMillionInlineCallsBesideOneThatStays() throws Exception {
        var domain = domain(2, 0);
        held().startIn(domain);
        long before = Jvm.liveHeapBytes();

        for (int i = 0; i < 500_000; i++) {
            domain.callInline(() -> domain.callInline(() -> "nested"));
        }

        eventually(
                () -> assertThat(Jvm.liveHeapBytes() - before).as("bytes left").isLessThan(4_000_000));
    }

    /** Submits tasks with deadlines in order and out of order, and cancels every other pair. */
    private static void churn(Domain domain, int tasks) {
        var options = List.of(within(NEVER), within(NEVER.dividedBy(2)));
        var batch = new ArrayList<TaskHandle<String>>();
        for (int i = 0; i < tasks; i++) {
            batch.add(domain.submit(EMPTY, options.get(i % 2)));
            if (i % 4 >= 2) {
                batch.remove(batch.size() - 1).cancel();
            }
            if (batch.size() == 5_000) {
                resultOf(batch.get(batch.size() - 1));
                batch.clear();
            }
        }
        eventually(() -> assertLoad(domain, 1, 0));
    }
}
