package io.shenyu.executor.jdbc;

import static io.shenyu.executor.jdbc.Sql.countRows;
import static io.shenyu.executor.jdbc.Sql.execute;
import static io.shenyu.executor.jdbc.Sql.query;
import static io.shenyu.executor.jdbc.Sql.stream;
import static io.shenyu.executor.reactor.Fixtures.PATIENCE;
import static io.shenyu.executor.reactor.Fixtures.awaitThat;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.zaxxer.hikari.HikariDataSource;
import io.shenyu.executor.Registration;
import io.shenyu.executor.TaskContext;
import io.shenyu.executor.TaskTimeoutException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CountDownLatch;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;

/** What a cancellation does to statements, as the server sees it. */
class StoppingTest extends OnEachServer {
    private static final String WITHDRAWAL = "UPDATE account SET balance = balance - 1 WHERE id = 1";

    @Test
    void timeoutsOnALockedRowLeaveNoUpdateBehind() throws SQLException {
        DataSource source = guardedPool(10);
        Connection rival = lockAccount(1);

        int stoppedByServer = 0;
        while (stoppedByServer < 30) {
            for (Started<Void> task : tenWithdrawals(source)) {
                assertThat(task.failure()).isInstanceOf(TaskTimeoutException.class);
                stoppedByServer += wasStoppedByServer(task) ? 1 : 0;
            }
        }

        assertThat(running("balance")).isZero();
        assertWhole(source, 10);
        rival.rollback();
        assertThat(balances()).containsExactly(100L, 100L);
    }

    @Test
    void withoutTheGuardTimeoutsKeepTheirSlotsAndAddNoConnection() throws SQLException {
        DataSource unguarded = pool(10, server.url());
        Connection rival = lockAccount(1);
        List<Long> sessions = sessions();
        List<Started<Void>> blocked = Stream.generate(() -> start(() -> execute(unguarded, WITHDRAWAL)))
                .limit(10)
                .toList();
        awaitThat(() -> running("balance") == 10);

        blocked.forEach(task -> task.handle().cancel());
        for (int wave = 0; wave < 4; wave++) {
            for (Started<Void> task : tenWithdrawals(unguarded)) {
                assertThat(task.handle().completion()).failsWithin(PATIENCE);
            }
        }

        assertThat(db.stats().active()).isEqualTo(10);
        assertThat(running("balance")).isEqualTo(10);
        rival.rollback();
        blocked.forEach(Started::awaitEnd);
        assertThat(balances()).containsExactly(90L, 100L);
        assertSessionsAre(sessions);
    }

    @Test
    void aStalledFetchIsStopped() throws SQLException {
        DataSource source = guardedPool(1);
        List<Long> sessions = sessions();
        Started<Integer> task = start(() -> {
            try (Connection connection = source.getConnection();
                    ResultSet rows = stream(connection, server.rowsThenStall())) {
                return countRows(rows);
            }
        });
        awaitStalledFetch();

        task.cancelAndAwaitEnd();

        assertThat(task.ownFailure()).isInstanceOf(SQLException.class);
        assertThat(running("sleep")).isZero();
        assertSessionsAre(sessions);
    }

    @Test
    void aResultThatIsAbandonedBetweenRowsGivesNoMoreAndIsNotReadToItsEnd() throws Exception {
        DataSource source = guardedPool(1);
        List<Long> sessions = sessions();

        Started<Integer> task = cancelledWithin(getCancelled -> {
            try (Connection connection = source.getConnection();
                    ResultSet rows = stream(connection, server.rowsThenStall())) {
                rows.next();
                getCancelled.run();
                assertThatThrownBy(new CountDownLatch(1)::await) // the interrupt follows the hooks
                        .isInstanceOf(InterruptedException.class);
                return countRows(rows);
            }
        });

        assertThat(task.ownFailure()).hasMessageContaining("The task was cancelled");
        assertThat(running("sleep")).isZero();
        assertSessionsAre(sessions);
    }

    @Test
    void aCancelledTaskStartsNothingAndLosesAConnectionThatMayNeedCleaning() throws Exception {
        DataSource source = guardedPool(1);
        List<Long> sessions = sessions();

        Started<Void> task = cancelledWithin(getCancelled -> {
            try (Connection connection = source.getConnection();
                    PreparedStatement update = connection.prepareStatement(WITHDRAWAL)) {
                execute(connection, "INSERT INTO entry VALUES (1)"); // it could be a temporary table
                update.addBatch();
                getCancelled.run();
                assertRefused(update::execute);
                assertRefused(update::executeUpdate);
                assertRefused(update::executeLargeUpdate);
                assertRefused(update::executeBatch);
                assertRefused(update::executeLargeBatch);
                assertRefused(() -> query(connection, server.sleep(60)));
                assertRefused(() -> connection.getMetaData().getTables(null, null, "%", null));
                assertRefused(source::getConnection);
                return null;
            }
        });

        assertThat(task.ownFailure()).isNull();
        assertThat(balances()).containsExactly(100L, 100L);
        assertWhole(source, 1);
        awaitThat(() -> !sessions().containsAll(sessions));
    }

    @Test
    void aRefusalCostsNoConnectionIfARollbackUndoesAllThatRan() throws Exception {
        DataSource source = guardedPool(1);
        List<Long> sessions = sessions();

        Started<Void> task = cancelledWithin(getCancelled -> {
            try (Connection connection = source.getConnection()) {
                connection.setAutoCommit(false);
                execute(connection, "UPDATE account SET balance = 0 WHERE id = 1");
                getCancelled.run();
                return execute(connection, "UPDATE account SET balance = 200 WHERE id = 2");
            }
        });

        assertThat(task.ownFailure()).hasMessageContaining("nothing more was asked");
        assertThat(query(source, "SELECT balance FROM account")).containsExactly(100L, 100L);
        assertSessionsAre(sessions);
    }

    @Test
    void butOneThatTheTaskLeavesOpenIsNeverLentAgain() throws Exception {
        DataSource source = guardedPool(1);
        List<Long> sessions = sessions();

        cancelledWithin(getCancelled -> {
            Connection kept = source.getConnection();
            getCancelled.run();
            return query(kept, "SELECT 1");
        });

        assertWhole(source, 1);
        awaitThat(() -> !sessions().containsAll(sessions));
    }

    @Test
    void aSettingForTheNextTransactionDoesNotOutliveItsRefusal() throws Exception {
        DataSource source = guardedPool(1);

        cancelledWithin(getCancelled -> {
            try (Connection connection = source.getConnection()) {
                execute(connection, "SET TRANSACTION READ ONLY");
                getCancelled.run();
                return query(connection, "SELECT balance FROM account");
            }
        });

        try (Connection next = source.getConnection()) {
            execute(next, "INSERT INTO entry VALUES (1)");
        }
        assertThat(entries()).containsExactly(1L);
    }

    @Test
    void aCancelledTaskCleansUpAndKeepsItsConnection() throws Exception {
        DataSource source = guardedPool(1);
        Database database = Database.valueOf(product.name());
        List<Long> sessions = sessions();

        Started<List<Long>> task = cancelledWithin(getCancelled -> {
            try (Connection connection = source.getConnection()) {
                execute(connection, database.setTenant(5));
                query(connection, database.tryLock());
                getCancelled.run();
                execute(connection, database.setTenant(0));
                try (Registration deferral = TaskContext.current().deferInterrupt()) {
                    return query(connection, database.unlock());
                }
            }
        });

        assertThat(task.ownOutcome()).isCompletedWithValue(List.of(1L));
        assertThat(query(source, database.tenant())).containsExactly(0L);
        assertSessionsAre(sessions);
    }

    @Test
    void aLateSettingThatPutsNothingBackReachesNoOtherBorrower() throws Exception {
        DataSource source = guardedPool(1);
        Database database = Database.valueOf(product.name());

        Started<Void> task = cancelledWithin(getCancelled -> {
            try (Connection connection = source.getConnection()) {
                execute(connection, database.setTenant(5));
                getCancelled.run();
                return execute(connection, database.setTenant(6));
            }
        });

        assertThat(task.ownFailure()).isNull();
        assertThat(query(source, database.tenant())).containsExactly(0L);
    }

    @Test
    void aCancelThatOvertakesItsStatementIsRepeated() throws Exception {
        FreezingProxy network = closeLater(new FreezingProxy(server.port));
        DataSource source = GuardedDataSource.of(pool(1, server.urlThrough(network.port())));
        List<Long> sessions = sessions();
        Started<Void> task = start(() -> {
            try (Connection connection = source.getConnection()) {
                network.freezeOpenConnections();
                return execute(connection, server.sleep(60));
            }
        });
        awaitThat(network::isHoldingBack);

        task.handle().cancel();
        awaitThat(() -> network.endedConnections() > 0);
        network.thaw();

        assertThat(wasStoppedByServer(task)).isTrue();
        assertSessionsAre(sessions);
    }

    @Test
    void deadlinesAimedAtTheStartOfAStatementStopItAndHitNoOther() throws Exception {
        DataSource source = guardedPool(10);
        lockAccount(1); // MariaDB's SLEEP would not do: many kills of it at once stall for seconds
        var random = new Random(20270102);

        int refused = 0;
        int stopped = 0;
        while (refused + stopped < 120 || refused == 0 || stopped == 0) {
            List<Started<Void>> aimed = new ArrayList<>();
            List<Started<List<Long>>> bystanders = new ArrayList<>();
            for (int i = 0; i < 8; i++) {
                long lead = random.nextInt(-100_000, 400_000);
                aimed.add(start(() -> withdrawWithTimeLeft(source, lead), Duration.ofMillis(5 + i)));
            }
            for (Started<Void> task : aimed) {
                assertThat(task.failure()).isInstanceOf(TaskTimeoutException.class);
                bystanders.add(start(() -> query(source, server.sleep(0.002))));
                stopped += wasStoppedByServer(task) ? 1 : 0;
                refused += String.valueOf(task.ownFailure()).contains("nothing more was asked") ? 1 : 0;
            }
            assertThat(bystanders).allSatisfy(task -> assertThat(task.failure()).isNull());
        }

        assertThat(running("balance")).isZero();
        assertWhole(source, 10);
    }

    @Test
    void aWaitForAPooledConnectionIsInterrupted() throws SQLException {
        HikariDataSource pool = pool(1, server.url());
        closeLater(pool.getConnection());

        for (DataSource source : List.of(pool, GuardedDataSource.of(pool))) {
            Started<Connection> task = start(source::getConnection);
            awaitThat(() -> pool.getHikariPoolMXBean().getThreadsAwaitingConnection() == 1);

            task.cancelAndAwaitEnd();

            assertThat(task.ownFailure()).hasCauseInstanceOf(InterruptedException.class);
        }
    }

    @Test
    void theInterruptStillReachesWhatFollowsAQuery() throws Exception {
        DataSource source = guardedPool(1);

        Started<Void> task = cancelledWithin(getCancelled -> {
            try (Connection connection = source.getConnection()) {
                query(connection, "SELECT 1");
                getCancelled.run();
                new CountDownLatch(1).await();
                return null;
            }
        });

        assertThat(task.ownFailure()).isInstanceOf(InterruptedException.class);
    }

    @Test
    void anUnknownDriverIsStoppedThroughItsStatement() throws SQLException {
        DataSource source = GuardedDataSource.of(hidingTheDriver(DataSource.class, pool(1, server.url())));
        List<Long> sessions = sessions();
        Started<Void> task = start(() -> execute(source, server.sleep(60)));
        awaitThat(() -> running("sleep") == 1);

        task.cancelAndAwaitEnd();

        assertThat(wasStoppedByServer(task)).isTrue();
        assertSessionsAre(sessions);
    }

    @Test
    void theManualsLimitOnTheServerSurvivesARollback() throws SQLException {
        String limit = product == Product.POSTGRES
                ? "options=-c%20statement_timeout=100ms"
                : "sessionVariables=max_statement_time=0.1";
        HikariDataSource pool = closeLater(new HikariDataSource());
        pool.setJdbcUrl(server.url() + "&" + limit);
        pool.setMaximumPoolSize(1);
        pool.setAutoCommit(false);

        try (Connection connection = pool.getConnection()) {
            query(connection, "SELECT id FROM account");
            connection.rollback();

            assertThatThrownBy(() -> query(connection, server.sleep(60)))
                    .hasMessageMatching("(?s).*(statement timeout|max_statement_time).*");
        }
    }

    private List<Started<Void>> tenWithdrawals(DataSource source) {
        return Stream.generate(() -> start(() -> execute(source, WITHDRAWAL), Duration.ofMillis(50)))
                .limit(10)
                .toList();
    }

    private Void withdrawWithTimeLeft(DataSource source, long nanos) throws SQLException {
        try (Connection connection = source.getConnection();
                PreparedStatement update = connection.prepareStatement(WITHDRAWAL)) {
            awaitTimeLeft(nanos);
            update.execute();
            return null;
        }
    }

    private static void assertRefused(ThrowingCallable call) {
        assertThatThrownBy(call)
                .hasMessageStartingWith("The task was cancelled or has timed out")
                .hasFieldOrPropertyWithValue("SQLState", "57014");
    }

    private static <T> T hidingTheDriver(Class<T> type, Object target) {
        return type.cast(Proxy.newProxyInstance(
                type.getClassLoader(), new Class<?>[] {type}, (proxy, method, arguments) -> {
                    try {
                        return switch (method.getName()) {
                            case "isWrapperFor" -> false;
                            case "getConnection" -> hidingTheDriver(Connection.class, method.invoke(target, arguments));
                            default -> method.invoke(target, arguments);
                        };
                    } catch (InvocationTargetException e) {
                        throw e.getCause();
                    }
                }));
    }
}
