package io.shenyu.executor.jdbc;

import static io.shenyu.executor.jdbc.Sql.execute;
import static io.shenyu.executor.jdbc.Sql.query;
import static io.shenyu.executor.reactor.Fixtures.PATIENCE;
import static io.shenyu.executor.reactor.Fixtures.awaitThat;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.shenyu.executor.BlockingTaskExecutor;
import io.shenyu.executor.ExecutionMode;
import io.shenyu.executor.TaskCancelledException;
import io.shenyu.executor.TaskContext;
import io.shenyu.executor.jdbc.Program.Run;
import io.shenyu.executor.jdbc.Program.Step;
import io.shenyu.executor.reactor.Fixtures;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.locks.LockSupport;
import javax.sql.DataSource;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * The guard's whole contract, on every pool and driver. Programs are made up from a seed, and cancelled at each of their
 * steps. {@code -Djdbc.programs=200 -Djdbc.seed=1} tries more of them.
 */
@ParameterizedClass
@ExtendWith(QuietLogs.class)
@CsvSource({
    "HIKARI, POSTGRES",
    "TOMCAT, POSTGRES",
    "DBCP2, POSTGRES",
    "DRUID, POSTGRES",
    "AGROAL, POSTGRES",
    "HIKARI, MARIADB",
    "HIKARI, MYSQL_DRIVER",
    "HIKARI, H2",
    "HIKARI, SQLITE"
})
class ContractTest {
    private static final int PROGRAMS = Integer.getInteger("jdbc.programs", 6);
    private static final long SEED = Long.getLong("jdbc.seed", 20270102);
    private static final long NEXT_BORROWERS_ROW = 1000;

    /** Who takes the connection, and how it goes back. */
    private enum Owner {
        TASK,
        /** A wrapper that resets the tenant and then closes, with no {@code finally} between the two. */
        TENANT_WRAPPER,
        CALLER,
        /** The caller also begins and commits the transaction, whatever becomes of the task. */
        CALLERS_TRANSACTION
    }

    private enum Moment {
        BEFORE_THE_STEP,
        WITH_THE_INTERRUPT_PENDING,
        RACING_THE_STEP,
        IN_A_STALLED_QUERY,
        IN_A_STALLED_WRITE
    }

    private enum Where {
        PLATFORM,
        VIRTUAL,
        INLINE
    }

    @Parameter(0)
    Pool poolKind;

    @Parameter(1)
    Database database;

    @TempDir
    Path folder;

    private DatabaseServer server;

    @RegisterExtension
    final BeforeEachCallback findServer =
            context -> server = database.product == null ? null : database.product.server(context);

    private final ExecutorService canceller = Executors.newSingleThreadExecutor();
    private BlockingTaskExecutor executor;
    private Connection observer;
    private DataSource pool;
    private DataSource guarded;
    private Random random;
    private int defaultIsolation;

    @BeforeEach
    void open() throws SQLException {
        random = new Random(SEED * 31 + (poolKind.name() + database.name()).hashCode());
        var virtual = Runtime.version().feature() >= 21 ? ExecutionMode.VIRTUAL : ExecutionMode.PLATFORM;
        executor = Fixtures.executorIn(ExecutionMode.PLATFORM)
                .domain("platform", it -> it.taskTimeout(OnServer.FAR))
                .domain("virtual", it -> it.taskTimeout(OnServer.FAR).mode(virtual))
                .build();
        String url = database.url(server, folder);
        observer = DriverManager.getConnection(url);
        defaultIsolation = observer.getTransactionIsolation();
        execute(observer, "CREATE TABLE entry (id BIGINT PRIMARY KEY, text " + database.textType() + ")");
        execute(observer, "CREATE TABLE document (id INT PRIMARY KEY, text " + database.textType() + ")");
        for (int id = 1; id <= 3; id++) {
            execute(observer, "INSERT INTO document VALUES (" + id + ", '" + Run.TEXT + "')");
        }
        if (database == Database.POSTGRES) {
            execute(observer, "SELECT lo_from_bytea(4711, repeat('x', 100000)::bytea)");
        }
        pool = poolKind.open(url);
        guarded = GuardedDataSource.of(pool);
    }

    @AfterEach
    void close() throws Exception {
        canceller.shutdownNow();
        if (observer != null) {
            executor.close();
            ((AutoCloseable) pool).close();
            if (server != null) {
                server.endOtherSessions(observer);
            }
            if (database == Database.POSTGRES) {
                execute(observer, "SELECT lo_unlink(4711)");
            }
            execute(observer, "DROP TABLE entry");
            execute(observer, "DROP TABLE document");
            observer.close();
        }
    }

    @Test
    void aTimeoutIsAtWorstALostConnection() throws Exception {
        var generator = new Program.Generator(random);
        List<Owner> owners = new ArrayList<>(List.of(Owner.values()));
        owners.addAll(1, List.of(Owner.TASK, Owner.TASK));
        for (int i = 0; i < PROGRAMS; i++) {
            Owner owner = owners.get(i % owners.size());
            List<Program> programs = owner == Owner.CALLERS_TRANSACTION
                    ? List.of(generator.statement(), generator.partOfTransaction(), generator.statement())
                    : List.of(generator.next());
            String trial = programs + " of " + owner;
            try {
                int steps = assertSameWithoutCancellation(programs, owner);
                for (int step = 0; step < steps; step++) {
                    Moment moment = pick(Moment.values());
                    Where where = pick(Where.values());
                    trial = programs + " of " + owner + ", " + where + ", cancelled at step " + step + " " + moment;
                    assertSafeWithCancellation(programs, owner, where, step, moment);
                }
            } catch (Exception | AssertionError failure) {
                throw new AssertionError(trial, failure);
            }
        }
    }

    /** Returns how many steps the task takes. */
    private int assertSameWithoutCancellation(List<Program> programs, Owner owner) throws Exception {
        var bare = new Run(database);
        assertThat(perform(bare, pool, programs, owner, null)).isNull();
        assertThat(takeRows()).isEqualTo(bare.acknowledged);
        for (Where where : Arrays.asList(null, pick(Where.values()))) {
            var run = new Run(database);
            assertThat(perform(run, guarded, programs, owner, where)).isNull();
            assertThat(run.results).isEqualTo(bare.results);
            assertThat(takeRows()).isEqualTo(bare.acknowledged);
        }
        return bare.steps;
    }

    private void assertSafeWithCancellation(List<Program> programs, Owner owner, Where where, int step, Moment moment)
            throws Exception {
        var run = new Run(database);
        List<CompletableFuture<Void>> cancels = new ArrayList<>();
        run.aim = (index, connection, noQuery) -> {
            if (index == step && TaskContext.find().isPresent()) {
                cancel(
                        noQuery && moment.compareTo(Moment.RACING_THE_STEP) > 0 ? Moment.RACING_THE_STEP : moment,
                        connection,
                        cancels);
            }
        };

        Throwable told = perform(run, guarded, programs, owner, where);

        cancels.forEach(CompletableFuture::join);
        assertNextBorrowerIsClean();
        if (server != null) {
            awaitThat(() -> query(observer, server.sessionsRunning("stalled")).isEmpty());
            awaitThat(() -> query(observer, database.tryLock()).equals(List.of(1L)));
            query(observer, database.unlock());
        }
        Set<Long> rows = takeRows();
        assertThat(rows.remove(NEXT_BORROWERS_ROW))
                .as("the next borrower's row is stored")
                .isTrue();
        if (told != null) {
            assertThat(told).isInstanceOf(TaskCancelledException.class);
            if (!((TaskCancelledException) told).committed()) {
                assertThat(rows).as("rows behind committed() false").isEmpty();
            }
        }
        assertThat(rows).as("rows that the program was told are stored").containsAll(run.acknowledged);
        rows.removeAll(run.acknowledged);
        if (run.divisible) {
            assertThat(rows).isSubsetOf(run.inDoubt);
        } else if (!rows.isEmpty()) {
            assertThat(rows).as("a transaction is stored whole").isEqualTo(run.inDoubt);
        }
    }

    private void cancel(Moment moment, Connection connection, List<CompletableFuture<Void>> cancels) throws Exception {
        TaskContext task = TaskContext.current();
        Thread thread = Thread.currentThread();
        switch (moment) {
            case BEFORE_THE_STEP -> task.cancel();
            case WITH_THE_INTERRUPT_PENDING -> {
                task.cancel();
                while (!thread.isInterrupted()) {
                    LockSupport.park();
                }
            }
            case RACING_THE_STEP -> {
                long delay = random.nextInt(200_000);
                Runnable cancel = () -> {
                    LockSupport.parkNanos(delay);
                    task.cancel();
                };
                cancels.add(CompletableFuture.runAsync(cancel, canceller));
            }
            case IN_A_STALLED_QUERY, IN_A_STALLED_WRITE -> {
                Runnable cancel = () -> {
                    awaitThat(() -> isStalled(thread));
                    task.cancel();
                };
                cancels.add(CompletableFuture.runAsync(cancel, canceller));
                String write = "UPDATE document SET id = id + 9 WHERE id = 1 AND (" + database.stall() + ") < 0";
                execute(connection, moment == Moment.IN_A_STALLED_QUERY ? database.stall() : write);
            }
        }
    }

    private boolean isStalled(Thread thread) throws SQLException {
        return server != null
                ? !query(observer, server.sessionsRunning("stalled")).isEmpty()
                : Arrays.stream(thread.getStackTrace())
                        .anyMatch(frame ->
                                frame.getClassName().matches("org\\.(h2\\.command\\.query|sqlite\\.core)\\..*"));
    }

    /** Returns what the task's caller was told. A null place is outside any task. */
    private Throwable perform(Run run, DataSource source, List<Program> programs, Owner owner, Where where)
            throws Exception {
        Step body = () -> {
            for (Program program : programs) {
                run.run(program);
            }
        };
        Throwable[] told = {null};
        switch (owner) {
            case TASK ->
                told[0] = inTask(where, () -> {
                    try (Connection connection = source.getConnection()) {
                        run.connection = connection;
                        body.run();
                        run.cleanUp(() -> {});
                    }
                });
            case TENANT_WRAPPER ->
                told[0] = inTask(where, () -> {
                    run.connection = source.getConnection();
                    run.cleanUp(() -> execute(run.connection, database.setTenant(3)));
                    try {
                        body.run();
                    } finally {
                        run.cleanUp(() -> execute(run.connection, database.setTenant(0)));
                        run.cleanUp(run.connection::close);
                    }
                });
            case CALLER -> {
                try (Connection connection = source.getConnection()) {
                    run.connection = connection;
                    told[0] = inTask(where, body);
                }
            }
            case CALLERS_TRANSACTION -> {
                try (Connection connection = source.getConnection()) {
                    run.connection = connection;
                    Throwable refusal = catchThrowable(() -> run.transaction(() -> told[0] = inTask(where, body)));
                    assertThat(refusal == null || (told[0] != null && refusal instanceof SQLException))
                            .as("the caller's commit failed with %s", refusal)
                            .isTrue();
                }
            }
        }
        return told[0];
    }

    private Throwable inTask(Where where, Step body) {
        Callable<Void> code = () -> {
            body.run();
            return null;
        };
        if (where == null || where == Where.INLINE) {
            return catchThrowable(
                    where == null
                            ? code::call
                            : () -> executor.domain("platform").callInline(code));
        }
        var handle =
                executor.domain(where == Where.VIRTUAL ? "virtual" : "platform").submit(code);
        assertThat(handle.termination()).succeedsWithin(PATIENCE);
        return handle.completion()
                .toCompletableFuture()
                .handle((result, failure) -> failure instanceof CompletionException ? failure.getCause() : failure)
                .join();
    }

    /** Borrows past the guard, so the pool has its place back. It commits whatever the last borrower may have left open. */
    private void assertNextBorrowerIsClean() throws SQLException {
        try (Connection next = pool.getConnection()) {
            assertThat(next.getAutoCommit()).as("auto-commit").isTrue();
            assertThat(next.getTransactionIsolation()).as("isolation").isEqualTo(defaultIsolation);
            assertThat(query(next, database.tenant())).as("tenant").containsExactly(0L);
            execute(next, "INSERT INTO entry (id) VALUES (" + NEXT_BORROWERS_ROW + ")");
            assertThat(query(observer, "SELECT id FROM entry")).contains(NEXT_BORROWERS_ROW);
            next.setAutoCommit(false);
            execute(next, "INSERT INTO entry (id) VALUES (-1)");
            next.rollback();
            next.setAutoCommit(true);
        }
    }

    private Set<Long> takeRows() throws SQLException {
        Set<Long> rows = new TreeSet<>(query(observer, "SELECT id FROM entry"));
        execute(observer, "DELETE FROM entry");
        return rows;
    }

    private <T> T pick(T[] choices) {
        return choices[random.nextInt(choices.length)];
    }
}
