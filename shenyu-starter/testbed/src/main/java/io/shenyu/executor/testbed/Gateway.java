package io.shenyu.executor.testbed;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.awaitility.Awaitility.await;

import io.shenyu.executor.Domain;
import io.shenyu.executor.starter.ShenyuStarterAutoConfiguration;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.shenyu.common.utils.DigestUtils;

/** A {@link GatewayApplication} in a JVM of its own, with two event loops. */
public final class Gateway implements AutoCloseable {
    private static final Duration PATIENCE = Duration.ofMinutes(2);
    private static final List<String> DUBBO_OPTIONS = List.of(
            "-Ddubbo.application.register-mode=interface", // Otherwise the gateway listens on all interfaces.
            "-Ddubbo.application.enable-file-cache=false",
            "-Ddubbo.application.logger=slf4j",
            "-Ddubbo.consumer.injvm=false",
            "-Ddubbo.consumer.scope=remote");

    private final int port = Loopback.freePort();
    private final int metricsPort = Loopback.freePort();
    private final String localKey = UUID.randomUUID().toString();
    private final HttpClient client =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private final Path log;
    private final Process process;

    private Gateway(Builder builder) throws IOException {
        log = builder.log;
        List<String> command = new ArrayList<>();
        command.add(builder.jdk.resolve("bin/java").toString());
        command.addAll(Loopback.jvmOptions(Objects.requireNonNull(log.getParent())));
        command.addAll(DUBBO_OPTIONS);
        command.addAll(builder.jvmOptions);
        command.addAll(List.of(
                "-cp",
                builder.stock ? withoutOurJars(builder.classPath) : builder.classPath,
                builder.mainClass.getName(),
                "--server.port=" + port,
                "--shenyu.metrics.port=" + metricsPort,
                "--shenyu.local.sha512Key=" + DigestUtils.sha512Hex(localKey)));
        command.addAll(builder.properties);
        process = new ProcessBuilder(command)
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();
    }

    public static Builder builder(Path log) {
        return new Builder(log.toAbsolutePath());
    }

    static List<Path> ourJars() {
        return Stream.of(Domain.class, ShenyuStarterAutoConfiguration.class)
                .map(type -> type.getProtectionDomain().getCodeSource().getLocation())
                .map(location -> Path.of(URI.create(location.toString())).normalize())
                .toList();
    }

    private static String withoutOurJars(String classPath) {
        List<Path> ours = ourJars();
        return Stream.of(classPath.split(File.pathSeparator))
                .filter(entry -> !ours.contains(Path.of(entry).toAbsolutePath().normalize()))
                .collect(Collectors.joining(File.pathSeparator));
    }

    public int port() {
        return port;
    }

    public Process process() {
        return process;
    }

    public String log() {
        try {
            return new String(Files.readAllBytes(log), UTF_8); // Its last character may be half written.
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    void awaitLog(int times, Predicate<String> line) {
        await("a line in " + log)
                .atMost(PATIENCE)
                .failFast("The gateway stopped; see " + log, () -> !process.isAlive())
                .until(() -> log().lines().filter(line).count() >= times);
    }

    /** Returns what ShenYu's metrics endpoint serves. */
    public String metrics() {
        return client.sendAsync(request(metricsPort, "/metrics").build(), BodyHandlers.ofString())
                .join()
                .body();
    }

    /** Returns the sum of a meter's series that have all of these labels, each written as {@code domain="grpc"}. */
    public double metric(String name, String... labels) {
        return metrics()
                .lines()
                .filter(line -> line.startsWith(name + "{") && Stream.of(labels).allMatch(line::contains))
                .mapToDouble(line -> Double.parseDouble(line.substring(line.lastIndexOf(' '))))
                .reduce(Double::sum)
                .orElseThrow(() -> new IllegalStateException("No series " + name + List.of(labels)));
    }

    /** Asks the route to greet someone. */
    public CompletableFuture<HttpResponse<String>> post(Route route, String name, String... headers) {
        return post(route.path(), route.body(name), headers);
    }

    void configure(String path, String json) {
        configure(path, post("/shenyu" + path, json, "localKey", localKey));
    }

    void configure(String pathAndQuery) {
        var request = request(port, "/shenyu" + pathAndQuery).header("localKey", localKey);
        configure(pathAndQuery, client.sendAsync(request.build(), BodyHandlers.ofString()));
    }

    private void configure(String path, CompletableFuture<HttpResponse<String>> call) {
        if (call.join().statusCode() != 200) {
            throw new IllegalStateException(path + " answered " + call.join().body() + "; see " + log);
        }
    }

    /** Stops the application, and leaves its JVM running. */
    void stopApplication() throws IOException {
        process.getOutputStream().write('\n');
        process.getOutputStream().flush();
        awaitLog(1, GatewayApplication.STOPPED::equals);
    }

    private CompletableFuture<HttpResponse<String>> post(String path, String json, String... headers) {
        HttpRequest.Builder request =
                request(port, path).header("Content-Type", "application/json").POST(BodyPublishers.ofString(json));
        if (headers.length > 0) {
            request.headers(headers);
        }
        return client.sendAsync(request.build(), BodyHandlers.ofString());
    }

    private static HttpRequest.Builder request(int port, String path) {
        return HttpRequest.newBuilder(URI.create("http://" + Loopback.HOST + ":" + port + path))
                .timeout(PATIENCE);
    }

    @Override
    public void close() {
        process.destroyForcibly().onExit().join();
    }

    /** By default the gateway has this JVM's JDK and class path. */
    public static final class Builder {
        private final Path log;
        private final List<String> jvmOptions = new ArrayList<>();
        private final List<String> properties = new ArrayList<>();
        private Path jdk = Path.of(System.getProperty("java.home"));
        private String classPath = System.getProperty("java.class.path");
        private Class<?> mainClass = GatewayApplication.class;
        private boolean stock;

        private Builder(Path log) {
            this.log = log;
        }

        public Builder jdk(Path home) {
            jdk = home;
            return this;
        }

        public Builder jvmOptions(String... options) {
            jvmOptions.addAll(List.of(options));
            return this;
        }

        public Builder classPath(String entries) {
            classPath = entries;
            return this;
        }

        /** Names a class whose {@code main} calls {@link GatewayApplication#run}. */
        public Builder mainClass(Class<?> main) {
            mainClass = main;
            return this;
        }

        /** Leaves the library and the starter off the class path. */
        public Builder stock() {
            stock = true;
            return this;
        }

        public Builder property(String key, String value) {
            properties.add("--" + key + "=" + value);
            return this;
        }

        /** Sets a property under {@code shenyu.execution.blocking}. */
        public Builder blocking(String key, String value) {
            return property("shenyu.execution.blocking." + key, value);
        }

        /** Returns once the gateway serves. */
        public Gateway start() throws IOException {
            var gateway = new Gateway(this);
            try {
                gateway.awaitLog(1, GatewayApplication.STARTED::equals);
                return gateway;
            } catch (RuntimeException e) {
                gateway.close();
                throw e;
            }
        }
    }
}
