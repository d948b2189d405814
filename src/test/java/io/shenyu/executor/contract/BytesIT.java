package io.shenyu.executor.contract;

import static io.shenyu.executor.TaskRejectedException.Reason.MEMORY_LIMIT;
import static io.shenyu.executor.contract.Outcomes.await;
import static io.shenyu.executor.contract.Outcomes.rejectionOf;
import static org.assertj.core.api.Assertions.assertThat;

import io.shenyu.executor.DomainStats;
import io.shenyu.executor.TaskOptions;
import io.shenyu.executor.TaskRejectedException;
import org.junit.jupiter.api.Test;

/** Clause 14, Bytes. {@link TerminationIT} has the charge of a task that is cancelled while it runs. */
class BytesIT extends Contract {

    @Test
    void runningAndQueuedTasksAreChargedAtAdmissionUpToTheLimit() {
        var domain = domain(1, 10, settings -> settings.maxRetainedBytes(100));

        held().submitTo(domain, retaining(60));
        held().submitTo(domain, retaining(40));

        assertThat(rejectionOf(domain.submit(held(), retaining(1))).reason()).isEqualTo(MEMORY_LIMIT);
        assertThat(domain.submit(held()).completion())
                .as("a task that retains nothing")
                .isNotDone();
        assertThat(domain.stats().retainedBytes()).isEqualTo(100);
    }

    @Test
    void aTaskLargerThanTheBudgetIsRejectedEvenByAnIdleDomain() {
        var domain = domain(1, 0, settings -> settings.maxRetainedBytes(100));

        assertThat(rejectionOf(domain.submit(held(), retaining(101))))
                .returns(MEMORY_LIMIT, TaskRejectedException::reason)
                .hasMessageContaining("maxRetainedBytes");
    }

    @Test
    void hugeEstimatesDoNotOverflowTheCharge() {
        var domain = domain(2, 0, settings -> settings.maxRetainedBytes(Long.MAX_VALUE - 1));
        held().submitTo(domain, retaining(10));

        assertThat(rejectionOf(domain.submit(held(), retaining(Long.MAX_VALUE))).reason())
                .isEqualTo(MEMORY_LIMIT);
        assertThat(domain.stats().retainedBytes()).isEqualTo(10);
    }

    @Test
    void aTaskThatEndsByItselfIsFreeOfChargeBeforeCompletion() {
        var domain = domain(1, 0);
        var task = held().startIn(domain, retaining(60));
        var atCompletion = task.handle().completion().thenApply(result -> domain.stats());

        task.release();

        assertThat(await(atCompletion)).returns(0, DomainStats::active).returns(0L, DomainStats::retainedBytes);
    }

    @Test
    void aTaskThatNeverStartsIsFreeOfChargeAtOnce() {
        byCancelAndByTimeout(cutoff -> {
            var domain = domain(1, 1);
            held().startIn(domain);
            var queued = domain.submit(held(), cutoff.options().withRetainedBytes(60));

            cutoff.strike(queued);

            assertThat(domain.stats().retainedBytes()).isZero();
        });
    }

    @Test
    void noSnapshotShowsTheBytesOfATaskThatHasLeft() {
        var domain = domain(2, 2);

        for (int i = 0; i < 5_000; i++) {
            var task = domain.submit(() -> "done", retaining(10));
            if (i % 2 == 0) {
                task.cancel();
            }
            var stats = domain.stats();
            assertThat(stats.retainedBytes()).isBetween(0L, 10L * (stats.active() + stats.pending()));
        }
    }

    @Test
    void optionsAreImmutableAndKeepEarlierSettings() {
        var base = retaining(60);

        var derived = base.withTimeout(NEVER).withDisposer(late -> {});

        assertThat(derived.retainedBytes()).isEqualTo(60);
        assertThat(derived.timeout()).contains(NEVER);
        assertThat(derived.disposer()).isPresent();
        assertThat(base.timeout()).isEmpty();
        assertThat(base.disposer()).isEmpty();
        assertThat(TaskOptions.defaults().retainedBytes()).isZero();
    }

    private static TaskOptions<Object> retaining(long bytes) {
        return TaskOptions.defaults().withRetainedBytes(bytes);
    }
}
