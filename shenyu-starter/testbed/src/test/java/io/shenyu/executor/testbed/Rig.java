package io.shenyu.executor.testbed;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.Socket;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A gateway under test, the providers that were started for it, and what tests ask of them. */
final class Rig implements AutoCloseable {
    /** Longer than any test, for calls that must not time out. */
    static final Duration LONG = Duration.ofMinutes(2);

    final Gateway gateway;
    final Routes routes;
    private final Deque<AutoCloseable> resources = new ArrayDeque<>();
    private boolean stopped;

    Rig(Gateway.Builder builder) throws IOException {
        gateway = builder.start();
        routes = new Routes(gateway);
    }

    static Gateway.Builder gateway(int java, String name) {
        String variable = "JAVA" + java + "_HOME";
        String log = "%s-java%d-%s.log".formatted(System.getProperty("shenyu.version"), java, name);
        return Gateway.builder(Path.of("target", "gateways", log))
                .jdk(Path.of(Objects.requireNonNull(System.getenv(variable), "Set " + variable)))
                .jvmOptions("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-Xmx512m")
                .classPath(classPath());
    }

    /** The gateway does not get the tests' classes, or ShenYu would not load the uploaded one itself. */
    static String classPath() {
        return Stream.of(System.getProperty("java.class.path").split(File.pathSeparator))
                .filter(entry -> !entry.endsWith("test-classes"))
                .collect(Collectors.joining(File.pathSeparator));
    }

    <T extends AutoCloseable> T keep(T resource) {
        resources.push(resource);
        return resource;
    }

    Route http(String path, Replies replies) {
        return routes.http(path, keep(new HttpProvider(replies)).port());
    }

    Route grpc(String path, Function<String, CompletableFuture<String>> replies, Duration timeout) throws IOException {
        return routes.grpc(path, keep(new GrpcProvider(replies)).port(), timeout);
    }

    Route dubbo(String path, Function<String, CompletableFuture<String>> replies, Duration timeout) {
        return routes.dubbo(path, keep(DubboProvider.direct(replies)).port(), timeout);
    }

    List<CompletableFuture<HttpResponse<String>>> send(int requests, Route route, String name, String... headers) {
        return Stream.generate(() -> gateway.post(route, name, headers))
                .limit(requests)
                .toList();
    }

    /** Has the uploaded {@link LookupPlugin} ask the directory about each request of a route. */
    void lookUp(String path, Replies directory, Duration timeout) {
        String url = "http://" + Loopback.HOST + ":"
                + keep(new HttpProvider(directory)).port();
        routes.select("userLookup", path, List.of(), Map.of("url", url, "timeout", timeout.toMillis()));
    }

    /** Sends a request whose client leaves when the socket is closed. */
    Socket open(Route route) throws IOException {
        Socket socket = openWithoutBody(route, "");
        socket.getOutputStream().write(route.body("Ada").getBytes(UTF_8));
        return socket;
    }

    /** Each of the further headers ends with a line break. */
    Socket openWithoutBody(Route route, String headers) throws IOException {
        String head = "POST %s HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\nContent-Length: %d"
                .formatted(route.path(), route.body("Ada").length());
        var socket = keep(new Socket(InetAddress.getLoopbackAddress(), gateway.port()));
        socket.setSoTimeout((int) LONG.toMillis());
        socket.getOutputStream().write((head + "\r\n" + headers + "\r\n").getBytes(UTF_8));
        return socket;
    }

    static void readUpTo(String text, Socket socket) throws IOException {
        var read = new StringBuilder();
        while (read.indexOf(text) < 0) {
            int next = socket.getInputStream().read();
            assertThat(next).as("The response ended after: %s", read).isNotNegative();
            read.append((char) next);
        }
    }

    String threadDump() throws IOException {
        String jstack = System.getenv("JAVA21_HOME") + "/bin/jstack";
        Process dump = new ProcessBuilder(jstack, "" + gateway.process().pid()).start();
        return new String(dump.getInputStream().readAllBytes(), UTF_8);
    }

    void assertServes(Route route) {
        assertGreets(gateway.post(route, "Ada"));
    }

    static void assertGreets(CompletableFuture<HttpResponse<String>> call) {
        assertThat(call.join().body()).contains("Hello Ada");
        assertThat(call.join().statusCode()).isEqualTo(200);
    }

    /** Checks ShenYu's format too. */
    static void assertError(CompletableFuture<HttpResponse<String>> call, int status) {
        HttpResponse<String> response = call.orTimeout(30, TimeUnit.SECONDS).join();
        assertThat(response.statusCode()).as(response.body()).isEqualTo(status);
        assertThat(response.headers().firstValue("Content-Type")).hasValue("application/json");
        JsonObject body = JsonParser.parseString(response.body()).getAsJsonObject();
        assertThat(body.get("code").getAsInt()).isEqualTo(status);
        assertThat(body.get("message").getAsString()).isNotBlank();
    }

    /** Reads one of our meters from ShenYu's endpoint. */
    int meter(String name, String domain, String... labels) {
        String[] all = Stream.concat(Stream.of("domain=\"" + domain + "\""), Stream.of(labels))
                .toArray(String[]::new);
        return (int) gateway.metric("shenyu_blocking_" + name, all);
    }

    static void awaitCount(Callable<Integer> count, int expected) {
        await().atMost(Duration.ofSeconds(30))
                .pollInterval(Duration.ofMillis(20))
                .untilAsserted(() -> assertThat(count.call()).isEqualTo(expected));
    }

    static byte[] jarOf(Class<?> type) throws IOException {
        String entry = type.getName().replace('.', '/') + ".class";
        var bytes = new ByteArrayOutputStream();
        try (var jar = new JarOutputStream(bytes);
                InputStream classFile = type.getResourceAsStream("/" + entry)) {
            jar.putNextEntry(new JarEntry(entry));
            classFile.transferTo(jar);
        }
        return bytes.toByteArray();
    }

    /** Stops the application, and leaves its JVM running. */
    void stopApplication() throws IOException {
        assertOnLoopback();
        stopped = true;
        gateway.stopApplication();
    }

    /** Sends SIGTERM. {@link Process#destroy} would also close the gateway's input, which is another way to end it. */
    void terminate() throws IOException {
        assertOnLoopback();
        stopped = true;
        gateway.process().toHandle().destroy();
    }

    private void assertOnLoopback() throws IOException {
        assertThat(Loopback.strangers(gateway.process().pid())).isEmpty();
        assertThat(Loopback.strangers(ProcessHandle.current().pid())).isEmpty();
    }

    /** Also checks that neither JVM has a socket off loopback. */
    @Override
    public void close() throws Exception {
        try (gateway) {
            if (!stopped) {
                assertOnLoopback();
            }
        } finally {
            while (!resources.isEmpty()) {
                resources.pop().close();
            }
        }
    }
}
