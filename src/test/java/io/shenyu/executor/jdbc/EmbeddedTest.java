package io.shenyu.executor.jdbc;

import static io.shenyu.executor.jdbc.Sql.execute;
import static io.shenyu.executor.jdbc.Sql.query;
import static io.shenyu.executor.reactor.Fixtures.PATIENCE;
import static io.shenyu.executor.reactor.Fixtures.awaitThat;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.shenyu.executor.BlockingTaskExecutor;
import io.shenyu.executor.Domain;
import io.shenyu.executor.ExecutionMode;
import io.shenyu.executor.TaskHandle;
import io.shenyu.executor.reactor.Fixtures;
import java.io.Writer;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import javax.sql.DataSource;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Databases that run on the task's own thread, and that may live only as long as a connection. */
@ExtendWith(QuietLogs.class)
public class EmbeddedTest {
    private static volatile CompletableFuture<Void> entered;
    private static volatile CompletableFuture<Void> released;

    @RegisterExtension
    final Warnings warnings = new Warnings();

    private BlockingTaskExecutor executor;
    private DataSource source;

    @AfterEach
    void close() throws Exception {
        if (executor != null) {
            executor.close();
            ((AutoCloseable) source).close();
        }
    }

    /** An interrupt closes H2's file for every connection. The cache is small, so that reading goes to the file. */
    @ParameterizedTest
    @EnumSource(names = {"PLATFORM", "VIRTUAL"})
    void noInterruptReachesH2sFile(ExecutionMode mode, @TempDir Path folder) throws Exception {
        Domain db = open(mode, "jdbc:h2:" + folder.resolve("h2") + ";CACHE_SIZE=0");
        execute(source, "CREATE TABLE document AS SELECT CAST(REPEAT(X, 200000) AS CLOB) FROM SYSTEM_RANGE(1, 9)");
        execute(source, "CHECKPOINT");

        for (int i = 0; i < 40; i++) {
            boolean stream = i % 2 == 0;
            var reading = new CountDownLatch(1);
            TaskHandle<Void> task = db.submit(() -> {
                try (Connection connection = source.getConnection();
                        ResultSet rows = connection.createStatement().executeQuery("SELECT * FROM document")) {
                    rows.next();
                    reading.countDown();
                    // It reads on until the interrupt has come, and then once more.
                    for (boolean last = false; !last; ) {
                        last = Thread.currentThread().isInterrupted();
                        assertThat(
                                        stream
                                                ? rows.getClob(1)
                                                        .getCharacterStream()
                                                        .transferTo(Writer.nullWriter())
                                                : rows.getString(1).length())
                                .isEqualTo(200_000);
                    }
                    return null;
                }
            });
            reading.await();
            task.cancel();
            assertThat(task.termination()).succeedsWithin(PATIENCE);

            assertThat(query(source, "SELECT count(*) FROM document")).containsExactly(9L);
        }
    }

    @ParameterizedTest
    @CsvSource({"jdbc:h2:mem:test, H2", "jdbc:sqlite::memory:, SQLITE"})
    void aDatabaseInMemoryOutlivesAMarkedConnection(String url, Database database) throws Exception {
        Domain db = open(ExecutionMode.PLATFORM, url);
        execute(source, "CREATE TABLE entry (id BIGINT)");
        execute(source, "INSERT INTO entry VALUES (1)");
        var thread = new CompletableFuture<Thread>();
        TaskHandle<Void> task = db.submit(() -> {
            try (Connection connection = source.getConnection()) {
                connection.setAutoCommit(false);
                execute(connection, "INSERT INTO entry VALUES (2)");
                thread.complete(Thread.currentThread());
                try {
                    return execute(connection, "UPDATE entry SET id = (" + database.stall() + ")");
                } finally {
                    execute(connection, "DELETE FROM entry");
                }
            }
        });
        awaitThat(() -> Arrays.toString(thread.join().getStackTrace()).matches(".*(queryGroup|NativeDB.step).*"));

        task.cancel();

        assertThat(task.termination()).succeedsWithin(PATIENCE);
        try (Connection next = source.getConnection()) {
            assertThat(next.getAutoCommit()).isTrue();
            next.setAutoCommit(false);
            execute(next, "INSERT INTO entry VALUES (3)");
            next.rollback();
            assertThat(query(next, "SELECT id FROM entry")).containsExactly(1L);
        }
    }

    @Test
    void aCallerStoresNothingInATransactionThatSqliteHasRolledBack(@TempDir Path folder) throws Exception {
        Domain db = open(ExecutionMode.PLATFORM, Database.SQLITE.url(null, folder));
        execute(source, "CREATE TABLE entry (id BIGINT)");
        try (Connection connection = source.getConnection()) {
            connection.setAutoCommit(false);
            execute(connection, "INSERT INTO entry VALUES (1)");
            var thread = new CompletableFuture<Thread>();
            TaskHandle<Void> task = db.submit(() -> {
                thread.complete(Thread.currentThread());
                return execute(connection, "UPDATE entry SET id = (" + Database.SQLITE.stall() + ")");
            });
            awaitThat(() -> Arrays.toString(thread.join().getStackTrace()).contains("NativeDB.step"));
            task.cancel();
            assertThat(task.termination()).succeedsWithin(PATIENCE);

            assertThatThrownBy(() -> execute(connection, "INSERT INTO entry VALUES (2)"))
                    .hasMessageContaining("can only be rolled back");
            assertThatThrownBy(connection::commit).hasMessageContaining("was not committed");
        }
        assertThat(query(source, "SELECT id FROM entry")).isEmpty();
    }

    @Test
    void theLogDoesNotClaimAnAbortThatTheDriverIgnored() throws Exception {
        Domain db = open(ExecutionMode.PLATFORM, "jdbc:h2:mem:test");
        execute(source, "CREATE ALIAS HANG FOR '" + getClass().getName() + ".hang'");
        entered = new CompletableFuture<>();
        released = new CompletableFuture<>();
        TaskHandle<Void> task = db.submit(() -> execute(source, "CALL HANG()"));
        entered.join();

        task.cancel();

        try {
            warnings.await("the work may go on");
        } finally {
            released.complete(null);
        }
        assertThat(warnings.messages).noneMatch(message -> message.contains("aborted"));
        assertThat(task.termination()).succeedsWithin(PATIENCE);
    }

    /** Is a function that H2 cannot cancel. */
    public static void hang() {
        entered.complete(null);
        released.join();
    }

    private Domain open(ExecutionMode mode, String url) throws SQLException {
        executor = Fixtures.executorIn(mode)
                .domain("db", it -> it.taskTimeout(OnServer.FAR))
                .build();
        source = GuardedDataSource.of(Pool.HIKARI.open(url));
        return executor.domain("db");
    }
}
