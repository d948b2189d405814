package io.shenyu.executor.benchmarks.workloads;

import io.shenyu.executor.benchmarks.contenders.Contender;
import io.shenyu.executor.benchmarks.contenders.Limits;
import io.shenyu.executor.benchmarks.contenders.Submitter;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Arrays;
import java.util.Random;
import javax.sql.DataSource;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;

/**
 * What the guard adds to a query. The difference is smaller than that between two JVMs, so one thread makes the query
 * through the guard and past it, in random order, and the medians are compared.
 */
@State(Scope.Benchmark)
@BenchmarkMode(Mode.SingleShotTime)
@Warmup(iterations = 0)
@Measurement(iterations = 1)
public class GuardOverhead {
    private static final int ROWS = 100_000;
    private static final int LOOKUP_PAIRS = 90_000;
    private static final int SCAN_PAIRS = 90;

    @Param("platform")
    public String contender;

    private final Random random = new Random(1);

    @Benchmark
    public void run() throws Exception {
        try (var database = new Database(1);
                var runner = Contender.open(contender, Limits.DEFAULT)) {
            database.execute("""
                    CREATE TABLE item (id INT PRIMARY KEY, price BIGINT, name TEXT);
                    INSERT INTO item SELECT n, n * 1000, 'item number ' || n FROM generate_series(1, %d) AS n
                    """.formatted(ROWS));
            database.execute("VACUUM ANALYZE item");
            Submitter submitter = runner.withTimeout(Duration.ofMinutes(10));
            submitter
                    .submit(() -> {
                        compare("key", database, LOOKUP_PAIRS, this::lookUp);
                        compare("rows", database, SCAN_PAIRS, source -> scan(source, 0));
                        compare("cursor", database, SCAN_PAIRS, source -> scan(source, 1000));
                        return null;
                    })
                    .join();
            compare("key-outside", database, LOOKUP_PAIRS, this::lookUp);
            compare("rows-outside", database, SCAN_PAIRS, source -> scan(source, 0));
        }
    }

    private void compare(String name, Database database, int pairs, Query query) throws SQLException {
        DataSource[] sources = {database.pool, database.sourceFor(contender)};
        long[][] nanos = new long[2][pairs];
        for (int pair = 0; pair < pairs; pair++) {
            int first = random.nextInt(2);
            for (int side : new int[] {first, 1 - first}) {
                long start = System.nanoTime();
                query.run(sources[side]);
                nanos[side][pair] = System.nanoTime() - start;
            }
        }
        double bare = warmMedian(nanos[0]);
        Figures.record(name, 100 * (warmMedian(nanos[1]) / bare - 1), "%");
        Figures.record(name + "-bare", bare / 1e3, "us");
    }

    /** The first third is the warm-up. */
    private static long warmMedian(long[] nanos) {
        long[] warm = Arrays.stream(nanos).skip(nanos.length / 3).sorted().toArray();
        return warm[warm.length / 2];
    }

    private void lookUp(DataSource source) throws SQLException {
        try (Connection connection = source.getConnection();
                PreparedStatement query =
                        connection.prepareStatement("SELECT id, price, name FROM item WHERE id = ?")) {
            query.setInt(1, 1 + random.nextInt(ROWS));
            Checks.check(read(query) == 1, "The row was not found");
        }
    }

    private static void scan(DataSource source, int fetchSize) throws SQLException {
        try (Connection connection = source.getConnection();
                PreparedStatement query = connection.prepareStatement("SELECT id, price, name FROM item")) {
            connection.setAutoCommit(fetchSize == 0); // PostgreSQL has cursors only inside a transaction
            query.setFetchSize(fetchSize);
            Checks.check(read(query) == ROWS, "Rows are missing");
        }
    }

    /** Returns the number of intact rows. */
    private static int read(PreparedStatement query) throws SQLException {
        int intact = 0;
        try (ResultSet rows = query.executeQuery()) {
            while (rows.next()) {
                if (rows.getInt(1) * 1000L == rows.getLong(2)
                        && rows.getString(3).startsWith("item")) {
                    intact++;
                }
            }
        }
        return intact;
    }

    private interface Query {
        void run(DataSource source) throws SQLException;
    }
}
