package io.shenyu.executor.internal.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.shenyu.executor.BlockingTaskExecutor;
import io.shenyu.executor.Domain;
import io.shenyu.executor.DomainStats;
import io.shenyu.executor.Registration;
import io.shenyu.executor.TaskContext;
import io.shenyu.executor.TaskOptions;
import io.shenyu.executor.TaskRejectedException;
import io.shenyu.executor.TaskTimeoutException;
import io.shenyu.executor.internal.CallerPolicy;
import io.shenyu.executor.testing.ExecutorTestKit;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a domain of one slot does with the answers of a {@link CallerPolicy}. */
@Timeout(60)
class WaitingCallersTest {
    private final ExecutorTestKit kit = ExecutorTestKit.of(BlockingTaskExecutor.builder()
            .domain("db", domain -> domain.maxConcurrency(1))
            .domain("other", domain -> {}));
    private final Domain db = kit.executor().domain("db");
    private final Domain other = kit.executor().domain("other");
    private final ExecutorService callers = Executors.newCachedThreadPool();
    private final CompletableFuture<String> release = new CompletableFuture<>();
    private final Policy policy = new Policy();

    @BeforeEach
    void setPolicy() {
        ((Engine) kit.executor()).setCallerPolicy(policy);
    }

    @AfterEach
    void close() {
        release.complete("released");
        await().until(() -> db.stats().active() + db.stats().pending() == 0);
        callers.shutdown();
        kit.close();
    }

    @Test
    void aCallerInTheWayPassesOnceATaskThatHoldsASlotIsHeldUp() throws Exception {
        var nested = new CompletableFuture<TaskContext>();
        var unused = callers.submit(() -> db.callInline(() -> other.call(() -> {
            nested.complete(TaskContext.current());
            return release.get();
        })));
        nested.get();
        policy.heldUp = other.callInline(TaskContext::current);
        Future<Integer> call =
                callers.submit(() -> db.callInline(() -> db.stats().active()));
        await().during(Duration.ofMillis(50)).until(() -> db.stats().pending() == 1);

        policy.heldUp = nested.get();

        assertThat(call.get()).isEqualTo(2);
        assertThat(policy.events).containsExactly("before a wait");
    }

    @Test
    void aCallThatHasPassedDoesNotKeepTheQueueFromMoving() throws Exception {
        var reply = new CompletableFuture<String>();
        db.submitAsync(() -> {
            policy.heldUp = TaskContext.current();
            return reply;
        });
        var next = db.submit(() -> "next").completion().toCompletableFuture();
        var unused = callers.submit(() -> db.callInline(release::get));
        await().until(() -> db.stats().active() == 2 && db.runningTasks().size() == 2);

        reply.complete("reply");

        assertThat(next.get()).isEqualTo("next");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void passingWhileSlotsChangeHandsLosesNoSlot(boolean keyed) throws Exception {
        policy.heldUp = db.callInline(TaskContext::current);
        List<Callable<Object>> eight = IntStream.range(0, 8)
                .<Callable<Object>>mapToObj(caller -> () -> {
                    var options = keyed ? TaskOptions.defaults().withKey(caller % 3) : TaskOptions.defaults();
                    for (int i = 0; i < 2_000; i++) {
                        db.callInline(() -> "done", options);
                    }
                    return null;
                })
                .toList();
        for (Future<Object> caller : callers.invokeAll(eight)) {
            caller.get();
        }

        assertThat(db.stats()).returns(16_001L, DomainStats::succeeded).returns(0, DomainStats::active);
        kit.advance(Duration.ZERO);
        db.submitAsync(() -> release);
        assertThat(db.stats().active()).isOne();
        assertThat(db.submit(() -> "second").completion()).isNotDone();
    }

    @Test
    void aStalledDomainRejectsOnlyThoseWhoWouldWaitWhileThreadsAreShort() {
        db.submitAsync(() -> release);
        kit.advance(db.taskTimeout());
        Future<String> early = callers.submit(() -> db.callInline(() -> "early"));
        await().until(() -> policy.events.contains("before a wait"));

        policy.shortOfThreads = true;

        assertThatThrownBy(() -> db.callInline(() -> "late"))
                .isInstanceOf(TaskRejectedException.class)
                .hasMessageContaining("it is stalled");
        assertThatThrownBy(() -> db.call(() -> "late")).isInstanceOf(TaskRejectedException.class);
        assertThat(db.submit(() -> "holds no thread").completion()).isNotDone();
        assertThat(early).isNotDone();
    }

    @Test
    void aSlowTaskThatALaterOneOvertookIsNoStall() throws Exception {
        db.reconfigure(domain -> domain.maxConcurrency(2));
        db.submitAsync(() -> release);
        kit.advance(db.taskTimeout().dividedBy(2));
        db.callInline(() -> "in time");
        db.submitAsync(() -> release);
        kit.advance(db.taskTimeout().dividedBy(2));
        assertThat(db.stats().timedOut()).isOne();

        assertWaitsWhileThreadsAreShort();
    }

    @Test
    void anAnswerEndsAStallThoughItsCallBeganEarlier() throws Exception {
        db.reconfigure(domain -> domain.maxConcurrency(2));
        var reply = new CompletableFuture<String>();
        db.submitAsync(() -> reply);
        kit.advance(Duration.ofMillis(10));
        db.submitAsync(() -> release, TaskOptions.defaults().withTimeout(Duration.ofMillis(50)));
        kit.advance(Duration.ofMillis(290));
        reply.complete("in time");
        db.submitAsync(() -> release);

        assertWaitsWhileThreadsAreShort();
    }

    @Test
    void aTimeoutSoonerThanTheBackendAnswersIsNoStall() throws Exception {
        db.callInline(() -> {
            kit.advance(Duration.ofMillis(300));
            return "in time";
        });
        kit.advance(Duration.ofSeconds(1));
        db.submitAsync(() -> release, TaskOptions.defaults().withTimeout(Duration.ofMillis(50)));
        kit.advance(Duration.ofMillis(50));

        assertWaitsWhileThreadsAreShort();
    }

    @Test
    void aShortTimeoutBecomesAStallOnceAnAnswerIsOverdue() throws Exception {
        db.callInline(() -> {
            kit.advance(Duration.ofMillis(300));
            return "in time";
        });
        db.submitAsync(() -> release, TaskOptions.defaults().withTimeout(Duration.ofMillis(50)));

        kit.advance(Duration.ofMillis(50));
        assertThat(Engine.isStalled(db)).isFalse();
        kit.advance(Duration.ofMillis(251));
        assertThat(Engine.isStalled(db)).isTrue();
    }

    private void assertWaitsWhileThreadsAreShort() throws Exception {
        policy.shortOfThreads = true;
        Future<String> call = callers.submit(() -> db.callInline(() -> "served"));
        await().until(() -> call.isDone() || policy.events.contains("before a wait"));
        release.complete("released");
        assertThat(call.get()).isEqualTo("served");
    }

    @Test
    void aQuickCallInsideAStalledOneDoesNotHideTheStall() {
        Callable<String> stalls = () -> {
            kit.advance(Duration.ofMillis(10));
            db.callInline(() -> "quick");
            kit.advance(db.taskTimeout());
            return "late";
        };
        assertThatThrownBy(() -> db.callInline(stalls)).isInstanceOf(TaskTimeoutException.class);
        db.submitAsync(() -> release);
        policy.shortOfThreads = true;

        assertThatThrownBy(() -> db.callInline(() -> "late")).hasMessageContaining("it is stalled");
    }

    @Test
    void thePolicyHearsOfAnAbortOnlyIfTheCodeBegan() {
        var named = TaskOptions.defaults().withName("transfer");
        try (var timeouts = kit.timeOutCalls("db")) {
            assertThatThrownBy(() -> db.callInline(() -> "never", named)).isInstanceOf(TaskTimeoutException.class);
        }
        assertThatThrownBy(() -> db.callInline(() -> Integer.parseInt("x"))).isInstanceOf(NumberFormatException.class);
        assertThat(policy.events).isEmpty();

        Callable<String> late = () -> {
            kit.advance(db.taskTimeout());
            return "late";
        };
        assertThatThrownBy(() -> db.callInline(late, named)).isInstanceOf(TaskTimeoutException.class);
        assertThat(policy.events).containsExactly("aborted 'transfer'");
    }

    private static final class Policy implements CallerPolicy {
        final List<String> events = new CopyOnWriteArrayList<>();
        volatile boolean shortOfThreads;
        volatile TaskContext heldUp;

        @Override
        public Registration enter(String domain, String enclosing) {
            return null;
        }

        @Override
        public boolean isShortOfThreads() {
            return shortOfThreads;
        }

        @Override
        public void beforeWait() {
            events.add("before a wait");
        }

        @Override
        public BooleanSupplier holdsUp(Predicate<TaskContext> ahead) {
            return () -> heldUp != null && ahead.test(heldUp);
        }

        @Override
        public void afterAbort(Callable<?> code, String name) {
            events.add("aborted " + name);
        }
    }
}
