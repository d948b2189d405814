package io.shenyu.executor.jdbc;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.shenyu.executor.reactor.Fixtures;
import java.io.File;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.Assumptions;

/** A throwaway database server on loopback, and the SQL in which servers differ. */
public abstract class DatabaseServer {
    /** The servers refuse to run as root. */
    private static final boolean ROOT = System.getProperty("user.name").equals("root");

    final String password = UUID.randomUUID().toString();
    final Path folder;
    final int port;

    DatabaseServer(Path folder) throws IOException {
        this.folder = giveToServer(folder);
        try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            this.port = free.getLocalPort();
        }
    }

    /** Returns the JDBC URL, with its user and password. More parameters can follow an ampersand. */
    public String url() {
        return urlThrough(port);
    }

    public abstract void stop() throws Exception;

    /** Returns the URL of a proxy on that loopback port. */
    abstract String urlThrough(int proxyPort);

    /** Returns a query that waits for that many seconds. */
    abstract String sleep(double seconds);

    /** Returns a query whose first 1,000 rows arrive at once, and whose next row takes a minute. */
    abstract String rowsThenStall();

    /** Returns a query of the ids of all other sessions, in order. */
    abstract String otherSessions();

    /** Returns a query of the ids of the other sessions that are running a statement which contains the word. */
    abstract String sessionsRunning(String word);

    /** Returns a query of the ids of the sessions that are asleep in a statement. */
    abstract String sleepingSessions();

    /** Returns a statement that ends a session. */
    abstract String kill(long session);

    /** Ends every session but this one, and waits until they are gone. */
    final void endOtherSessions(Connection observer) throws SQLException {
        for (long session : Sql.query(observer, otherSessions())) {
            try {
                Sql.execute(observer, kill(session));
            } catch (SQLException alreadyEnded) {
                // The wait below notices a session that stays.
            }
        }
        Fixtures.awaitThat(() -> Sql.query(observer, otherSessions()).isEmpty());
    }

    /** Looks on the path, then in the other folders. Without the program the tests are skipped, or fail if it is required. */
    static Path find(String program, Stream<Path> otherFolders, String property, String debianPackage) {
        Optional<Path> found = Stream.concat(
                        Stream.of(System.getenv("PATH").split(File.pathSeparator))
                                .map(Path::of),
                        otherFolders)
                .map(bin -> bin.resolve(program))
                .filter(Files::isExecutable)
                .findFirst();
        if (found.isEmpty()) {
            String missing = program + " is not installed (apt-get install " + debianPackage + ")";
            assertThat(Boolean.getBoolean(property)).withFailMessage(missing).isFalse();
            System.err.println("WARNING: SKIPPING JDBC TESTS. " + missing);
            Assumptions.abort(missing);
        }
        return found.orElseThrow();
    }

    final Path write(String file, String text) throws IOException {
        return giveToServer(Files.writeString(folder.resolve(file), text));
    }

    final ProcessBuilder command(Path program, String... arguments) {
        List<String> command = new ArrayList<>();
        if (ROOT) {
            command.addAll(List.of("setpriv", "--reuid=nobody", "--regid=65534", "--clear-groups"));
        }
        command.add(program.toString());
        command.addAll(List.of(arguments));
        return new ProcessBuilder(command).directory(folder.toFile()).redirectErrorStream(true);
    }

    final void run(Path program, String... arguments) throws Exception {
        Process process = command(program, arguments).start();
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        assertThat(process.waitFor()).as(output).isZero();
    }

    private static Path giveToServer(Path path) throws IOException {
        if (ROOT) {
            Files.setOwner(
                    path, path.getFileSystem().getUserPrincipalLookupService().lookupPrincipalByName("nobody"));
        }
        return path;
    }
}
