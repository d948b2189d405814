package io.shenyu.executor.jdbc;

import static io.shenyu.executor.jdbc.Sql.execute;
import static io.shenyu.executor.jdbc.Sql.query;
import static io.shenyu.executor.reactor.Fixtures.PATIENCE;
import static io.shenyu.executor.reactor.Fixtures.awaitThat;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import docs.JdbcExamples;
import io.shenyu.executor.Registration;
import io.shenyu.executor.TaskContext;
import io.shenyu.executor.TaskTimeoutException;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.postgresql.jdbc.PgConnection;

/** If a task is cut short and {@code committed()} is false, it stored nothing. */
class CommitTest extends OnEachServer {

    /** The ways to begin and commit an explicit transaction. */
    private enum Way {
        COMMIT,
        AUTO_COMMIT_ON,
        SQL,
        PREPARED_SQL,
        BATCHED_SQL,
        SQL_BEGUN_BY_SQL;

        void begin(Connection connection) throws SQLException {
            if (this == SQL_BEGUN_BY_SQL) {
                execute(connection, "START TRANSACTION");
            } else {
                connection.setAutoCommit(false);
            }
        }

        void commit(Connection connection) throws SQLException {
            switch (this) {
                case COMMIT -> connection.commit();
                case AUTO_COMMIT_ON -> connection.setAutoCommit(true);
                case SQL, SQL_BEGUN_BY_SQL -> execute(connection, "/* done */ commit");
                case PREPARED_SQL -> connection.prepareStatement("COMMIT").execute();
                case BATCHED_SQL -> {
                    Statement batch = connection.createStatement();
                    batch.addBatch("COMMIT");
                    batch.executeBatch();
                }
            }
        }
    }

    @Test
    void everyWayToCommitIsRefusedAfterTheCancellationAndRollsBack() throws Exception {
        DataSource source = guardedPool(1);

        for (Way way : Way.values()) {
            Started<Void> task = cancelledWithin(getCancelled -> {
                try (Connection connection = source.getConnection()) {
                    way.begin(connection);
                    insert(connection, 1);
                    getCancelled.run();
                    assertThatThrownBy(() -> way.commit(connection)).hasMessageContaining("rolled back instead");
                    connection.setAutoCommit(true); // as Spring does, without a rollback
                    return null;
                }
            });

            assertThat(task.ownFailure()).as("%s", way).isNull();
            assertThat(committed(task)).as("%s", way).isFalse();
            execute(source, "COMMIT"); // the next borrower
            assertThat(entries()).as("%s", way).isEmpty();
        }
    }

    @Test
    void everyWayToCommitIsReportedToACallerWhoCancelsAfterwards() throws Exception {
        DataSource source = guardedPool(1);

        for (Way way : Way.values()) {
            Started<Void> task = cancelledWithin(getCancelled -> {
                try (Connection connection = source.getConnection()) {
                    way.begin(connection);
                    insert(connection, 1);
                    way.commit(connection);
                    getCancelled.run();
                    return null;
                }
            });

            assertThat(committed(task)).as("%s", way).isTrue();
            assertThat(entries()).as("%s", way).containsExactly(1L);
            execute(source, "DELETE FROM entry");
        }
    }

    @Test
    void readsAndRollbacksDoNotCountAsCommits() throws Exception {
        DataSource source = guardedPool(1);

        Started<Void> task = cancelledWithin(getCancelled -> {
            try (Connection connection = source.getConnection()) {
                query(connection, "SELECT id FROM entry");

                connection.setAutoCommit(false);
                insert(connection, 2);
                connection.rollback();
                connection.setAutoCommit(true);

                connection.setReadOnly(true);
                connection.setAutoCommit(false);
                query(connection, "SELECT id FROM entry");
                connection.commit();
                connection.setAutoCommit(true);

                getCancelled.run();
                return null;
            }
        });

        assertThat(task.ownFailure()).isNull();
        assertThat(committed(task)).isFalse();
        assertThat(entries()).isEmpty();
    }

    @Test
    void anAutoCommitWriteCountsAndDelaysNoCancel() throws Exception {
        DataSource source = guardedPool(1);
        Started<Void> task = start(() -> {
            execute(source, "INSERT INTO entry VALUES (1)");
            return execute(source, server.sleep(60));
        });
        awaitThat(() -> running("sleep") == 1);

        task.cancelAndAwaitEnd();

        assertThat(committed(task)).isTrue();
        assertThat(entries()).containsExactly(1L);
    }

    @Test
    void aCommitDelaysNoLaterCancel() throws Exception {
        DataSource source = guardedPool(1);
        Started<Void> task = start(() -> {
            transactional(source, 1, connection -> {});
            return execute(source, server.sleep(60));
        });
        awaitThat(() -> running("sleep") == 1);

        task.cancelAndAwaitEnd();

        assertThat(wasStoppedByServer(task)).isTrue();
    }

    @Test
    void aCommitWithTimeToSpareLeavesTheDeadlineAlone() throws Exception {
        DataSource source = guardedPool(1);

        Duration left = inTask(() -> {
            transactional(source, 1, connection -> {});
            return TaskContext.current().remaining();
        });

        assertThat(left).isBetween(FAR.minus(PATIENCE), FAR);
    }

    @Test
    void aStatementForWhichTheServerCommitsCounts() throws Exception {
        DataSource source = guardedPool(1);

        Started<Void> task = cancelledWithin(getCancelled -> transactional(source, 1, connection -> {
            execute(connection, product == Product.POSTGRES ? "LOCK TABLE entry" : "LOCK TABLES entry WRITE");
            getCancelled.run();
        }));

        assertThat(committed(task)).isEqualTo(product == Product.MARIADB);
        assertThat(entries()).hasSize(committed(task) ? 1 : 0);
    }

    @Test
    void deferringTheInterruptAllowsNoAutoCommitWrite() throws Exception {
        DataSource source = guardedPool(1);

        Started<Void> task = cancelledWithin(getCancelled -> {
            try (Connection connection = source.getConnection();
                    Registration deferral = TaskContext.current().deferInterrupt()) {
                getCancelled.run();
                return execute(connection, "INSERT INTO entry VALUES (1)");
            }
        });

        assertThat(task.ownFailure()).hasFieldOrPropertyWithValue("SQLState", "57014");
        assertThat(entries()).isEmpty();
    }

    @Test
    void anUpdateThatTheDriverAllowsOnAReadOnlyConnectionCountsAsACommit() throws Exception {
        DataSource source = GuardedDataSource.of(pool(1, server.url() + "&readOnlyMode=ignore"));

        Started<Void> task = cancelledWithin(getCancelled -> {
            try (Connection connection = source.getConnection()) {
                connection.setReadOnly(true);
                connection.setAutoCommit(false);
                connection.createStatement().execute("INSERT INTO entry VALUES (1)");
                connection.commit();
                getCancelled.run();
                return null;
            }
        });

        assertThat(entries()).containsExactly(1L);
        assertThat(committed(task)).isTrue();
    }

    @Test
    void rollingBackStillWorksAfterTheCancellation() throws Exception {
        DataSource source = guardedPool(1);
        List<Long> sessions = sessions();

        Started<Void> task = cancelledWithin(getCancelled -> {
            try (Connection connection = source.getConnection()) {
                connection.setAutoCommit(false);
                insert(connection, 1);
                var savepoint = connection.setSavepoint();
                getCancelled.run();
                connection.rollback(savepoint);
                execute(connection, "ROLLBACK");
                connection.setAutoCommit(true);
                return null;
            }
        });

        assertThat(task.ownFailure()).isNull();
        assertThat(entries()).isEmpty();
        assertSessionsAre(sessions);
    }

    @Test
    void closingLeavesNoTransactionForTheNextBorrowerToCommit() throws Exception {
        DataSource source = guardedPool(1);

        cancelledWithin(getCancelled -> {
            try (Connection connection = source.getConnection()) {
                execute(connection, "BEGIN"); // which the pool does not notice
                insert(connection, 1);
                getCancelled.run();
                return null;
            }
        });

        execute(source, "COMMIT");
        assertThat(entries()).isEmpty();
    }

    @Test
    void aTransactionThatBeganInAScriptIsNotLeftForTheNextBorrowerToCommit() throws Exception {
        DataSource source = GuardedDataSource.of(pool(1, server.url() + "&allowMultiQueries=true"));

        cancelledWithin(getCancelled -> {
            try (Connection connection = source.getConnection()) {
                execute(connection, "BEGIN; INSERT INTO entry VALUES (1)");
                getCancelled.run();
                return execute(connection, "COMMIT");
            }
        });

        execute(source, "COMMIT");
        assertThat(entries()).isEmpty();
    }

    @Test
    void workThroughAnObjectThatWasUnwrappedBeforeTheTransactionIsNotCommitted() throws Exception {
        DataSource source = guardedPool(1);
        Class<? extends Connection> driverType =
                product == Product.POSTGRES ? PgConnection.class : org.mariadb.jdbc.Connection.class;

        cancelledWithin(getCancelled -> {
            try (Connection connection = source.getConnection()) {
                Connection driver = connection.unwrap(driverType);
                connection.setAutoCommit(false);
                insert(driver, 1);
                getCancelled.run();
                connection.setAutoCommit(true);
                return null;
            }
        });

        assertThat(entries()).isEmpty();
    }

    @Test
    void theManualsTransferCommitsOrRollsBackWhole() throws Exception {
        DataSource source = JdbcExamples.guard(pool(1, server.url()));
        inTask(() -> JdbcExamples.transfer(source, 1, 2, 30));
        Connection rival = lockAccount(2);
        List<Long> sessions = sessions();
        Started<Void> second = start(() -> JdbcExamples.transfer(source, 1, 2, 30));
        awaitThat(() -> running("balance") == 1);

        second.cancelAndAwaitEnd();

        rival.rollback();
        assertThat(committed(second)).isFalse();
        assertThat(balances()).containsExactly(70L, 130L);
        assertSessionsAre(sessions);
    }

    @Test
    void aCommitAndTheNotificationAfterItHappenBothOrNeither() throws Exception {
        DataSource source = guardedPool(2);
        Set<Long> notified = ConcurrentHashMap.newKeySet();
        Duration timeout = Duration.ofSeconds(1);

        Started<Void> deadlineInQuery = start(
                () -> {
                    transactional(source, 1, connection -> execute(connection, server.sleep(60)));
                    notified.add(1L);
                    return null;
                },
                timeout);
        Started<Void> deadlineInNotification = start(
                () -> {
                    Duration untilDeadline = TaskContext.current().remaining();
                    long end = System.nanoTime() + untilDeadline.toNanos();
                    transactional(source, 2, connection -> awaitTimeLeft(MILLISECONDS.toNanos(500)));
                    NANOSECONDS.sleep(end - System.nanoTime() + 1); // a slow backend
                    notified.add(2L);
                    return null;
                },
                timeout);

        assertThat(deadlineInQuery.failure()).isInstanceOf(TaskTimeoutException.class);
        assertThat(committed(deadlineInQuery)).isFalse();
        assertThat(deadlineInNotification.failure()).isNull();
        assertThat(entries()).containsExactly(2L);
        assertThat(notified).containsExactly(2L);
    }

    /** The caller inserts, so that no deadline costs a connection by falling before the commit. */
    @Test
    void deadlinesAimedAtTheCommitHideNone() throws Exception {
        DataSource source = guardedPool(10);
        var random = new Random(20270102);
        List<Started<Void>> tasks = new ArrayList<>();

        int refused = 0;
        int succeeded = 0;
        while (refused + succeeded < 400 || refused == 0 || succeeded == 0) {
            // A crowded machine oversleeps, and needs more time before any commit comes first.
            int slack = succeeded == 0 ? 1 + tasks.size() / 100 : 1;
            List<Connection> connections = new ArrayList<>();
            for (int i = 0; i < 10; i++) {
                Connection connection = source.getConnection();
                connections.add(connection);
                connection.setAutoCommit(false);
                insert(connection, tasks.size());
                long lead = (long) slack * random.nextInt(-200_000, 600_000);
                Callable<Void> code = () -> {
                    awaitTimeLeft(lead);
                    connection.commit();
                    return null;
                };
                tasks.add(start(code, Duration.ofMillis(20).multipliedBy(slack)));
            }
            for (Started<Void> task : tasks.subList(tasks.size() - 10, tasks.size())) {
                succeeded += task.failure() == null ? 1 : 0;
                refused += String.valueOf(task.ownFailure()).contains("rolled back instead") ? 1 : 0;
            }
            for (Connection connection : connections) {
                connection.close();
            }
        }

        Set<Long> entries = new HashSet<>(entries());
        for (int id = 0; id < tasks.size(); id++) {
            Throwable failure = tasks.get(id).failure();
            if (failure == null || !committed(tasks.get(id))) {
                assertThat(entries.contains((long) id))
                        .as("entry after %s", failure)
                        .isEqualTo(failure == null);
            }
        }
        assertWhole(source, 10);
    }

    /** Makes the calls of Spring's transaction manager, which does not roll back after a failed commit. */
    private static Void transactional(DataSource source, int entry, Step beforeCommit) throws SQLException {
        try (Connection connection = source.getConnection()) {
            connection.setAutoCommit(false);
            try {
                try {
                    insert(connection, entry);
                    beforeCommit.run(connection);
                } catch (SQLException failure) {
                    connection.rollback();
                    throw failure;
                }
                connection.commit();
                return null;
            } finally {
                connection.setAutoCommit(true);
            }
        }
    }

    private static void insert(Connection connection, int id) throws SQLException {
        execute(connection, "INSERT INTO entry VALUES (" + id + ")");
    }

    private interface Step {
        void run(Connection connection) throws SQLException;
    }
}
