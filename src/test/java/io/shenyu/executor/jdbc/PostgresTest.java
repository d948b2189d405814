package io.shenyu.executor.jdbc;

import static io.shenyu.executor.jdbc.Sql.execute;
import static io.shenyu.executor.jdbc.Sql.query;
import static io.shenyu.executor.reactor.Fixtures.PATIENCE;
import static io.shenyu.executor.reactor.Fixtures.awaitThat;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.zaxxer.hikari.HikariDataSource;
import io.shenyu.executor.ExecutionMode;
import io.shenyu.executor.Registration;
import io.shenyu.executor.TaskCancelledException;
import io.shenyu.executor.TaskContext;
import io.shenyu.executor.TaskTimeoutException;
import java.io.StringReader;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.postgresql.PGConnection;

/** What only PostgreSQL can do, and what only happens to a pool. */
class PostgresTest extends OnServer {
    @RegisterExtension
    final Warnings warnings = new Warnings();

    @Override
    Product product() {
        return Product.POSTGRES;
    }

    @Override
    ExecutionMode mode() {
        return ExecutionMode.PLATFORM;
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aSettingWhoseCleanUpIsRolledBackAfterItsTaskReachesNoOtherBorrower(boolean byCommit) throws SQLException {
        DataSource source = guardedPool(1);
        try (Connection connection = source.getConnection()) {
            runUntilCancelled(() -> {
                execute(connection, Database.POSTGRES.setTenant(5));
                connection.setAutoCommit(false);
                TaskContext.current().cancel();
                return execute(connection, Database.POSTGRES.setTenant(0));
            });
            if (byCommit) {
                assertThatThrownBy(() -> query(connection, "SELECT 1 / 0")).isInstanceOf(SQLException.class);
                connection.commit();
            }
        }

        assertThat(query(source, Database.POSTGRES.tenant())).containsExactly(0L);
    }

    @Test
    void aSettingReachesNoOtherBorrowerThoughAnotherTaskUsedTheConnectionLast() throws SQLException {
        DataSource source = guardedPool(1);
        try (Connection connection = source.getConnection()) {
            runUntilCancelled(() -> {
                execute(connection, Database.POSTGRES.setTenant(5));
                db.callInline(() -> query(connection, "SELECT 1"));
                TaskContext.current().cancel();
                return null;
            });
        }

        assertThat(query(source, Database.POSTGRES.tenant())).containsExactly(0L);
    }

    @Test
    void aLateSetConfigIsNotTakenForTheCleanUpOfAnother() throws SQLException {
        DataSource source = guardedPool(1);
        runUntilCancelled(() -> {
            try (Connection connection = source.getConnection()) {
                execute(connection, "SELECT set_config('app.tenant', '5', false)");
                TaskContext.current().cancel();
                try (Registration deferral = TaskContext.current().deferInterrupt()) {
                    return execute(connection, "SELECT set_config('app.other', 'x', false)");
                }
            }
        });

        assertThat(query(source, Database.POSTGRES.tenant())).containsExactly(0L);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aCommitByAutoCommitFailsIfUnseenWritesAreRolledBack(boolean unwrapped) throws SQLException {
        DataSource source = guardedPool(1);
        var commit = new CompletableFuture<Throwable>();
        runUntilCancelled(() -> {
            try (Connection connection = source.getConnection()) {
                Connection writer = unwrapped ? (Connection) connection.unwrap(PGConnection.class) : connection;
                connection.setAutoCommit(false);
                query(writer, "SELECT lo_creat(-1)");
                TaskContext.current().cancel();
                return commit.complete(catchThrowable(() -> connection.setAutoCommit(true)));
            }
        });

        assertThat(commit.getNow(null)).isInstanceOf(SQLException.class);
    }

    private void runUntilCancelled(Callable<?> code) {
        assertThatThrownBy(() -> db.callInline(code)).isInstanceOf(TaskCancelledException.class);
    }

    @Test
    void aCursorThatIsReadByGetObjectIsStopped() throws SQLException {
        DataSource source = guardedPool(1);
        Started<Object> task = start(() -> {
            try (Connection connection = source.getConnection()) {
                connection.setAutoCommit(false);
                execute(connection, "DECLARE slow CURSOR FOR " + server.sleep(60));
                ResultSet rows = connection.createStatement().executeQuery("SELECT 'slow'::refcursor");
                rows.next();
                return rows.getObject(1);
            }
        });
        awaitStalledFetch();

        task.cancelAndAwaitEnd();

        assertThat(wasStoppedByServer(task)).isTrue();
    }

    @Test
    void aCallOnAnUnwrappedObjectIsStoppedAndCounts() throws SQLException {
        DataSource source = guardedPool(1);
        Started<Void> task = start(() -> {
            try (Connection connection = source.getConnection()) {
                PGConnection driver = connection.unwrap(PGConnection.class);
                driver.getCopyAPI().copyIn("COPY entry FROM STDIN", new StringReader("1\n"));
                return execute((Connection) driver, server.sleep(60));
            }
        });
        awaitStalledFetch();

        task.cancelAndAwaitEnd();

        assertThat(wasStoppedByServer(task)).isTrue();
        assertThat(committed(task)).isTrue();
        assertThat(entries()).containsExactly(1L);
        assertWhole(source, 1);
    }

    @Test
    void cleanUpEndsAfterTwoSeconds() throws Exception {
        DataSource source = guardedPool(1);

        Started<Void> task = cancelledWithin(getCancelled -> {
            try (Connection connection = source.getConnection();
                    Registration deferral = TaskContext.current().deferInterrupt()) {
                getCancelled.run();
                try {
                    return execute(connection, server.sleep(60));
                } finally {
                    execute(connection, "RESET ALL");
                }
            }
        });

        assertThat(task.ownFailure()).hasMessageContaining("nothing more was asked");
        awaitThat(() -> running("sleep") == 0);
        assertWhole(source, 1);
    }

    @Test
    void aCommitThatWaitsForAnAbsentStandbyIsAbortedAndNeverReportsSuccess() throws Exception {
        DataSource source = guardedPool(1);
        Connection admin = closeLater(DriverManager.getConnection(server.url()));
        closeLater(() -> setStandby(admin, ""));
        setStandby(admin, "absent");
        Connection probe = closeLater(DriverManager.getConnection(server.url()));
        // The checkpointer makes the setting count, so wait until it has gone round once.
        execute(probe, "CHECKPOINT");
        execute(probe, "CHECKPOINT");

        Started<Void> task = start(
                () -> {
                    try (Connection connection = source.getConnection()) {
                        connection.setAutoCommit(false);
                        execute(connection, "INSERT INTO entry VALUES (1)");
                        connection.commit();
                        return null;
                    }
                },
                Duration.ofSeconds(1));

        assertThat(task.failure()).isInstanceOf(TaskTimeoutException.class);
        assertThat(committed(task)).isTrue();
        assertThat(task.ownFailure()).hasFieldOrPropertyWithValue("SQLState", "08006");
        warnings.await("outcome is unknown. The connection was aborted");
        assertWhole(source, 1);
    }

    @Test
    void aCancelWaitsForACommitThatIsUnderWay() throws Exception {
        DataSource source = guardedPool(1);
        Connection rival = closeLater(DriverManager.getConnection(server.url()));
        execute(rival, "ALTER TABLE entry ADD FOREIGN KEY (id) REFERENCES account DEFERRABLE INITIALLY DEFERRED");
        Connection lock = lockAccount(1);
        Started<Void> task = start(() -> {
            try (Connection connection = source.getConnection()) {
                connection.setAutoCommit(false);
                execute(connection, "INSERT INTO entry VALUES (1)");
                connection.commit();
                return null;
            }
        });
        awaitThat(() -> running("COMMIT") == 1);

        task.handle().cancel();
        assertThat(task.handle().termination()).failsWithin(Duration.ofMillis(200));
        lock.rollback();

        assertThat(task.ownFailure()).isNull();
        assertThat(committed(task)).isTrue();
        assertThat(entries()).containsExactly(1L);
    }

    @ParameterizedTest
    @EnumSource
    void whoeverWaitsGetsThePlaceOfAConnectionThatItsTaskNeverClosed(Pool kind) throws Exception {
        DataSource source = GuardedDataSource.of(kind.open(server.url()));
        closeLater((AutoCloseable) source);
        var waiter = new CompletableFuture<Thread>();
        var holding = new CountDownLatch(1);
        Started<Void> task = start(() -> {
            Connection connection = source.getConnection();
            holding.countDown();
            try {
                return execute(connection, server.sleep(60));
            } finally {
                execute(connection, "SELECT pg_advisory_unlock_all()");
                connection.close();
            }
        });
        holding.await();
        Started<List<Long>> next = start(() -> {
            waiter.complete(Thread.currentThread());
            return query(source, "SELECT 1");
        });
        awaitThat(() -> waiter.join().getState() == Thread.State.TIMED_WAITING);

        task.cancelAndAwaitEnd();

        assertThat(next.ownOutcome()).succeedsWithin(PATIENCE.dividedBy(2));
    }

    @Test
    void everyPoolGetsItsPlaceBackAfterAnAbort() throws Exception {
        FreezingProxy network = closeLater(new FreezingProxy(server.port));
        List<DataSource> sources = new ArrayList<>();
        for (Pool kind : Pool.values()) {
            sources.add(GuardedDataSource.of(kind.open(server.urlThrough(network.port()))));
            closeLater((AutoCloseable) sources.get(sources.size() - 1));
        }
        var tasks = sources.stream()
                .map(source -> start(() -> execute(source, server.sleep(60))))
                .toList();
        awaitThat(() -> running("sleep") == tasks.size());
        network.freezeOpenConnections();

        tasks.forEach(task -> task.handle().cancel());

        tasks.forEach(Started::awaitEnd);
        warnings.await("The connection was aborted");
        for (DataSource source : sources) {
            assertWhole(source, 1);
        }
    }

    @Test
    void hikariValidatesNoFurtherConnectionAfterTheDeadline() throws Exception {
        FreezingProxy network = closeLater(new FreezingProxy(server.port));
        HikariDataSource pool = pool(4, server.urlThrough(network.port()));
        Thread.sleep(600); // HikariCP trusts a connection for half a second
        network.freezeOpenConnections();

        Started<Connection> task = start(GuardedDataSource.of(pool)::getConnection, Duration.ofMillis(500));

        assertThat(task.failure()).isInstanceOf(TaskTimeoutException.class);
        assertThat(pool.getHikariPoolMXBean().getIdleConnections()).isGreaterThanOrEqualTo(3);
        network.thaw();
    }

    private static void setStandby(Connection admin, String name) throws SQLException {
        execute(admin, "ALTER SYSTEM SET synchronous_standby_names = '" + name + "'");
        execute(admin, "SELECT pg_reload_conf()");
    }
}
