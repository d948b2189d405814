package io.shenyu.executor.contract;

import static io.shenyu.executor.TaskRejectedException.Reason.CLOSED;
import static io.shenyu.executor.contract.Outcomes.PATIENCE;
import static io.shenyu.executor.contract.Outcomes.awaitTermination;
import static io.shenyu.executor.contract.Outcomes.failureOf;
import static io.shenyu.executor.contract.Outcomes.rejectionOf;
import static io.shenyu.executor.contract.Outcomes.resultOf;
import static io.shenyu.executor.contract.Outcomes.timeoutOf;
import static org.assertj.core.api.Assertions.assertThat;

import io.shenyu.executor.TaskContext;
import io.shenyu.executor.TaskTimeoutException;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Clause 2, Deadline. */
class DeadlineIT extends Contract {

    @Test
    void aSleeperIsInterruptedAndItsSlotServesTheNextTask() {
        withShortDeadline(deadline -> {
            var domain = domain(1, 0, settings -> settings.taskTimeout(deadline));

            var sleeper = held().startIn(domain);

            assertThat(timeoutOf(sleeper.handle()))
                    .returns("db", TaskTimeoutException::domain)
                    .returns(deadline, TaskTimeoutException::timeout)
                    .returns(true, TaskTimeoutException::started);
            awaitTermination(sleeper.handle());
            assertThat(sleeper.interrupted()).isDone();
            assertThat(resultOf(domain.submit(() -> "next", within(NEVER)))).isEqualTo("next");
        });
    }

    @Test
    void aBusyLoopFailsAtItsDeadlineWhileItSpinsOn() {
        var stop = new AtomicBoolean();
        withShortDeadline(deadline -> {
            long start = System.nanoTime();
            var task = domain(1, 0)
                    .submit(
                            () -> {
                                while (!stop.get() && System.nanoTime() - start < PATIENCE.toNanos()) {
                                    Thread.onSpinWait();
                                }
                                return "spun";
                            },
                            within(deadline));

            ShortDeadline.missedIf(!timeoutOf(task).started());
            assertThat(Duration.ofNanos(System.nanoTime() - start)).isGreaterThanOrEqualTo(deadline);
            assertThat(task.termination()).isNotDone();
            stop.set(true);
        });
    }

    @Test
    void theWaitInTheQueueCounts() throws Exception {
        var domain = domain(1, 1);
        var first = held().startIn(domain);
        var queued = domain.submit(() -> TaskContext.current().remaining());

        Thread.sleep(20);
        first.release();

        assertThat(resultOf(queued)).isBetween(NEVER.minus(PATIENCE), NEVER.minusMillis(19));
    }

    @Test
    void aQueuedTaskThatIsCutOffLeavesAtOnceAndNeverRuns() {
        byCancelAndByTimeout(cutoff -> {
            var domain = domain(1, 1);
            var first = held().startIn(domain);
            var queued = held().submitTo(domain, cutoff.options());

            cutoff.strike(queued.handle());

            assertLoad(domain, 1, 0);
            var next = domain.submit(() -> "next");
            first.release();
            assertThat(resultOf(next)).isEqualTo("next");
            assertThat(queued.started()).isNotDone();
        });
    }

    @Test
    void roundsOfExpiredTasksNeverRunAndCostNoCapacity() {
        var domain = domain(1, 8);
        var ran = new AtomicInteger();
        var brief = within(Duration.ofNanos(100_000));

        for (int round = 0; round < 1_000; round++) {
            var holder = held().submitTo(domain);
            var expiring = Stream.generate(() -> domain.submit(ran::incrementAndGet, brief))
                    .limit(8)
                    .toList();
            expiring.forEach(task -> assertThat(timeoutOf(task).started()).isFalse());
            holder.finish();
        }

        assertThat(ran).hasValue(0);
        Stream.generate(this::held).limit(9).forEach(task -> task.submitTo(domain));
        assertLoad(domain, 1, 8);
    }

    @Test
    void theDeadlineIsCheckedAgainJustBeforeTheStart() {
        var domain = domain(1, 0);
        var ran = new AtomicInteger();

        for (int i = 0; i < 200; i++) {
            var task = domain.submit(ran::incrementAndGet, within(Duration.ofNanos(1)));
            assertThat(timeoutOf(task).started()).isFalse();
            awaitTermination(task);
        }

        assertThat(ran).hasValue(0);
    }

    @Test
    void aTaskThatReturnsJustAfterItsDeadlineHasTimedOut() {
        var task = domain(1, 0)
                .submit(
                        () -> {
                            while (!TaskContext.current().isCancelled()) {
                                Thread.onSpinWait();
                            }
                            return "late";
                        },
                        within(Duration.ofMillis(10)));

        assertThat(failureOf(task)).isInstanceOf(TaskTimeoutException.class);
    }

    @Test
    void aShorterTimeoutFiresAheadOfEarlierTasks() {
        var executor = executor(2, 0);
        var earlier = held().startIn(executor.domain("db"));

        var task = executor.submit("db", held(), Duration.ofMillis(10));

        assertThat(timeoutOf(task).timeout()).isEqualTo(Duration.ofMillis(10));
        assertThat(earlier.handle().completion()).isNotDone();
    }

    @Test
    void aLongerTimeoutReplacesTheDomainsToo() {
        var domain = domain(2, 0, settings -> settings.taskTimeout(Duration.ofMillis(10)));
        var patient = held().startIn(domain, within(NEVER));

        timeoutOf(domain.submit(held()));
        patient.release();

        assertThat(resultOf(patient.handle())).isEqualTo("done");
    }

    @Test
    void zeroOrLessTimesOutUnstartedAndOnlyClosedWinsOverThat() {
        var executor = build(builder().domain("db", limits(1, 0).andThen(domain -> domain.maxRetainedBytes(1))));
        var domain = executor.domain("db");
        var holder = held().startIn(domain);

        for (var spent : List.of(Duration.ZERO, Duration.ofNanos(-1), Duration.ofSeconds(Long.MIN_VALUE))) {
            assertThat(timeoutOf(domain.submit(held(), within(spent).withRetainedBytes(2))))
                    .returns(false, TaskTimeoutException::started)
                    .hasMessageContaining("db");
        }
        holder.finish();
        assertThat(timeoutOf(domain.submit(held(), within(Duration.ZERO))).started())
                .isFalse();
        executor.close();

        assertThat(rejectionOf(domain.submit(held(), within(Duration.ZERO))).reason())
                .isEqualTo(CLOSED);
    }

    @Test
    void hugeValuesSaturateAndAllocateNothingUpFront() {
        var forever = ChronoUnit.FOREVER.getDuration();
        var huge = limits(Integer.MAX_VALUE, Integer.MAX_VALUE).andThen(domain -> domain.taskTimeout(forever));
        var domain =
                build(builder().shutdownGracePeriod(forever).domain("db", huge)).domain("db");

        var tasks = List.of(held().startIn(domain), held().startIn(domain, within(Duration.ofNanos(Long.MAX_VALUE))));
        timeoutOf(domain.submit(held(), within(Duration.ofMillis(10))));

        for (var task : tasks) {
            assertThat(task.context().remaining()).isEqualTo(Duration.ofMillis(Integer.MAX_VALUE));
            task.release();
            assertThat(resultOf(task.handle())).isEqualTo("done");
        }
    }

    @Test
    void aTaskThatJoinsItsOwnDomainEndsByItsDeadline() {
        withShortDeadline(deadline -> {
            var domain = domain(1, 1);

            var parent = domain.submit(
                    () -> domain.submit(() -> "child", within(deadline))
                            .completion()
                            .toCompletableFuture()
                            .join(),
                    within(deadline));

            ShortDeadline.missedIf(!timeoutOf(parent).started());
            awaitTermination(parent);
            assertLoad(domain, 0, 0);
            assertThat(resultOf(domain.submit(() -> "next"))).isEqualTo("next");
        });
    }
}
