package io.shenyu.executor.benchmarks.workloads;

import com.zaxxer.hikari.HikariDataSource;
import io.shenyu.executor.benchmarks.contenders.Ours;
import io.shenyu.executor.jdbc.GuardedDataSource;
import java.io.IOException;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import javax.sql.DataSource;

/** A throwaway PostgreSQL cluster on loopback, from Debian's {@code pg_virtualenv}, and a full pool of connections to it. */
final class Database implements AutoCloseable {
    /** Names the cluster, which lives until this command's input is closed. */
    private static final String COMMAND =
            "echo \"jdbc:postgresql://127.0.0.1:$PGPORT/postgres?user=$PGUSER&password=$PGPASSWORD\"; cat";

    final HikariDataSource pool = new HikariDataSource();
    private final Process cluster;

    Database(int connections) throws IOException, SQLException {
        cluster = new ProcessBuilder("pg_virtualenv", "-t", "-o", "ssl=off", "-i", "--no-sync", "sh", "-c", COMMAND)
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start();
        pool.setJdbcUrl(cluster.inputReader()
                .lines()
                .filter(line -> line.startsWith("jdbc:"))
                .findFirst()
                .orElseThrow(() -> new IllegalStateException("pg_virtualenv started no PostgreSQL")));
        pool.setMaximumPoolSize(connections);
        List<Connection> all = new ArrayList<>();
        while (all.size() < connections) {
            all.add(pool.getConnection());
        }
        for (Connection connection : all) {
            connection.close();
        }
    }

    /** Returns the pool as the contender's users would have it: guarded for ours, and bare for a peer. */
    DataSource sourceFor(String contender) {
        return Ours.isNamed(contender) ? GuardedDataSource.of(pool) : pool;
    }

    Connection connectPastThePool() throws SQLException {
        return DriverManager.getConnection(pool.getJdbcUrl());
    }

    void execute(String sql) throws SQLException {
        try (Connection connection = connectPastThePool();
                Statement statement = connection.createStatement()) {
            statement.execute(sql);
        }
    }

    @Override
    public void close() throws IOException {
        pool.close();
        cluster.getOutputStream().close();
        cluster.onExit().join();
    }
}
