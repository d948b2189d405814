package io.shenyu.executor.benchmarks.workloads;

import io.shenyu.executor.benchmarks.contenders.Contender;
import io.shenyu.executor.benchmarks.contenders.Limits;
import io.shenyu.executor.benchmarks.contenders.Submitter;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import javax.sql.DataSource;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;

/** Slow queries that time out ten at a time, and how long after the deadline the server still runs them. */
@State(Scope.Benchmark)
@BenchmarkMode(Mode.SingleShotTime)
@Warmup(iterations = 0)
@Measurement(iterations = 1)
public class StoppedQueries {
    private static final int SLOTS = 10;
    private static final Duration TIMEOUT = Duration.ofMillis(50);
    private static final String SLOW_QUERY = "SELECT pg_sleep(0.35)";

    @Param("platform")
    public String contender;

    @Param("500")
    public int queries;

    @Benchmark
    public void run() throws Exception {
        List<Long> overruns = new ArrayList<>();
        try (var database = new Database(SLOTS);
                var runner = Contender.open(contender, new Limits(SLOTS, SLOTS));
                Connection observer = database.connectPastThePool();
                PreparedStatement running = observer.prepareStatement(
                        "SELECT pid FROM pg_stat_activity WHERE state = 'active' AND query = '" + SLOW_QUERY + "'")) {
            DataSource source = database.sourceFor(contender);
            Submitter submitter = runner.withTimeout(TIMEOUT);
            while (overruns.size() < queries) {
                overruns.addAll(round(submitter, source, running));
            }
        }
        overruns.sort(null);
        Figures.record("p99-overrun", overruns.get(overruns.size() * 99 / 100) / 1e6, "ms");
        Figures.record("median-overrun", overruns.get(overruns.size() / 2) / 1e6, "ms");
    }

    /** Returns, for each query that the server was seen to run, the time from the deadline until it was seen no more. */
    private static List<Long> round(Submitter submitter, DataSource source, PreparedStatement running)
            throws SQLException, InterruptedException {
        long deadline = System.nanoTime() + TIMEOUT.toNanos();
        List<CompletableFuture<Object>> calls = new ArrayList<>();
        for (int i = 0; i < SLOTS; i++) {
            calls.add(submitter.submit(() -> {
                try (Connection connection = source.getConnection();
                        Statement statement = connection.createStatement()) {
                    return statement.execute(SLOW_QUERY);
                }
            }));
        }
        List<Long> overruns = new ArrayList<>();
        Set<Integer> before = Set.of();
        while (!before.isEmpty() || !calls.stream().allMatch(CompletableFuture::isDone)) {
            Thread.sleep(1);
            Set<Integer> now = sessions(running);
            long overrun = System.nanoTime() - deadline;
            before.stream().filter(session -> !now.contains(session)).forEach(gone -> overruns.add(overrun));
            before = now;
        }
        Checks.check(calls.stream().allMatch(CompletableFuture::isCompletedExceptionally), "A slow query succeeded");
        Checks.check(overruns.stream().allMatch(overrun -> overrun >= 0), "A query ended before its deadline");
        return overruns;
    }

    private static Set<Integer> sessions(PreparedStatement query) throws SQLException {
        Set<Integer> sessions = new HashSet<>();
        try (ResultSet rows = query.executeQuery()) {
            while (rows.next()) {
                sessions.add(rows.getInt(1));
            }
        }
        return sessions;
    }
}
