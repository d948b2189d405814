package io.shenyu.executor.carrierbench;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.shenyu.executor.carrierbench.server.Serving;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A run of h2load. */
final class Load {
    /**
     * h2load paces each connection by a timer of 10 ms or more, and opens connections whole milliseconds apart. With a
     * prime number of them, their turns interleave evenly at up to 4,100 requests a second.
     */
    private static final int PACED_CONNECTIONS = 41;

    private static final Pattern SUMMARY =
            Pattern.compile("(?s)(\\d+) failed, .*status codes: (\\d+) 2xx, .*\\((\\d+)\\) data");

    private final String url;
    private final Process process;

    private Load(String url, String... options) throws IOException {
        List<String> command = new ArrayList<>(List.of("h2load", "--h1", "--connection-inactivity-timeout=20", url));
        command.addAll(List.of(options));
        var builder = new ProcessBuilder(command).redirectErrorStream(true);
        builder.environment().put("LIBEV_FLAGS", "1"); // select() sleeps for microseconds, epoll for whole milliseconds
        this.url = url;
        process = builder.start();
    }

    /** Sends so many requests as fast as they are answered, and fails on any error. */
    static void flatOut(String url, int connections, int requests) throws IOException {
        new Load(url, "--clients=" + connections, "--requests=" + requests).awaitSuccess();
    }

    static Load paced(String url, int rate, double seconds, Path log) throws IOException {
        Files.deleteIfExists(log); // h2load appends
        double ratePerConnection = (double) rate / PACED_CONNECTIONS;
        return new Load(
                url,
                "--clients=" + PACED_CONNECTIONS,
                "--rate=1",
                "--rate-period=" + Math.max(1, 1000 / rate) + "ms",
                "--rps=" + ratePerConnection,
                "--requests=" + PACED_CONNECTIONS * (long) Math.ceil(ratePerConnection * seconds),
                "--log-file=" + log);
    }

    void awaitSuccess() throws IOException {
        long errors = awaitErrors();
        if (errors > 0) {
            throw new IOException(errors + " requests to " + url + " failed");
        }
    }

    /** Waits for the end, and returns the number of failed requests. Bodies of the wrong size count as at least one. */
    long awaitErrors() throws IOException {
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        Matcher summary = SUMMARY.matcher(output);
        if (process.onExit().join().exitValue() != 0 || !summary.find()) {
            throw new IOException("h2load failed: " + output);
        }
        boolean rightSize =
                Long.parseLong(summary.group(3)) == Long.parseLong(summary.group(2)) * Serving.REPLY.length();
        return Math.max(Long.parseLong(summary.group(1)), rightSize ? 0 : 1);
    }

    /** Returns the logged requests that were sent between two times, in the order of sending. */
    static List<Request> sentBetween(Path log, long fromMicros, long toMicros) throws IOException {
        return Files.readAllLines(log).stream()
                .map(line -> line.split("\t", -1))
                .map(columns -> new Request(Long.parseLong(columns[0]), Long.parseLong(columns[2])))
                .filter(request -> request.sentMicros >= fromMicros && request.sentMicros < toMicros)
                .sorted(Comparator.comparingLong(Request::sentMicros))
                .toList();
    }

    record Request(long sentMicros, long latencyMicros) {}
}
