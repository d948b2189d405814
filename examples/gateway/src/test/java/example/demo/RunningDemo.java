package example.demo;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The packaged demo in a JVM of its own, and a client for it. */
final class RunningDemo implements AutoCloseable {
    private static final Pattern READY = Pattern.compile("ready.*(http://127\\.0\\.0\\.1:\\d+)/");

    private final HttpClient client =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private final Path log = Files.createTempFile(Path.of("target"), "demo", ".log");
    private final Process jvm;
    private final String url;

    RunningDemo(String... settings) throws Exception {
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-jar",
                "target/gateway.jar",
                "--server.port=0",
                // Boot 3.5's Reactor Netty can stop reading a connection that is used again (reactor-netty#4361).
                "--server.netty.max-keep-alive-requests=1"));
        command.addAll(List.of(settings));
        jvm = new ProcessBuilder(command)
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();
        try {
            awaitThat(() -> !jvm.isAlive() || READY.matcher(log()).find());
            Matcher ready = READY.matcher(log());
            assertThat(ready.find()).as(log()).isTrue();
            url = ready.group(1);
            // On a busy machine, setting the reference up can outlast the first calls' deadlines.
            awaitThat(() -> post("/dubbo", "first").join().statusCode() != 504);
        } catch (Throwable failure) {
            close();
            throw failure;
        }
    }

    static void awaitThat(Callable<Boolean> condition) {
        await().atMost(Duration.ofSeconds(90))
                .pollInterval(Duration.ofMillis(50))
                .until(condition);
    }

    CompletableFuture<HttpResponse<String>> post(String path, String body, String... header) {
        HttpRequest.Builder request = request(path).POST(HttpRequest.BodyPublishers.ofString(body));
        return client.sendAsync(
                (header.length == 0 ? request : request.headers(header)).build(), BodyHandlers.ofString());
    }

    HttpResponse<String> get(String path) throws Exception {
        return client.send(request(path).build(), BodyHandlers.ofString());
    }

    HttpResponse<Stream<String>> stream(String path) throws Exception {
        return client.send(request(path).build(), BodyHandlers.ofLines());
    }

    /** Returns the one Prometheus sample of the domain {@code dubbo} that has this name and these labels. */
    double dubboMetric(String name, String... labels) throws Exception {
        List<String> samples = get("/actuator/prometheus")
                .body()
                .lines()
                .filter(line -> line.startsWith("shenyu_blocking_" + name + "{domain=\"dubbo\""))
                .filter(line -> Stream.of(labels).allMatch(line::contains))
                .toList();
        assertThat(samples).hasSize(1);
        return Double.parseDouble(samples.get(0).replaceFirst(".* ", ""));
    }

    String log() throws IOException {
        return Files.readString(log);
    }

    /** Sends SIGTERM. */
    CompletableFuture<Process> terminate() {
        jvm.destroy();
        return jvm.onExit();
    }

    @Override
    public void close() {
        jvm.destroyForcibly().onExit().join();
    }

    private HttpRequest.Builder request(String path) {
        return HttpRequest.newBuilder(URI.create(url + path)).timeout(Duration.ofSeconds(60));
    }
}
