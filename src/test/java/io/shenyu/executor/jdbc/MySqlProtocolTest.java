package io.shenyu.executor.jdbc;

import static io.shenyu.executor.jdbc.Sql.countRows;
import static io.shenyu.executor.jdbc.Sql.execute;
import static io.shenyu.executor.reactor.Fixtures.awaitThat;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.shenyu.executor.ExecutionMode;
import io.shenyu.executor.TaskCancelledException;
import io.shenyu.executor.TaskContext;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.sql.Statement;
import java.util.concurrent.CompletableFuture;
import javax.sql.DataSource;
import org.assertj.core.api.ThrowingConsumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;

/** MariaDB's and MySQL's drivers, also with several hosts. Each host is the same server. */
@ParameterizedClass
@ValueSource(
        strings = {
            "mariadb://HOST",
            "mariadb:sequential://HOST,HOST",
            "mysql://HOST",
            "mysql://HOST,HOST",
            "mysql:loadbalance://HOST,HOST",
            "mysql:replication://HOST,HOST"
        })
class MySqlProtocolTest extends OnServer {
    @Parameter
    String hosts;

    @Override
    Product product() {
        return Product.MARIADB;
    }

    @Override
    ExecutionMode mode() {
        return ExecutionMode.PLATFORM;
    }

    @Test
    void anUpdateIsStopped() throws SQLException {
        DataSource source = source();
        Connection rival = lockAccount(1);
        Started<Void> task = start(() -> execute(source, "UPDATE account SET balance = 0 WHERE id = 1"));
        awaitThat(() -> running("balance") == 1);

        task.cancelAndAwaitEnd();

        assertThat(wasStoppedByServer(task)).isTrue();
        rival.rollback();
        assertWhole(source, 1);
        assertThat(balances()).containsExactly(100L, 100L);
    }

    @Test
    void aCommitByAutoCommitFailsAfterTheRollbackForALateSetting() throws SQLException {
        assertCommitByAutoCommitFails(connection -> {
            TaskContext.current().cancel();
            execute(connection, "SET @tenant = 0");
        });
    }

    @Test
    void aCommitByAutoCommitFailsAfterAFailureWasRolledBackToASavepoint() throws SQLException {
        assertCommitByAutoCommitFails(connection -> {
            Savepoint savepoint = connection.setSavepoint();
            TaskContext.current().cancel();
            assertThatThrownBy(() -> execute(connection, "INSERT INTO entry VALUES (2)"))
                    .isInstanceOf(SQLException.class);
            connection.rollback(savepoint);
        });
    }

    /** MariaDB's driver 3.3 accepts a rollback to a savepoint that the server has dropped. */
    @Test
    void noSavepointSurvivesTheRollbackForALateSetting() throws SQLException {
        try (Connection connection = source().getConnection()) {
            connection.setAutoCommit(false);
            execute(connection, "INSERT INTO entry VALUES (1)");
            Savepoint savepoint = connection.setSavepoint();
            assertThatThrownBy(() -> db.callInline(() -> {
                        TaskContext.current().cancel();
                        return execute(connection, "SET @tenant = 0");
                    }))
                    .isInstanceOf(TaskCancelledException.class);

            assertThatThrownBy(() -> {
                        connection.rollback(savepoint);
                        connection.commit();
                    })
                    .isInstanceOf(SQLException.class);
        }
    }

    private void assertCommitByAutoCommitFails(ThrowingConsumer<Connection> afterAnInsert) throws SQLException {
        DataSource source = source();
        var commit = new CompletableFuture<Throwable>();
        assertThatThrownBy(() -> db.callInline(() -> {
                    try (Connection connection = source.getConnection()) {
                        connection.setAutoCommit(false);
                        execute(connection, "INSERT INTO entry VALUES (1)");
                        afterAnInsert.accept(connection);
                        return commit.complete(catchThrowable(() -> connection.setAutoCommit(true)));
                    }
                }))
                .isInstanceOf(TaskCancelledException.class);

        assertThat(commit.getNow(null)).hasMessageContaining("rolled back instead of committed");
        assertThat(entries()).isEmpty();
        assertWhole(source, 1);
    }

    @Test
    void streamingRowsAreStopped() throws SQLException {
        DataSource source = source();
        Started<Integer> task = start(() -> {
            try (Connection connection = source.getConnection();
                    Statement statement = connection.createStatement()) {
                statement.setFetchSize(hosts.startsWith("mysql") ? Integer.MIN_VALUE : 10);
                return countRows(statement.executeQuery(server.rowsThenStall()));
            }
        });
        awaitStalledFetch();

        task.cancelAndAwaitEnd();

        awaitThat(() -> running("sleep") == 0);
        assertWhole(source, 1);
    }

    @Test
    void aBatchGetsNoFurtherThanTheServerHadBegun() throws SQLException {
        DataSource source = source();
        Connection rival = lockAccount(1);
        Started<int[]> task = start(() -> {
            try (Connection connection = source.getConnection();
                    Statement batch = connection.createStatement()) {
                for (int i = 1; i <= 40; i++) {
                    batch.addBatch("UPDATE account SET balance = balance + 1 WHERE id = " + (i == 4 ? 1 : 2));
                }
                return batch.executeBatch();
            }
        });
        awaitThat(() -> running("balance + 1 WHERE id = 1") == 1);

        task.cancelAndAwaitEnd();

        awaitThat(() -> running("balance") == 0);
        rival.rollback();
        assertWhole(source, 1);
        assertThat(balances()).containsExactly(100L, 103L);
        assertThat(committed(task)).isTrue();
    }

    private DataSource source() throws SQLException {
        String host = "127.0.0.1:" + server.port;
        String url = server.url().replace("mariadb://" + host, hosts.replace("HOST", host));
        return GuardedDataSource.of(pool(1, hosts.startsWith("mysql") ? url + "&sslMode=DISABLED" : url));
    }
}
