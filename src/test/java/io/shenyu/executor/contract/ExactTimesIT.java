package io.shenyu.executor.contract;

import static io.shenyu.executor.contract.Outcomes.await;
import static io.shenyu.executor.contract.Outcomes.awaitTermination;
import static io.shenyu.executor.contract.Outcomes.eventually;
import static io.shenyu.executor.contract.Outcomes.failureOf;
import static io.shenyu.executor.contract.Outcomes.timeoutOf;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofNanos;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.InstanceOfAssertFactories.STRING;

import io.shenyu.executor.BlockingTaskExecutor;
import io.shenyu.executor.ShutdownReport;
import io.shenyu.executor.TaskContext;
import io.shenyu.executor.TaskOptions;
import io.shenyu.executor.TaskTimeoutException;
import io.shenyu.executor.testing.ExecutorTestKit;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeoutException;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** What the manual says of time, to the nanosecond. {@link DeadlineIT} has deadlines on real threads. */
class ExactTimesIT extends SteppedContract {
    @Test
    void aDeadlinePassesAtItsNanosecond() {
        open(1, 1, settings -> settings.taskTimeout(ofSeconds(3)));
        Call running = submit(TaskOptions.defaults());
        Call queued = submit(TaskOptions.defaults());

        kit.advance(ofSeconds(3).minusNanos(1));
        assertThat(List.of(running, queued)).noneMatch(Call::isDone);

        kit.advance(ofNanos(1));
        assertThat(List.of(running, queued)).allMatch(Call::isDone);
        assertThat(timeoutOf(running.handle).started()).isTrue();
        assertThat(timeoutOf(queued.handle).started()).isFalse();
    }

    @Test
    void shortTimeoutsPassAmongLongOnes() {
        open(1, 200);
        for (int i = 0; i < 100; i++) {
            submit(Contract.within(ofHours(200 - i)));
            submit(Contract.within(ofMillis(1)));
            kit.advance(ofMillis(1));
            assertThat(domain.stats().timedOut()).isEqualTo(i + 1);
        }
    }

    @Test
    void tenThousandExpireAtOnce() {
        open(1, 9_999);
        IntStream.range(0, 10_000).forEach(i -> submit(Contract.within(ofSeconds(3))));

        kit.advance(ofSeconds(3));

        eventually(() -> assertThat(domain.stats().timedOut()).isEqualTo(10_000));
    }

    @Test
    void eachOfManyCloseDeadlinesPassesAtItsNanosecond() {
        open(1, 999);
        IntStream.range(0, 1_000).forEach(i -> submit(Contract.within(ofNanos(1 + 100L * (i * 7_919 % 1_000)))));

        for (int i = 0; i < 1_000; i++) {
            assertThat(domain.stats().timedOut()).isEqualTo(i);
            kit.advance(ofNanos(1));
            assertThat(domain.stats().timedOut()).isEqualTo(i + 1);
            kit.advance(ofNanos(99));
        }
    }

    @Test
    void theTimeLeftIsNeverUnderAMillisecond() {
        open(1, 0);
        TaskContext context = submit(Contract.within(ofSeconds(3))).context;
        kit.advance(ofSeconds(1));
        assertThat(context.remaining()).isEqualTo(ofSeconds(2));

        kit.advance(ofSeconds(2).minusNanos(1));
        assertThat(context.remaining()).isEqualTo(ofMillis(1));
        assertThat(context.isCancelled()).isFalse();

        kit.advance(ofNanos(1));
        assertThat(context.remaining()).isEqualTo(ofMillis(1));
        assertThat(context.isCancelled()).isTrue();
        assertThat(context.tryCommit()).isFalse();
    }

    @Test
    void aTimeoutSaysWhichTaskItWasAndWhereItsTimeWent() {
        open(1, 2, settings -> settings.taskTimeout(ofSeconds(3)));
        Call first = submit(TaskOptions.defaults());
        Call named = submit(TaskOptions.defaults().withName("load\norders"));
        var queued = domain.submit(() -> "never");
        kit.advance(ofMillis(2_200));
        first.finish();

        kit.advance(ofMillis(800));

        assertThat(timeoutOf(named.handle))
                .hasMessage("Task 'load?orders' in domain 'db' timed out after 3000 ms while running:"
                        + " it queued for 2200 ms and ran for 800 ms, and may have committed")
                .returns(ofMillis(2_200), TaskTimeoutException::queueWait);
        assertThat(timeoutOf(queued))
                .hasMessage(
                        "Task '%s' in domain 'db' timed out after 3000 ms before it started: it queued for 3000 ms",
                        getClass().getName());
    }

    @Test
    void aFloodOfLateFailuresIsLoggedOnceInTenSecondsForEachClassAndCounted() {
        open(1, 0);
        IntStream.range(0, 49).forEach(i -> failLate(new IOException()));
        failLate(new TimeoutException());
        kit.advance(ofSeconds(10).minusNanos(1));
        failLate(new IOException());
        assertThat(log.throwables()).hasSize(2);

        kit.advance(ofNanos(1));
        failLate(new IOException());
        assertThat(log.throwables()).hasSize(3);
        assertThat(log.warnings())
                .filteredOn(warning -> warning.contains("49 more"))
                .hasSize(1);

        IntStream.range(0, 7).forEach(i -> failLate(new IOException()));
        kit.close();
        assertThat(log.throwables()).hasSize(3);
        assertThat(log.warnings()).last(STRING).contains("7 more", "IOException");
    }

    @Test
    void aTaskThatNeverStopsGetsTheGracePeriodAndTwoSeconds() {
        var own = ExecutorTestKit.of(BlockingTaskExecutor.builder().domain("db", db -> db.taskTimeout(Contract.NEVER)));
        var task = own.executor().domain("db").submitAsync(CompletableFuture<Object>::new);

        ShutdownReport report = await(own.executor().shutdown());

        assertThat(failureOf(task)).hasMessage("Task in domain 'db' was cancelled by shutdown, and may have committed");
        assertThat(report.stillRunning()).isEqualTo(Map.of("db", 1));
        assertThat(report.drainTime()).isGreaterThanOrEqualTo(ofSeconds(32));
    }

    private void failLate(Exception failure) {
        Call call = submit(TaskOptions.defaults());
        call.cancel();
        call.reply.completeExceptionally(failure);
        awaitTermination(call.handle);
        settle();
    }
}
