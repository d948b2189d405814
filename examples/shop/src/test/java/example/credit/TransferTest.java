package example.credit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.awaitility.Awaitility.await;

import io.shenyu.executor.TaskOptions;
import io.shenyu.executor.TaskTimeoutException;
import jakarta.persistence.EntityManager;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.hibernate.Session;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.transaction.UnexpectedRollbackException;
import org.springframework.transaction.support.TransactionTemplate;

/** Aims a timeout at each step of a transfer. Whatever the method and its caller make of it, no money moves. */
class TransferTest {
    private static RunningCredit credit;
    private static Steps steps;
    private static EntityManager entities;
    private static JdbcTemplate jdbc;
    private static TransactionTemplate transactions;

    /** JPA's changes stay in the session, where no JDBC guard sees them, unless they are flushed. */
    enum Access {
        JDBC,
        JPA,
        JPA_FLUSHED
    }

    enum Stall {
        /** Ends with an unchecked exception. */
        QUERY,
        /** Ends with a checked exception, on which Spring commits. */
        SLEEP,
        /** The method returns as if all were well. */
        SWALLOWED
    }

    enum Caller {
        NO_TRANSACTION,
        TRANSACTION,
        TRANSACTION_THAT_THE_METHOD_JOINS,
        /** In a request, which then commits something else. */
        OPEN_IN_VIEW,
        TRANSACTION_IN_VIEW
    }

    @BeforeAll
    static void start() {
        credit = new RunningCredit(true, "--logging.level.root=off");
        steps = credit.bean(Steps.class);
        entities = credit.bean(EntityManager.class);
        jdbc = credit.bean(JdbcTemplate.class);
        transactions = credit.bean(TransactionTemplate.class);
    }

    @AfterAll
    static void stop() {
        credit.close();
    }

    @AfterEach
    void nothingIsLeftBehind() {
        assertThat(credit.borrowedConnections()).as("borrowed connections").isZero();
        assertThat(Thread.interrupted()).as("interrupted").isFalse();
    }

    static Stream<Arguments> cases() {
        return Stream.of(Access.values())
                .flatMap(access -> Stream.of(Caller.values()).map(caller -> Arguments.of(access, caller)));
    }

    @ParameterizedTest
    @MethodSource("cases")
    void theSumNeverChanges(Access access, Caller caller) {
        for (Stall stall : Stall.values()) {
            for (int step = 0; step <= 2; step++) {
                var reached = new AtomicBoolean();
                int stalled = step;
                // On a slow machine the deadline may come before the step.
                await().pollInSameThread().pollDelay(Duration.ZERO).until(() -> {
                    List<Long> before = balances();
                    call(caller, access, () -> transfer(access, stalled, stall, reached));
                    assertThat(balances())
                            .as("%s after step %d", stall, stalled)
                            .isEqualTo(before);
                    return reached.get();
                });
            }
        }
    }

    @ParameterizedTest
    @EnumSource
    void aTransferInTimeMovesTheMoney(Access access) {
        List<Long> before = balances();
        await().pollInSameThread()
                .ignoreExceptions()
                .until(() -> transactions.execute(outer ->
                        catchThrowable(() -> steps.plain(() -> transfer(access, -1, null, null))) == null));

        assertThat(balances()).containsExactly(before.get(0) - 1, before.get(1) + 1);
    }

    @Test
    void anIndependentMethodSparesItsCallersTransaction() {
        transactions.executeWithoutResult(outer -> {
            entities.persist(new Entry("spared"));
            assertTimesOut(() -> steps.independent(() -> transfer(Access.JPA, 1, Stall.SLEEP, new AtomicBoolean())));
        });

        assertThat(RunningCredit.tables()).contains("north.entry[spared, north, system]");
    }

    @Test
    void aCallThatNoAnnotationMakesIsCoveredToo() {
        List<Long> before = balances();
        var options = TaskOptions.defaults().withTimeout(Duration.ofMillis(300));

        assertThatThrownBy(() -> transactions.executeWithoutResult(outer -> assertTimesOut(() -> credit.domain("db")
                        .callInline(() -> transfer(Access.JPA, 1, Stall.SLEEP, new AtomicBoolean()), options))))
                .isInstanceOf(UnexpectedRollbackException.class);

        assertThat(balances()).isEqualTo(before);
    }

    @Test
    void aMovedMethodRefusesToLoseAFilterButNotHibernatesOwnForTheTenant() {
        credit.inView(() -> {
            assertThat(credit.bean(Accounts.class).ownersLater().join()).contains("di");
            entities.unwrap(Session.class).enableFilter("solvent");
            assertThatThrownBy(credit.bean(Accounts.class)::ownersLater)
                    .hasMessageContainingAll("Accounts.ownersLater", "the Hibernate filter 'solvent'");
        });
    }

    private static void call(Caller caller, Access access, Callable<Void> transfer) {
        switch (caller) {
            case NO_TRANSACTION -> assertTimesOut(() -> steps.transactional(transfer));
            case TRANSACTION -> catchInTransaction(() -> steps.plain(transfer));
            case TRANSACTION_THAT_THE_METHOD_JOINS -> catchInTransaction(() -> steps.transactional(transfer));
            case OPEN_IN_VIEW ->
                credit.inView(() -> {
                    // Only unflushed changes are atomic without a transaction.
                    assertTimesOut(() -> access == Access.JPA ? steps.plain(transfer) : steps.transactional(transfer));
                    // It is refused if the session lost a change.
                    var unused = catchThrowable(() -> transactions.executeWithoutResult(later -> {}));
                });
            case TRANSACTION_IN_VIEW ->
                credit.inView(() -> {
                    catchInTransaction(() -> steps.plain(transfer));
                    transactions.executeWithoutResult(later -> {});
                });
        }
    }

    private static void catchInTransaction(Callable<?> call) {
        assertThatThrownBy(() -> transactions.executeWithoutResult(outer -> assertTimesOut(call)))
                .isInstanceOf(UnexpectedRollbackException.class);
    }

    private static void assertTimesOut(Callable<?> call) {
        assertThatThrownBy(call::call).isInstanceOf(TaskTimeoutException.class);
    }

    private static Void transfer(Access access, int stalledAfter, Stall stall, AtomicBoolean reached)
            throws InterruptedException {
        for (int step = 0; step <= 2; step++) {
            if (step > 0) {
                add(access, step == 1 ? "ada" : "bob", step == 1 ? -1 : 1);
            }
            if (step == stalledAfter) {
                reached.set(true);
                stall(stall);
                break;
            }
        }
        return null;
    }

    private static void add(Access access, String owner, long amount) {
        if (access == Access.JDBC) {
            jdbc.update("UPDATE account SET balance = balance + ? WHERE owner = ?", amount, owner);
        } else {
            entities.find(Account.class, owner).balance += amount;
        }
        if (access == Access.JPA_FLUSHED) {
            entities.flush();
        }
    }

    private static void stall(Stall stall) throws InterruptedException {
        switch (stall) {
            case QUERY -> jdbc.queryForList(RunningCredit.SLEEP, 20);
            case SLEEP -> new CountDownLatch(1).await();
            case SWALLOWED -> assertThatThrownBy(new CountDownLatch(1)::await).isInstanceOf(InterruptedException.class);
        }
    }

    private static List<Long> balances() {
        return jdbc.queryForList(
                "SELECT balance FROM account WHERE owner IN ('ada', 'bob') ORDER BY owner", Long.class);
    }
}
