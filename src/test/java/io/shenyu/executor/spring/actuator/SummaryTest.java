package io.shenyu.executor.spring.actuator;

import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.shenyu.executor.BlockingTaskExecutor;
import io.shenyu.executor.Domain;
import io.shenyu.executor.TaskOptions;
import io.shenyu.executor.TaskTimeoutException;
import io.shenyu.executor.spring.BlockingTaskAutoConfiguration;
import io.shenyu.executor.testing.ExecutorTestKit;
import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.springframework.boot.LazyInitializationBeanFactoryPostProcessor;
import org.springframework.boot.test.util.TestPropertyValues;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;

/** The endpoint's line for a domain of two slots, on the test kit's clock. Nothing reads it beforehand, and beans are lazy. */
class SummaryTest {
    private final ExecutorTestKit kit = ExecutorTestKit.of(BlockingTaskExecutor.builder()
            .domain("db", db -> db.maxConcurrency(2).maxPendingTasks(3).taskTimeout(ofSeconds(10)))
            .domain("requests", requests -> requests.taskTimeout(ofSeconds(1))));
    private final Domain db = kit.executor().domain("db");
    private final AnnotationConfigApplicationContext context = new AnnotationConfigApplicationContext();

    @BeforeEach
    void start() {
        TestPropertyValues.of(
                        "shenyu.execution.blocking.domains.db=",
                        "management.endpoints.web.exposure.include=blockingtasks")
                .applyTo(context);
        context.addBeanFactoryPostProcessor(new LazyInitializationBeanFactoryPostProcessor());
        context.registerBean(BlockingTaskExecutor.class, kit::executor);
        context.register(BlockingTaskAutoConfiguration.class);
        context.refresh();
    }

    @AfterEach
    void close() {
        context.close();
        kit.close();
    }

    @Test
    void aDomainThatNeverRanIsHealthy() {
        assertThat(line())
                .isEqualTo("healthy; slots: 0 of 2 in use, 0 queued, 0 needed;"
                        + " per second: 0 succeeded, 0 failed, 0 rejected, 0 timed out, 0 cancelled;"
                        + " wait: none ended; call: none ended");
    }

    @Test
    void onlyTheLastMinuteCounts() throws Exception {
        db.callInline(taking(ofSeconds(5)));
        for (int call = 0; call < 1_299; call++) {
            db.callInline(taking(ofMillis(100)));
        }

        assertThat(line())
                .isEqualTo("healthy; slots: 0 of 2 in use, 0 queued, 1 needed;"
                        + " per second: 10 succeeded, 0 failed, 0 rejected, 0 timed out, 0 cancelled;"
                        + " wait: mean 0 ms, max 0 ms; call: mean 100 ms, max 100 ms");
    }

    @Test
    void aYoungApplicationsRatesAreThoseOfItsLife() throws Exception {
        for (int call = 0; call < 20; call++) {
            db.callInline(taking(ofMillis(99)));
        }

        assertThat(line()).contains(" 10 succeeded");
    }

    @Test
    void anOverloadThatFollowsAnIdleHourIsNotDilutedByIt() {
        kit.advance(ofHours(1));
        db.resize(2, 0);
        for (int round = 0; round < 50; round++) {
            var reply = new CompletableFuture<String>();
            for (int call = 0; call < 10; call++) {
                db.submitAsync(() -> reply, TaskOptions.defaults());
            }
            kit.advance(ofMillis(100));
            reply.complete("done");
            kit.advance(Duration.ZERO);
        }

        assertThat(line()).startsWith("overloaded; slots: 0 of 2 in use, 0 queued, 10 needed;");
        assertThat(line()).contains("1.67 succeeded, 0 failed, 6.67 rejected");
        kit.advance(ofSeconds(60));
        assertThat(line()).startsWith("healthy; slots: 0 of 2 in use, 0 queued, 0 needed;");
    }

    @Test
    void aQueueThatDoesNotMoveShowsBeforeAnyTaskIsLost() {
        var reply = new CompletableFuture<String>();
        for (int call = 0; call < 5; call++) {
            db.submitAsync(() -> reply, TaskOptions.defaults());
        }
        kit.advance(ofSeconds(5));
        assertThat(line()).startsWith("overloaded; slots: 2 of 2 in use, 3 queued, 5 needed;");

        reply.complete("done");
        kit.advance(Duration.ZERO);
        assertThat(line()).startsWith("healthy;").contains("wait: mean 3000 ms, max 5000 ms");
    }

    @Test
    void aTimeoutStallsTheDomainUntilACallReturns() throws Exception {
        assertTimesOut(db, taking(ofSeconds(12)));
        assertThat(line()).startsWith("stalled;").contains("need unknown").endsWith("mean 12000 ms, max 12000 ms");

        db.callInline(() -> "answer");
        assertThat(line()).startsWith("healthy;");
    }

    @Test
    void answersBetweenTimeoutsDoNotMakeTheDomainHealthy() throws Exception {
        for (int call = 0; call < 5; call++) {
            assertThat(line()).startsWith("healthy;");
            assertTimesOut(db, taking(ofSeconds(10)));
            db.callInline(() -> "answer");
        }
        assertThat(line()).startsWith("partly stalled;").contains("need unknown");

        for (int call = 0; call < 490; call++) {
            db.callInline(() -> "answer");
        }
        assertThat(line()).as("with 5 timeouts in 500 calls").startsWith("healthy;");
    }

    @Test
    void callsThatCameWithNoTimeLeftSayNothingOfTheBackend() {
        for (int call = 0; call < 5; call++) {
            db.submit(() -> "too late", TaskOptions.defaults().withTimeout(Duration.ZERO));
        }

        assertThat(line()).startsWith("healthy;").contains("5 timed out");
    }

    @Test
    void aDomainWithoutALimitShowsNone() {
        db.resize(Integer.MAX_VALUE, 0);

        assertThat(line()).startsWith("healthy; slots: 0 in use, 0 queued");
    }

    @Test
    void anOldTimeoutCountsOnlyWhileItsTaskHoldsASlot() {
        var reply = new CompletableFuture<String>();
        db.submitAsync(() -> reply, TaskOptions.defaults().withTimeout(ofSeconds(1)));
        kit.advance(ofSeconds(2));
        assertThat(line()).startsWith("stalled; slots: 1 of 2");

        reply.complete("late");
        kit.advance(ofSeconds(60));
        assertThat(line()).startsWith("healthy; slots: 0 of 2");
    }

    @Test
    void slotsThatCancelledTasksKeepStallTheDomain() {
        for (int call = 0; call < 2; call++) {
            db.submitAsync(CompletableFuture<String>::new, TaskOptions.defaults())
                    .cancel();
        }

        assertThat(line()).startsWith("stalled; slots: 2 of 2");
    }

    @Test
    void inheritedDeadlinesStallTheDomainOnlyFiveInARow() {
        Domain requests = kit.executor().domain("requests");
        for (int call = 0; call < 5; call++) {
            assertThat(line()).startsWith("healthy;");
            assertTimesOut(requests, () -> db.callInline(taking(ofSeconds(1))));
        }

        assertThat(line()).startsWith("stalled;");
    }

    @Test
    void callsThatTheirCallersGiveUpStallTheDomainToo() {
        for (int call = 0; call < 5; call++) {
            assertThat(line()).startsWith("healthy;");
            var reply = new CompletableFuture<String>();
            var handle = db.submitAsync(() -> reply, TaskOptions.defaults());
            kit.advance(ofSeconds(1));
            handle.cancel();
            reply.cancel(false);
            kit.advance(Duration.ZERO);
        }

        assertThat(line()).startsWith("stalled; slots: 0 of 2");
    }

    @Test
    void callersThatGiveUpInTheQueueAreAnOverloadOnlyIfTheyWaited() {
        var reply = new CompletableFuture<String>();
        db.submitAsync(() -> reply, TaskOptions.defaults());
        db.submitAsync(() -> reply, TaskOptions.defaults());
        db.submit(() -> "not needed after all").cancel();
        assertThat(line()).startsWith("healthy;");

        var impatient = db.submit(() -> "too late");
        kit.advance(ofMillis(500));
        impatient.cancel();
        assertThat(line()).startsWith("overloaded;");
        reply.complete("done");
    }

    @Test
    void evenAShortTimeoutInTheQueueIsAnOverload() {
        var reply = new CompletableFuture<String>();
        db.submitAsync(() -> reply, TaskOptions.defaults());
        db.submitAsync(() -> reply, TaskOptions.defaults());
        db.submit(() -> "too late", TaskOptions.defaults().withTimeout(ofMillis(5)));
        kit.advance(ofMillis(5));

        assertThat(line()).startsWith("overloaded;");
        reply.complete("done");
    }

    @Test
    void aTaskThatIsTooLargeNeedsNoSlots() {
        db.reconfigure(domain -> domain.maxRetainedBytes(1));
        db.submit(() -> "too large", TaskOptions.defaults().withRetainedBytes(2));

        assertThat(line()).startsWith("overloaded; slots: 0 of 2 in use, 0 queued, 0 needed;");
    }

    @Test
    void aBurstThatIsTurnedAwayNeedsMoreThanItsAverage() {
        var reply = new CompletableFuture<String>();
        for (int call = 0; call < 10; call++) {
            db.submitAsync(() -> reply, TaskOptions.defaults());
        }
        kit.advance(ofMillis(100));
        reply.complete("done");
        kit.advance(Duration.ZERO);

        assertThat(line())
                .startsWith("overloaded; slots: 0 of 2 in use, 0 queued, 1 needed on average and more for bursts;");
    }

    @Test
    void aLongNameIsCutBetweenCharacters() {
        var reply = new CompletableFuture<String>();
        db.submitAsync(() -> reply, TaskOptions.defaults().withKey("k".repeat(99) + "\uD83D\uDE00"));

        var report = context.getBean(BlockingTasksEndpoint.class).report();
        assertThat(report.domains().get("db").busiestKeys().get(0).key()).isEqualTo("k".repeat(99) + "...");
        reply.complete("done");
    }

    @Test
    void aNestedCallNeedsNoSlotOfItsOwn() throws Exception {
        for (int call = 0; call < 20; call++) {
            db.callInline(() -> db.callInline(taking(ofMillis(99))));
        }

        assertThat(line()).contains(" 1 needed", " 10 succeeded");
    }

    private String line() {
        return context.getBean(BlockingTasksEndpoint.class).report().summary().get("db");
    }

    private Callable<String> taking(Duration time) {
        return () -> {
            kit.advance(time);
            return "answer";
        };
    }

    private void assertTimesOut(Domain domain, Callable<String> code) {
        assertThatThrownBy(() -> domain.callInline(code)).isInstanceOf(TaskTimeoutException.class);
        kit.advance(Duration.ZERO);
    }
}
