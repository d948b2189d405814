package io.shenyu.executor.contract;

import static io.shenyu.executor.contract.Outcomes.await;
import static io.shenyu.executor.contract.Outcomes.inBackground;
import static io.shenyu.executor.contract.Outcomes.resultOf;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.shenyu.executor.DomainStats;
import java.io.IOException;
import java.time.Duration;
import org.junit.jupiter.api.Test;

/** Clause 5, Order. */
class OrderIT extends Contract {

    @Test
    void theSlotIsFreeAndTheTaskCountedBeforeCompletionIsSignalled() {
        var domain = domain(1, 0);
        var succeeding = held().startIn(domain);
        var atSuccess = succeeding.handle().completion().handle((result, failure) -> domain.stats());
        succeeding.release();
        assertThat(await(atSuccess)).returns(0, DomainStats::active).returns(1L, DomainStats::succeeded);

        var failing = held().then(throwing(new IOException())).startIn(domain);
        var atFailure = failing.handle().completion().handle((result, failure) -> domain.stats());
        failing.release();
        assertThat(await(atFailure)).returns(0, DomainStats::active).returns(1L, DomainStats::failed);
    }

    @Test
    void submitJoinSubmitIsNeverRejected() {
        var domain = domain(1, 0);

        for (int i = 0; i < 2_000; i++) {
            resultOf(domain.submit(() -> "done"));
        }

        assertThat(domain.stats().succeeded()).isEqualTo(2_000);
    }

    @Test
    void aCallbackCanTakeTheSlotThatItsTaskHasLeft() {
        var domain = domain(1, 0);
        var first = held().startIn(domain);
        var second = first.handle()
                .completion()
                .thenCompose(result -> domain.submit(() -> "second").completion());

        first.release();

        assertThat(await(second)).isEqualTo("second");
    }

    @Test
    void theBalanceFailsIfATaskIsCountedTwiceOrNotAtAll() {
        var domain = domain(1, 0);
        resultOf(domain.submit(() -> "done"));

        assertBalanced(domain.stats(), 1, 1);
        assertThrows(AssertionError.class, () -> assertBalanced(domain.stats(), 0, 0));
        assertThrows(AssertionError.class, () -> assertBalanced(domain.stats(), 2, 2));
        assertThat(Submissions.to(domain)).returns(1L, Submissions::atLeast).returns(1L, Submissions::atMost);
    }

    @Test
    void everySnapshotBalancesUnderMixedLoad() {
        var domain = domain(4, 8);
        Runnable mixedLoad = () -> {
            for (int i = 0; i < 2_000; i++) {
                domain.submit(() -> "done");
                domain.submit(throwing(new IOException()));
                domain.submit(() -> "cancelled").cancel();
                domain.submit(held(), within(Duration.ofNanos(50_000)));
                var stats = assertBalanced(domain);
                assertThat(stats.active()).isBetween(stats.runningAfterCancellation(), 4);
                assertThat(stats.pending()).isBetween(0, 8);
            }
        };

        var otherSubmitter = inBackground(mixedLoad);
        mixedLoad.run();
        await(otherSubmitter);

        assertThat(domain.stats().submitted()).isEqualTo(16_000);
    }
}
