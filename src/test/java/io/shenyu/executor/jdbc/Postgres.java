package io.shenyu.executor.jdbc;

import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.stream.Stream;

/** A throwaway PostgreSQL server on loopback. */
public final class Postgres extends DatabaseServer {
    private static final String OTHERS =
            "SELECT pid FROM pg_stat_activity WHERE backend_type = 'client backend' AND pid <> pg_backend_pid()";

    private final Path control;

    private Postgres(Path control, Path folder) throws IOException {
        super(folder);
        this.control = control;
    }

    /** Starts a server in an empty folder. Without PostgreSQL the tests are skipped, or fail if it is required. */
    public static Postgres start(Path folder) throws Exception {
        Stream<Path> debianVersions = Stream.ofNullable(new File("/usr/lib/postgresql").listFiles())
                .flatMap(Stream::of)
                .map(version -> version.toPath().resolve("bin"));
        Path initdb = find("initdb", debianVersions, "postgres.required", "postgresql");
        var server = new Postgres(initdb.resolveSibling("pg_ctl"), folder);
        server.write("password", server.password);
        server.run(
                initdb,
                "--pgdata=data",
                "--username=test",
                "--pwfile=password",
                "--auth=password",
                "--no-locale",
                "--no-sync");
        String options = "-F -h 127.0.0.1 -k '' -N 300 -p " + server.port;
        server.run(server.control, "start", "--pgdata=data", "--log=log", "-o", options);
        return server;
    }

    @Override
    public void stop() throws Exception {
        run(control, "stop", "--pgdata=data", "--mode=immediate");
    }

    @Override
    String urlThrough(int proxyPort) {
        return "jdbc:postgresql://127.0.0.1:" + proxyPort + "/postgres?user=test&password=" + password;
    }

    @Override
    String sleep(double seconds) {
        return "SELECT 0 FROM pg_sleep(" + seconds + ")";
    }

    @Override
    String rowsThenStall() {
        return "SELECT n, CASE WHEN n > 1000 THEN pg_sleep(60) END FROM generate_series(1, 1001) AS n";
    }

    @Override
    String sleepingSessions() {
        return OTHERS + " AND wait_event = 'PgSleep'";
    }

    @Override
    String otherSessions() {
        return OTHERS + " ORDER BY pid";
    }

    @Override
    String sessionsRunning(String word) {
        return OTHERS + " AND state = 'active' AND query ILIKE '%" + word + "%'";
    }

    @Override
    String kill(long session) {
        return "SELECT pg_terminate_backend(" + session + ")";
    }
}
