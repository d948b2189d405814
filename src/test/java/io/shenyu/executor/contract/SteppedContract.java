package io.shenyu.executor.contract;

import static io.shenyu.executor.contract.Outcomes.rejectionOf;
import static java.util.concurrent.TimeUnit.MINUTES;
import static org.assertj.core.api.Assertions.assertThat;

import io.shenyu.executor.BlockingTaskExecutor;
import io.shenyu.executor.Domain;
import io.shenyu.executor.TaskContext;
import io.shenyu.executor.TaskHandle;
import io.shenyu.executor.TaskOptions;
import io.shenyu.executor.TaskRejectedException.Reason;
import io.shenyu.executor.testing.ExecutorTestKit;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;

/**
 * The fixture for rules that need an exact time or order. The public test kit gives it a clock that stands still, and
 * each task is an asynchronous call that holds its slot until the test replies.
 */
@Timeout(value = 3, unit = MINUTES, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
abstract class SteppedContract {
    /** Stands for no key. */
    static final String NO_KEY = "-";

    @RegisterExtension
    final CapturedLog log = new CapturedLog();

    /** In the order of their starts. */
    final List<Call> started = new CopyOnWriteArrayList<>();

    ExecutorTestKit kit;
    Domain domain;

    private final List<Call> calls = new ArrayList<>();

    void open(int slots, int places) {
        open(slots, places, settings -> {});
    }

    /** Replaces the domain under test with a new one, which is strictly FIFO unless the settings say otherwise. */
    void open(int slots, int places, Consumer<Domain.Builder> settings) {
        close();
        kit = ExecutorTestKit.of(BlockingTaskExecutor.builder()
                .domain(
                        "db",
                        db -> settings.accept(db.maxConcurrency(slots)
                                .maxPendingTasks(places)
                                .taskTimeout(Contract.NEVER)
                                .shedLateTasks(false))));
        domain = kit.executor().domain("db");
    }

    static TaskOptions<Object> keyed(Object key) {
        return key.equals(NO_KEY)
                ? TaskOptions.defaults()
                : TaskOptions.defaults().withKey(key);
    }

    Call submit(String name, TaskOptions<Object> options) {
        var call = new Call(name, options);
        calls.add(call);
        return call;
    }

    Call submit(TaskOptions<Object> options) {
        return submit("call" + calls.size(), options);
    }

    /** Returns once the executor's own threads have done all that is due. */
    void settle() {
        kit.advance(Duration.ZERO);
    }

    /** Replies to one call after another, and returns their names in the order of their starts. */
    List<String> runOneByOne() {
        for (int i = 0; i < started.size(); i++) {
            started.get(i).finish();
        }
        return started.stream().map(call -> call.name).toList();
    }

    /** Has null for a call that was not rejected. */
    List<Reason> reasons(List<Call> some) {
        settle();
        return some.stream()
                .map(call -> call.isDone() ? rejectionOf(call.handle).reason() : null)
                .toList();
    }

    @AfterEach
    void close() {
        if (kit != null) {
            calls.stream().filter(call -> !call.hasStarted()).forEach(call -> call.handle.cancel());
            calls.forEach(call -> call.reply.complete("done"));
            kit.close();
            Contract.assertLoad(domain, 0, 0);
            assertThat(domain.stats().retainedBytes()).isZero();
        }
        calls.clear();
        started.clear();
    }

    final class Call {
        final String name;
        final TaskOptions<Object> options;
        final CompletableFuture<Object> reply = new CompletableFuture<>();
        final TaskHandle<Object> handle;
        volatile TaskContext context;

        private Call(String name, TaskOptions<Object> options) {
            this.name = name;
            this.options = options;
            this.handle = domain.submitAsync(this::start, options);
        }

        private CompletableFuture<Object> start() {
            context = TaskContext.current();
            started.add(this);
            return reply;
        }

        boolean hasStarted() {
            return context != null;
        }

        boolean isDone() {
            return handle.completion().toCompletableFuture().isDone();
        }

        boolean isWaiting() {
            return !hasStarted() && !isDone();
        }

        boolean holdsSlot() {
            return hasStarted() && !reply.isDone();
        }

        void finish() {
            reply.complete("done");
            settle();
        }

        void cancel() {
            handle.cancel();
            settle();
        }

        @Override
        public String toString() {
            return name;
        }
    }
}
