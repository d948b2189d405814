package io.shenyu.executor.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.shenyu.executor.BlockingTaskExecutor;
import io.shenyu.executor.Domain;
import io.shenyu.executor.ExecutionMode;
import io.shenyu.executor.TaskOptions;
import io.shenyu.executor.testing.ExecutorTestKit;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Changes of several settings at once. {@link ResizeIT} has the slots and the queue, on real threads. */
class ReconfigureIT {
    @RegisterExtension
    final CapturedLog log = new CapturedLog();

    private final ExecutorTestKit kit = ExecutorTestKit.of(BlockingTaskExecutor.builder()
            .mode(ExecutionMode.VIRTUAL)
            .domain("db", domain -> domain.maxConcurrency(2).maxRetainedBytes(100)));
    private final Domain db = kit.executor().domain("db");

    @AfterEach
    void close() {
        kit.close();
    }

    @Test
    void startsFromTheSettingsInForceAndLeavesAdmittedTasksTheirDeadlines() {
        var before = db.submitAsync(CompletableFuture<String>::new);
        db.reconfigure(domain -> domain.maxPendingTasks(5));

        db.reconfigure(domain -> domain.taskTimeout(Duration.ofSeconds(1)));
        var after = db.submitAsync(CompletableFuture<String>::new);
        kit.advance(Duration.ofSeconds(1));

        assertThat(after.completion()).isCompletedExceptionally();
        assertThat(before.completion()).isNotDone();
        assertThat(db)
                .returns(2, Domain::maxConcurrency)
                .returns(5, Domain::maxPendingTasks)
                .returns(100L, Domain::maxRetainedBytes)
                .returns(Duration.ofSeconds(1), Domain::taskTimeout);
    }

    @Test
    void aRefusedChangeChangesNothing() {
        assertThatThrownBy(
                        () -> db.reconfigure(domain -> domain.maxConcurrency(9).maxPendingTasks(-1)))
                .hasMessageContaining("maxPendingTasks of domain 'db'");
        assertThatThrownBy(
                        () -> db.reconfigure(domain -> domain.maxConcurrency(9).mode(ExecutionMode.PLATFORM)))
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContaining("cannot change");
        assertThatThrownBy(
                        () -> db.reconfigure(domain -> domain.maxConcurrency(9).virtualThreads(Optional::empty)))
                .hasMessageContaining("cannot change");

        db.reconfigure(domain -> domain.mode(ExecutionMode.VIRTUAL));
        assertThat(db.maxConcurrency()).isEqualTo(2);
    }

    @Test
    void aChangeThatGetsInFirstIsNotLost() {
        var overtaken = new AtomicBoolean();

        db.reconfigure(domain -> {
            if (!overtaken.getAndSet(true)) {
                db.reconfigure(other -> other.maxPendingTasks(7));
            }
            domain.maxConcurrency(9);
        });

        assertThat(db).returns(9, Domain::maxConcurrency).returns(7, Domain::maxPendingTasks);
    }

    @Test
    void aSmallerByteBudgetAdmitsNoMoreUntilTheExcessHasDrained() throws Exception {
        var reply = new CompletableFuture<String>();
        var oneByte = TaskOptions.defaults().withRetainedBytes(1);
        db.submitAsync(() -> reply, TaskOptions.defaults().withRetainedBytes(50));

        db.reconfigure(domain -> domain.maxRetainedBytes(10));

        assertThatThrownBy(() -> db.call(() -> "more", oneByte)).hasMessageContaining("MEMORY_LIMIT");
        reply.complete("reply");
        assertThat(db.call(() -> "more", oneByte)).isEqualTo("more");
    }
}
