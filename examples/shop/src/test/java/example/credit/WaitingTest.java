package example.credit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.shenyu.executor.TaskOptions;
import jakarta.persistence.EntityManager;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.transaction.support.TransactionTemplate;

/** Callers that wait for a slot must not hold what the running tasks need. The domain has one slot, and the pool ten. */
class WaitingTest {
    private static final int POOL = 10;
    private static RunningCredit credit;
    private static Steps steps;
    private static JdbcTemplate jdbc;
    private static TransactionTemplate transactions;

    private final ExecutorService callers = Executors.newCachedThreadPool();
    private final CompletableFuture<Void> release = new CompletableFuture<>();

    @BeforeAll
    static void start() {
        credit = new RunningCredit(
                true,
                "--steps.timeout=30s",
                RunningCredit.PREFIX + "domains.db.max-concurrency=1",
                RunningCredit.PREFIX + "domains.db.max-pending-tasks=20");
        steps = credit.bean(Steps.class);
        jdbc = credit.bean(JdbcTemplate.class);
        transactions = credit.bean(TransactionTemplate.class);
    }

    @AfterAll
    static void stop() {
        credit.close();
    }

    @AfterEach
    void endCallers() throws InterruptedException {
        release.complete(null);
        callers.shutdown();
        assertThat(callers.awaitTermination(20, TimeUnit.SECONDS)).isTrue();
    }

    @ParameterizedTest(name = "with keys: {0}")
    @ValueSource(booleans = {false, true})
    void callersThatHoldThePoolPassATaskThatBeginsToWaitForIt(boolean keyed) throws Exception {
        Future<Integer> first = occupySlot(WaitingTest::query);
        List<Future<Integer>> holders = IntStream.range(0, POOL)
                .mapToObj(i -> inTransaction(() -> keyed
                        ? credit.domain("db")
                                .callInline(
                                        WaitingTest::query,
                                        TaskOptions.defaults().withKey(i % 2))
                        : steps.plain(WaitingTest::query)))
                .toList();
        awaitQueued(POOL);

        release.complete(null);

        assertThat(first.get(10, TimeUnit.SECONDS)).isOne();
        for (Future<Integer> holder : holders) {
            assertThat(holder.get(10, TimeUnit.SECONDS)).isOne();
        }
    }

    @Test
    void theyStayQueuedBehindATaskThatGetsItsConnectionsAtOnce() throws Exception {
        var queried = new CountDownLatch(1);
        var done = new CompletableFuture<Integer>();
        occupySlot(() -> {
            query();
            queried.countDown();
            return done.join();
        });
        // A new connection would take long enough to count as a wait.
        transactions.execute(outer -> resultOf(callers.submit(WaitingTest::query)::get));
        Future<Integer> holder = inTransaction(() -> steps.plain(WaitingTest::query));
        awaitQueued(1);

        release.complete(null);
        queried.await();

        try {
            await().during(Duration.ofMillis(200)).until(() -> !holder.isDone());
        } finally {
            done.complete(0);
        }
    }

    @Test
    void openInViewGivesItsConnectionBackOnlyBeforeAWait() throws Exception {
        EntityManager entities = credit.bean(EntityManager.class);
        credit.inView(() -> {
            entities.find(Account.class, "ada");
            assertThat(resultOf(() -> steps.plain(credit::borrowedConnections))).isOne();
        });

        occupySlot(() -> 0);
        Future<?> request = callers.submit(() -> credit.inView(() -> {
            Account ada = entities.find(Account.class, "ada");
            credit.bean(Accounts.class).addBonus(ada);
            transactions.executeWithoutResult(saving -> {});
        }));
        awaitQueued(1);
        await().until(() -> credit.borrowedConnections() == 0);

        release.complete(null);
        request.get();
        assertThat(RunningCredit.tables()).contains("north.account[ada, old, 1500, system]");
    }

    private Future<Integer> occupySlot(Callable<Integer> afterRelease) {
        Future<Integer> task = callers.submit(() -> steps.plain(() -> {
            release.get();
            return afterRelease.call();
        }));
        await().until(() -> credit.domain("db").stats().active() == 1);
        return task;
    }

    private Future<Integer> inTransaction(Callable<Integer> call) {
        return callers.submit(() -> transactions.execute(outer -> resultOf(call)));
    }

    private static void awaitQueued(int callers) {
        await().until(() -> credit.domain("db").stats().pending() == callers);
    }

    private static Integer resultOf(Callable<Integer> call) {
        try {
            return call.call();
        } catch (Exception e) {
            throw new IllegalStateException(e);
        }
    }

    private static Integer query() {
        return jdbc.queryForObject("SELECT 1", Integer.class);
    }
}
