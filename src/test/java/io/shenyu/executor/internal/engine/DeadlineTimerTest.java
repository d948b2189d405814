package io.shenyu.executor.internal.engine;

import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.shenyu.executor.BlockingTaskExecutor;
import io.shenyu.executor.Domain;
import io.shenyu.executor.TaskHandle;
import io.shenyu.executor.TaskOptions;
import io.shenyu.executor.TaskTimeoutException;
import io.shenyu.executor.internal.ManualTimer;
import io.shenyu.executor.testing.ExecutorTestKit;
import java.lang.ref.WeakReference;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.springframework.test.util.ReflectionTestUtils;

/** The timer with more to do than one ring gets through. */
class DeadlineTimerTest {
    private final ExecutorTestKit kit = ExecutorTestKit.of(BlockingTaskExecutor.builder()
            .domain("db", db -> db.maxConcurrency(1).maxPendingTasks(100_000).taskTimeout(ofHours(1))));
    private final Domain db = kit.executor().domain("db");

    @AfterEach
    void close() {
        kit.close();
    }

    @Test
    void aFloodOfLaterDeadlinesDoesNotHoldBackThatOfANestedCall() {
        var timedOutDuringFlood = new AtomicBoolean();
        Callable<Object> flood = () -> {
            for (int round = 0; round < 4; round++) {
                submit(1_000, 10);
                ringOnceAfter(20);
            }
            timedOutDuringFlood.set(CurrentTask.get().ending() != null);
            return null;
        };

        assertThatThrownBy(() -> db.callInline(() -> db.callInline(flood, within(1))))
                .isInstanceOf(TaskTimeoutException.class);
        assertThat(timedOutDuringFlood).isTrue();
    }

    @Test
    void anIdleDomainKeepsNoTaskThatCameAfterItsLastScan() {
        var reply = new CompletableFuture<String>();
        db.submitAsync(() -> reply, TaskOptions.defaults());
        var backlog = submit(20_000, 60_000);
        submit(1, 1);
        kit.advance(ofMillis(1)); // a scan of so many looks 20 ms ahead
        backlog.forEach(TaskHandle::cancel);
        reply.complete("done");

        var finished = submit(2_000, 5).stream().map(WeakReference::new).toList();
        kit.advance(ofHours(1));

        await().untilAsserted(() -> {
            System.gc();
            assertThat(finished.stream().allMatch(handle -> handle.refersTo(null)))
                    .as("all collected")
                    .isTrue();
        });
    }

    private List<TaskHandle<String>> submit(int count, long timeoutMillis) {
        return Stream.generate(() -> db.submit(() -> "answer", within(timeoutMillis)))
                .limit(count)
                .toList();
    }

    private static TaskOptions<Object> within(long millis) {
        return TaskOptions.defaults().withTimeout(ofMillis(millis));
    }

    /** The kit's own clock stops at every alarm, so its timer is never behind. */
    private void ringOnceAfter(long millis) {
        var clock = (ManualTimer) ReflectionTestUtils.getField(db, "timer");
        ReflectionTestUtils.setField(
                clock, "now", clock.now() + ofMillis(millis).toNanos());
        clock.ringNext(clock.now());
    }
}
