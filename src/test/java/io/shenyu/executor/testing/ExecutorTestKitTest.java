package io.shenyu.executor.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.shenyu.executor.BlockingTaskExecutor;
import io.shenyu.executor.Domain;
import io.shenyu.executor.DomainStats;
import io.shenyu.executor.TaskContext;
import io.shenyu.executor.TaskOptions;
import io.shenyu.executor.TaskRejectedException;
import io.shenyu.executor.TaskTimeoutException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
class ExecutorTestKitTest {
    private final ExecutorTestKit kit = ExecutorTestKit.of(BlockingTaskExecutor.builder()
            .domain("db", domain -> domain.maxConcurrency(1).maxPendingTasks(2))
            .domain("http", domain -> domain.taskTimeout(Duration.ofSeconds(10))));
    private final Domain db = kit.executor().domain("db");
    private final Domain http = kit.executor().domain("http");
    private final List<Object> events = new CopyOnWriteArrayList<>();

    @AfterEach
    void close() {
        kit.close();
    }

    @Test
    void onlyAnInlineCallSharesTheTestsThreadLocals() throws Exception {
        var transaction = new InheritableThreadLocal<String>();
        transaction.set("the test's");

        assertThat(db.callInline(transaction::get)).isEqualTo("the test's");
        assertThat(db.call(transaction::get)).isNull();
        assertThat(db.submit(transaction::get).completion()).isCompletedWithValue(null);
    }

    @Test
    void aSubmitterWaitsForItsTaskAndKeepsItsInterrupt() {
        Thread.currentThread().interrupt();

        assertThat(db.submit(() -> Thread.currentThread().isInterrupted()).completion())
                .isCompletedWithValue(false);

        assertThat(Thread.interrupted()).isTrue();
        assertThatThrownBy(TaskContext::current).isInstanceOf(IllegalStateException.class);
    }

    @Test
    void aTaskMayWaitForAnotherOfItsOwnDomain() throws Exception {
        assertThat(http.call(() -> http.submit(() -> "inner")
                        .completion()
                        .toCompletableFuture()
                        .getNow("not run")))
                .isEqualTo("inner");
    }

    @Test
    void eachOfManyThreadsGetsItsOwnResult() {
        assertThat(IntStream.range(0, 2_000)
                        .parallel()
                        .mapToObj(i -> http.submit(() -> i)
                                        .completion()
                                        .toCompletableFuture()
                                        .join()
                                == i))
                .containsOnly(true);
    }

    @Test
    void aTaskThatMovesTheClockPastItsDeadlineGetsItsHookAndItsInterrupt() {
        assertThatThrownBy(() -> db.call(() -> {
                    TaskContext.current().onCancel(() -> events.add("hook"));
                    kit.advance(Duration.ofMillis(2_999));
                    events.add(TaskContext.current().remaining());
                    kit.advance(Duration.ofMillis(1));
                    return events.add(Thread.currentThread().isInterrupted());
                }))
                .isInstanceOf(TaskTimeoutException.class)
                .hasMessageContaining("ran for 3000 ms");

        assertThat(events).containsExactly(Duration.ofMillis(1), "hook", true);
        assertThat(Thread.interrupted()).isFalse();
        assertThat(db.stats()).returns(0, DomainStats::active).returns(1L, DomainStats::timedOut);
    }

    @Test
    void whoeverFreesTheSlotWaitsForTheQueuedTasksInOrder() {
        var reply = new CompletableFuture<String>();
        db.submitAsync(() -> reply);
        db.submit(() -> events.add("first"));
        db.submit(() -> events.add("second"));

        assertThatThrownBy(() -> db.call(() -> "third")).isInstanceOf(TaskRejectedException.class);
        assertThat(events).isEmpty();
        reply.complete("reply");

        assertThat(events).containsExactly("first", "second");
    }

    @Test
    void aLateReplyFreesItsSlotAtOnceHoweverFarTheClockHasMoved() {
        var reply = new CompletableFuture<String>();
        db.submitAsync(() -> reply);
        kit.advance(Duration.ofDays(10_000));
        var queued = db.submit(() -> "ran");

        reply.complete("late");

        assertThat(queued.completion()).isCompletedWithValue("ran");
    }

    @Test
    void aWantedTimeoutIsNoRejectionForTheQueueWait() {
        db.reconfigure(domain -> domain.maxQueueWait(Duration.ofMillis(1)));
        db.submitAsync(CompletableFuture<String>::new);

        try (var timeouts = kit.timeOutCalls("db")) {
            assertThatThrownBy(() -> db.call(() -> "never")).isInstanceOf(TaskTimeoutException.class);
        }
    }

    @Test
    void callbacksOfATimeoutHaveRunOnceTheClockHasMoved() {
        var fallback =
                db.submitAsync(CompletableFuture<String>::new).completion().exceptionally(failure -> "fallback");

        kit.advance(Duration.ofSeconds(3));

        assertThat(fallback).isCompletedWithValue("fallback");
    }

    @Test
    void callsTimeOutOrAreRejectedOnDemand() throws Exception {
        try (var timeouts = kit.timeOutCalls("DB")) {
            assertThatThrownBy(() -> db.call(() -> events.add("ran"))).isInstanceOf(TaskTimeoutException.class);
            assertThat(db.submit(() -> events.add("ran")).completion()).isCompletedExceptionally();
            assertThat(http.call(() -> "spared")).isEqualTo("spared");
        }
        try (var rejections = kit.rejectCalls("db")) {
            assertThatThrownBy(() -> db.call(() -> events.add("ran"))).isInstanceOf(TaskRejectedException.class);
            assertThatThrownBy(() -> db.newExecutorService().execute(() -> events.add("ran")))
                    .isInstanceOf(TaskRejectedException.class);
        }

        assertThat(events).isEmpty();
        assertThat(db.call(() -> "again")).isEqualTo("again");
        assertThat(db.stats()).returns(2L, DomainStats::timedOut).returns(2L, DomainStats::rejected);
    }

    @Test
    void aCommitInACallCountsForItsCaller() throws Exception {
        assertThat(db.call(() -> {
                    http.call(() -> TaskContext.current().tryCommit());
                    return TaskContext.current().remaining();
                }))
                .isEqualTo(Duration.ofSeconds(6));
    }

    @Test
    void aShutdownEndsAlthoughACallNeverReplies() {
        // With a short timeout, the reply would be given up before the grace period ends.
        db.submitAsync(CompletableFuture<String>::new, TaskOptions.defaults().withTimeout(Duration.ofHours(1)));

        var report = kit.executor().shutdown().toCompletableFuture().join();

        assertThat(report.stillRunning()).containsEntry("db", 1);
    }

    @Test
    void badInputIsRefused() {
        assertThatThrownBy(() -> kit.advance(Duration.ofSeconds(-1))).hasMessageContaining("zero or more");
        assertThatThrownBy(() -> kit.rejectCalls("other")).hasMessageContaining("Unknown domain 'other'");
    }
}
