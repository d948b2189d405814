package io.shenyu.executor.contract;

import static io.shenyu.executor.TaskRejectedException.Reason.QUEUE_FULL;
import static io.shenyu.executor.contract.Outcomes.await;
import static io.shenyu.executor.contract.Outcomes.awaitTermination;
import static io.shenyu.executor.contract.Outcomes.eventually;
import static io.shenyu.executor.contract.Outcomes.inBackground;
import static io.shenyu.executor.contract.Outcomes.rejectionOf;
import static io.shenyu.executor.contract.Outcomes.resultOf;
import static io.shenyu.executor.contract.Outcomes.staysIncomplete;
import static org.assertj.core.api.Assertions.assertThat;

import io.shenyu.executor.Domain;
import java.util.ArrayDeque;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Clause 21, Resize. {@link BadInputIT} has the invalid ones. */
class ResizeIT extends Contract {

    @Test
    void growingStartsQueuedWorkAtOnceAndInOrder() {
        var domain = domain(1, 3);
        var tasks = Stream.generate(() -> held().submitTo(domain)).limit(4).toList();

        domain.resize(3, 5);

        assertLoad(domain, 3, 1);
        assertThat(domain).returns(3, Domain::maxConcurrency).returns(5, Domain::maxPendingTasks);
        tasks.subList(0, 3).forEach(task -> await(task.started()));
        staysIncomplete(tasks.get(3).started());
    }

    @Test
    void shrinkingCancelsNothingAndTheExcessDrains() {
        var domain = domain(2, 2);
        var tasks = Stream.generate(() -> held().submitTo(domain)).limit(4).toList();
        tasks.subList(0, 2).forEach(Held::awaitStart);

        domain.resize(1, 1);

        assertLoad(domain, 2, 2);
        assertThat(rejectionOf(domain.submit(held())).reason()).isEqualTo(QUEUE_FULL);
        tasks.get(0).finish();
        assertLoad(domain, 1, 2);
        tasks.get(1).finish();
        assertLoad(domain, 1, 1);
        tasks.forEach(Held::finish);
        assertThat(domain.stats().succeeded()).isEqualTo(4);
    }

    @Test
    void bothLimitsChangeInOneStep() {
        var domain = domain(1, 1);
        held().startIn(domain);
        var resizing = inBackground(() -> {
            for (int i = 0; i < 100_000; i++) {
                domain.resize(2, 0);
                domain.resize(1, 1);
            }
        });

        // Both settings have room for a second task. Half of each, one slot and no queue, has none.
        do {
            var second = domain.submit(() -> "fits");
            second.cancel();
            awaitTermination(second);
        } while (!resizing.isDone());

        await(resizing);
        assertThat(domain.stats().rejected()).isZero();
    }

    @Test
    void underLoadTheLimitsInForceAreTheOnesReportedAndNothingIsKilledOrLost() {
        var domain = domain(4, 100);
        var tasks = new ArrayDeque<Held>();
        Stream.generate(() -> held().submitTo(domain)).limit(100).forEach(tasks::add);

        for (int slots : new int[] {8, 2, 16}) {
            domain.resize(slots, 10);
            for (int i = 0; i < 10; i++) {
                tasks.remove().finish();
            }

            assertThat(domain).returns(slots, Domain::maxConcurrency).returns(10, Domain::maxPendingTasks);
            assertLoad(domain, slots, tasks.size() - slots);
            eventually(() -> assertThat(tasks)
                    .filteredOn(task -> task.started().isDone())
                    .hasSize(slots));
            assertThat(rejectionOf(domain.submit(held())).reason()).isEqualTo(QUEUE_FULL);
        }

        tasks.forEach(Held::finish);
        assertThat(domain.stats().succeeded()).isEqualTo(100);
    }

    @Test
    void aTaskThatIsSubmittedAfterShrinkingWaits() {
        var domain = domain(1, 1);
        held().startIn(domain);
        var started = new AtomicInteger();
        for (int i = 0; i < 5_000; i++) {
            domain.resize(2, 1);
            resultOf(domain.submit(() -> "leaves a worker looking for more"));

            domain.resize(1, 1);
            var task = domain.submit(started::incrementAndGet);
            CancelRace.dawdle();

            task.cancel();
            awaitTermination(task);
        }
        assertThat(started).hasValue(0);
    }

    @Test
    void aTaskThatWasCountedAsActiveKeepsItsSlotWhenTheDomainShrinks() {
        var domain = domain(1, 1);
        held().startIn(domain);
        for (int i = 0; i < 200; i++) {
            domain.resize(2, 1);
            var task = held().submitTo(domain);
            assertLoad(domain, 2, 0);

            domain.resize(1, 1);

            assertLoad(domain, 2, 0);
            task.awaitStart().finish();
        }
    }
}
