package io.shenyu.executor.jdbc;

import static io.shenyu.executor.reactor.Fixtures.awaitThat;
import static org.assertj.core.api.Assertions.assertThat;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.slf4j.LoggerFactory;

/** A throwaway MariaDB server on loopback. */
public final class MariaDb extends DatabaseServer {
    private static final String OTHERS =
            "SELECT id FROM information_schema.processlist WHERE user = 'test' AND id <> CONNECTION_ID()";

    private Process process;

    private MariaDb(Path folder) throws IOException {
        super(folder);
    }

    /** Starts a server in an empty folder. Without MariaDB the tests are skipped, or fail if it is required. */
    public static MariaDb start(Path folder) throws Exception {
        Path install = find("mariadb-install-db", Stream.empty(), "mariadb.required", "mariadb-server");
        Path daemon = find("mariadbd", Stream.of(Path.of("/usr/sbin")), "mariadb.required", "mariadb-server");
        // The driver warns of each cancelled statement, and the tests cancel thousands.
        ((Logger) LoggerFactory.getLogger("org.mariadb.jdbc")).setLevel(Level.ERROR);
        var server = new MariaDb(folder);
        Path users = server.write("users.sql", """
                CREATE DATABASE test;
                GRANT ALL ON *.* TO test@'127.0.0.1' IDENTIFIED BY '%s';
                """.formatted(server.password));
        String settings =
                "--defaults-file=" + server.write("my.cnf", """
                [mariadbd]
                datadir=%s
                bind-address=127.0.0.1
                port=%d
                socket=socket
                skip-name-resolve
                max-connections=600
                innodb-log-file-size=8M
                innodb-flush-log-at-trx-commit=0
                debug-no-sync
                """.formatted(folder.resolve("data"), server.port));
        server.run(install, settings, "--skip-test-db");
        Path log = folder.resolve("log");
        server.process = server.command(daemon, settings, "--init-file=" + users)
                .redirectOutput(log.toFile())
                .start();
        awaitThat(() -> !server.process.isAlive() || Files.readString(log).contains("ready for connections"));
        assertThat(server.process.isAlive()).as(Files.readString(log)).isTrue();
        return server;
    }

    @Override
    public void stop() throws InterruptedException {
        process.destroyForcibly().waitFor();
    }

    @Override
    String urlThrough(int proxyPort) {
        return "jdbc:mariadb://127.0.0.1:" + proxyPort + "/test?user=test&password=" + password;
    }

    @Override
    String sleep(double seconds) {
        return "SELECT SLEEP(" + seconds + ")";
    }

    /** The padding pushes the early rows out of the server's buffer. */
    @Override
    String rowsThenStall() {
        return "SELECT seq, IF(seq > 1000, SLEEP(60), 0), REPEAT('x', 100) FROM seq_1_to_1001";
    }

    @Override
    String sleepingSessions() {
        return OTHERS + " AND state = 'User sleep'";
    }

    @Override
    String otherSessions() {
        return OTHERS + " ORDER BY id";
    }

    @Override
    String sessionsRunning(String word) {
        return OTHERS + " AND info LIKE '%" + word + "%'";
    }

    @Override
    String kill(long session) {
        return "KILL " + session;
    }
}
