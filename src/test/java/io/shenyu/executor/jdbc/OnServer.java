package io.shenyu.executor.jdbc;

import static io.shenyu.executor.jdbc.Sql.execute;
import static io.shenyu.executor.jdbc.Sql.query;
import static io.shenyu.executor.reactor.Fixtures.PATIENCE;
import static io.shenyu.executor.reactor.Fixtures.awaitThat;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import com.zaxxer.hikari.HikariDataSource;
import io.shenyu.executor.BlockingTaskExecutor;
import io.shenyu.executor.Domain;
import io.shenyu.executor.ExecutionMode;
import io.shenyu.executor.TaskCancelledException;
import io.shenyu.executor.TaskContext;
import io.shenyu.executor.TaskHandle;
import io.shenyu.executor.TaskOptions;
import io.shenyu.executor.TaskTimeoutException;
import io.shenyu.executor.reactor.Fixtures;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.locks.LockSupport;
import javax.sql.DataSource;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Gives each test a server with two accounts and no entries, and a domain with default cancellation. */
@Timeout(90)
@ExtendWith(QuietLogs.class)
abstract class OnServer {
    /** A deadline that only the test's own cancel comes before, even if the test hangs. */
    static final Duration FAR = PATIENCE.multipliedBy(4);

    DatabaseServer server;
    Domain db;

    @RegisterExtension
    final BeforeEachCallback findServer = context -> server = product().server(context);

    private final Deque<AutoCloseable> resources = new ArrayDeque<>();
    private Connection observer;

    abstract Product product();

    abstract ExecutionMode mode();

    @BeforeEach
    void createTablesAndDomain() throws SQLException {
        BlockingTaskExecutor executor = closeLater(Fixtures.executorIn(mode())
                .domain("db", it -> it.maxConcurrency(10).taskTimeout(FAR).shedLateTasks(false))
                .build());
        db = executor.domain("db");
        observer = DriverManager.getConnection(server.url());
        execute(observer, "CREATE TABLE account (id INT PRIMARY KEY, balance INT)");
        execute(observer, "INSERT INTO account VALUES (1, 100), (2, 100)");
        execute(observer, "CREATE TABLE entry (id INT PRIMARY KEY)");
    }

    @AfterEach
    void cleanUp() throws Exception {
        while (!resources.isEmpty()) {
            resources.pop().close();
        }
        if (observer != null) {
            server.endOtherSessions(observer);
            execute(observer, "DROP TABLE account, entry");
            observer.close();
        }
    }

    <T extends AutoCloseable> T closeLater(T resource) {
        resources.push(resource);
        return resource;
    }

    /** Returns a pool that has all its connections. */
    HikariDataSource pool(int size, String url) throws SQLException {
        HikariDataSource pool = closeLater(new HikariDataSource());
        pool.setJdbcUrl(url);
        pool.setMaximumPoolSize(size);
        pool.setConnectionTimeout(FAR.toMillis());
        pool.setValidationTimeout(1000);
        List<Connection> all = new ArrayList<>();
        while (all.size() < size) {
            all.add(pool.getConnection());
        }
        for (Connection connection : all) {
            connection.close();
        }
        return pool;
    }

    DataSource guardedPool(int size) throws SQLException {
        return GuardedDataSource.of(pool(size, server.url()));
    }

    /** Returns a connection whose transaction holds the lock on that account. */
    Connection lockAccount(int id) throws SQLException {
        Connection rival = closeLater(DriverManager.getConnection(server.url()));
        rival.setAutoCommit(false);
        query(rival, "SELECT id FROM account WHERE id = " + id + " FOR UPDATE");
        return rival;
    }

    List<Long> sessions() throws SQLException {
        return query(observer, server.otherSessions());
    }

    /** Returns how many statements that contain the word the server is running. */
    int running(String word) throws SQLException {
        return query(observer, server.sessionsRunning(word)).size();
    }

    /** Waits until the server has reached the slow row of {@link DatabaseServer#rowsThenStall()}. */
    void awaitStalledFetch() {
        awaitThat(() -> !query(observer, server.sleepingSessions()).isEmpty());
    }

    List<Long> balances() throws SQLException {
        return query(observer, "SELECT balance FROM account ORDER BY id");
    }

    List<Long> entries() throws SQLException {
        return query(observer, "SELECT id FROM entry ORDER BY id");
    }

    /** Asserts that these are the server's sessions again, so no connection was lost, replaced or added. */
    void assertSessionsAre(List<Long> expected) throws SQLException {
        awaitThat(() -> sessions().size() <= expected.size()); // MariaDB cancels through a session of its own
        assertThat(sessions()).isEqualTo(expected);
    }

    /** Asserts that the pool lends that many connections at once, though some may be new. */
    static void assertWhole(DataSource pool, int size) throws SQLException {
        if (size > 0) {
            try (Connection connection = pool.getConnection()) {
                assertThat(query(connection, "SELECT 1")).containsExactly(1L);
                assertWhole(pool, size - 1);
            }
        }
    }

    static boolean committed(Started<?> task) {
        return task.failure() instanceof TaskTimeoutException timeout
                ? timeout.committed()
                : ((TaskCancelledException) task.failure()).committed();
    }

    <T> T inTask(Callable<T> code) throws Exception {
        return db.submit(code).completion().toCompletableFuture().get(PATIENCE.toSeconds(), SECONDS);
    }

    <T> Started<T> start(Callable<T> code) {
        return start(code, FAR);
    }

    <T> Started<T> start(Callable<T> code, Duration timeout) {
        var ownOutcome = new CompletableFuture<T>();
        Callable<T> recorded = () -> {
            try {
                T result = code.call();
                ownOutcome.complete(result);
                return result;
            } catch (Throwable failure) {
                ownOutcome.completeExceptionally(failure);
                throw failure;
            }
        };
        return new Started<>(db.submit(recorded, TaskOptions.defaults().withTimeout(timeout)), ownOutcome);
    }

    /** Runs code that is cancelled at the point where it runs its argument, and waits for it to end. */
    <T> Started<T> cancelledWithin(Cancellable<T> code) throws InterruptedException {
        var reached = new CountDownLatch(1);
        var cancelled = new CompletableFuture<Void>();
        Started<T> task = start(() -> code.run(() -> {
            reached.countDown();
            cancelled.join();
        }));
        task.ownOutcome().whenComplete((result, failure) -> reached.countDown());
        assertThat(reached.await(PATIENCE.toSeconds(), SECONDS)).isTrue();
        task.handle().cancel();
        cancelled.complete(null);
        task.awaitEnd();
        return task;
    }

    /** Returns whether the task's statement failed with the server's answer to a cancel. */
    static boolean wasStoppedByServer(Started<?> task) {
        return task.ownFailure() instanceof SQLException failure
                && failure.getMessage().matches("(?s).*(due to user request|Query execution was interrupted).*");
    }

    /** Waits until the current task has that much time left, which may be negative. */
    static void awaitTimeLeft(long nanos) {
        long target = System.nanoTime() + TaskContext.current().remaining().toNanos() - nanos;
        while (target - System.nanoTime() > 0 && !Thread.currentThread().isInterrupted()) {
            LockSupport.parkNanos(target - System.nanoTime());
        }
    }

    interface Cancellable<T> {
        T run(Runnable getCancelled) throws Exception;
    }

    /** A task, and what its own code returned or threw, which the handle does not show after a cancellation. */
    record Started<T>(TaskHandle<T> handle, CompletableFuture<T> ownOutcome) {
        void awaitEnd() {
            assertThat(handle.termination()).succeedsWithin(PATIENCE);
        }

        void cancelAndAwaitEnd() {
            handle.cancel();
            awaitEnd();
        }

        /** Returns what the caller was told, or null for a success. */
        Throwable failure() {
            awaitEnd();
            return handle.completion()
                    .toCompletableFuture()
                    .handle((result, failure) -> failure instanceof CompletionException ? failure.getCause() : failure)
                    .join();
        }

        Throwable ownFailure() {
            awaitEnd();
            return ownOutcome.handle((result, failure) -> failure).getNow(null);
        }
    }
}
