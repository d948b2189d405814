package io.shenyu.executor.benchmarks.workloads;

import io.shenyu.executor.TaskTimeoutException;
import io.shenyu.executor.benchmarks.contenders.Contender;
import io.shenyu.executor.benchmarks.contenders.Limits;
import io.shenyu.executor.benchmarks.contenders.Ours;
import io.shenyu.executor.benchmarks.contenders.Submitter;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import javax.sql.DataSource;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;

/** Transactions that commit at about their deadline, and how many of them commit although the caller is told of a timeout. */
@State(Scope.Benchmark)
@BenchmarkMode(Mode.SingleShotTime)
@Warmup(iterations = 0)
@Measurement(iterations = 1)
public class AimedCommits {
    private static final int SLOTS = 10;
    private static final Duration TIMEOUT = Duration.ofMillis(10);

    @Param("platform")
    public String contender;

    /** Only a transaction that has made its insert before the chosen moment counts as a try. */
    @Param("10000")
    public int tries;

    private final AtomicInteger aimed = new AtomicInteger();

    @Benchmark
    public void run() throws Exception {
        try (var database = new Database(SLOTS)) {
            database.execute("CREATE TABLE entry (id INT PRIMARY KEY)");
            List<CompletableFuture<Throwable>> failures = submitAll(database.sourceFor(contender));
            BitSet entries = entries(database);

            int hidden = 0;
            int declared = 0;
            int succeeded = 0;
            for (int id = 0; id < failures.size(); id++) {
                Throwable failure = failures.get(id).join();
                if (failure == null) {
                    Checks.check(entries.get(id), "A call succeeded without its commit");
                    succeeded++;
                } else if (failure instanceof TaskTimeoutException timeout && timeout.committed()) {
                    declared++;
                } else if (entries.get(id)) {
                    hidden++;
                }
            }
            Checks.check(succeeded > tries / 20 && succeeded < tries * 19 / 20, "The commits missed the deadline");
            Figures.record("hidden", hidden, "commits");
            Figures.record("declared", declared, "timeouts");
            Figures.record("succeeded", succeeded, "calls");
        }
    }

    private List<CompletableFuture<Throwable>> submitAll(DataSource source) {
        List<CompletableFuture<Throwable>> failures = new ArrayList<>();
        var random = new Random(1);
        aimed.set(0);
        try (var runner = Contender.open(contender, new Limits(SLOTS, 1000))) {
            Submitter submitter = runner.withTimeout(TIMEOUT);
            while (aimed.get() < tries) {
                for (int i = 0; i < SLOTS; i++) {
                    int id = failures.size();
                    long deadline = System.nanoTime() + TIMEOUT.toNanos();
                    long moment = deadline + random.nextInt(-600_000, 200_000);
                    failures.add(submitter
                            .submit(() -> insert(source, id, moment, deadline))
                            .handle((value, failure) ->
                                    failure instanceof CompletionException ? failure.getCause() : failure));
                }
                failures.subList(failures.size() - SLOTS, failures.size()).forEach(CompletableFuture::join);
            }
        }
        return failures;
    }

    private boolean insert(DataSource source, int id, long moment, long deadline) throws SQLException {
        try (Connection connection = source.getConnection();
                Statement statement = connection.createStatement()) {
            connection.setAutoCommit(false);
            statement.executeUpdate("INSERT INTO entry VALUES (" + id + ")");
            if (System.nanoTime() - moment < 0) {
                aimed.incrementAndGet();
            }
            while (System.nanoTime() - moment < 0 && !Thread.currentThread().isInterrupted()) {
                LockSupport.parkNanos(moment - System.nanoTime());
            }
            // The best that a peer's user can do is to look at the clock first.
            if (!Ours.isNamed(contender) && System.nanoTime() - deadline >= 0) {
                connection.rollback();
                throw new SQLException("Too late to commit");
            }
            connection.commit();
            return true;
        }
    }

    private static BitSet entries(Database database) throws SQLException {
        var entries = new BitSet();
        try (Connection connection = database.connectPastThePool();
                Statement statement = connection.createStatement();
                ResultSet rows = statement.executeQuery("SELECT id FROM entry")) {
            while (rows.next()) {
                entries.set(rows.getInt(1));
            }
        }
        return entries;
    }
}
