package io.shenyu.executor.agent;

import static io.shenyu.executor.agent.Rig.A_WHILE;
import static io.shenyu.executor.agent.Rig.PATIENCE;
import static io.shenyu.executor.agent.Rig.endsWithin;
import static java.util.Map.entry;
import static org.assertj.core.api.Assertions.assertThat;

import io.shenyu.executor.Domain;
import io.shenyu.executor.ExecutionMode;
import io.shenyu.executor.TaskHandle;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledForJreRange;
import org.junit.jupiter.api.condition.JRE;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Holds each cell of the table in docs/clients.md against the real client, and prints how long each stop took. */
class ClientsIT {
    private static final Map<String, Client.Factory> CLIENTS = Map.ofEntries(
            entry("`Socket`", rig -> SocketClients.keepingItsSocket(rig, Route.DIRECT)),
            entry("`SSLSocket`", rig -> SocketClients.keepingItsSocket(rig, Route.TLS)),
            entry("`HttpURLConnection`", HttpClients::urlConnection),
            entry("Apache HttpClient 4", HttpClients::apache4),
            entry("Apache HttpClient 5", HttpClients::apache5),
            entry("OkHttp on HTTP/1.1", HttpClients::okHttp),
            entry("OpenFeign", HttpClients::feign),
            entry("Amazon S3", HttpClients::s3),
            entry("Jedis", RedisClients::jedis),
            entry("MongoDB", MongoDbClient::start),
            entry("Jakarta Mail", MailClient::start),
            entry("The JDK's `HttpClient`", HttpClients::jdk),
            entry("The JDK's `HttpClient`, in a streamed body", HttpClients::jdkStreamed),
            entry("gRPC", Http2Clients::grpc),
            entry("OkHttp on HTTP/2", Http2Clients::okHttp),
            entry("JSch", SshClient::start),
            entry("JNDI LDAP", LdapClient::start),
            entry("Lettuce", RedisClients::lettuce),
            entry("Kafka's producer", KafkaClient::start),
            entry("A child process, in `waitFor`", ChildProcesses::waitedFor));

    private static final Map<String, Client.Factory> HOOKS = Map.of(
            "Apache HttpClient 5", HttpClients::apache5WithHook,
            "The JDK's `HttpClient`, in a streamed body", HttpClients::jdkStreamedWithHook,
            "Lettuce", RedisClients::lettuceWithHook,
            "A child process, in `waitFor`", ChildProcesses::withHook);

    /** Their servers count connections. JSch is shared too, but could not make a second. */
    private static final Set<String> SHARED = Set.of("gRPC", "OkHttp on HTTP/2", "Kafka's producer");

    private static final String STOPS = "Stops";
    private static final String HOLDS = "Holds its slot";
    private static final String GOES_ON = "Goes on";

    record Row(String client, String platform, String withAgent, String virtual) {
        @Override
        public String toString() {
            return client;
        }
    }

    static List<Row> table() throws IOException {
        return Files.readAllLines(Path.of("../docs/clients.md")).stream()
                .dropWhile(line -> !line.startsWith("| Client |"))
                .takeWhile(line -> line.startsWith("|"))
                .skip(2)
                .map(line -> line.split(" ?\\| ?", -1))
                .map(cells -> new Row(cells[1], cells[2], cells[3], cells[4]))
                .toList();
    }

    static Stream<String> hooks() {
        return HOOKS.keySet().stream().sorted();
    }

    @Test
    @Tag("without-agent")
    void theTableHasEachClient() throws IOException {
        assertThat(table()).extracting(Row::client).containsExactlyInAnyOrderElementsOf(CLIENTS.keySet());
    }

    @ParameterizedTest
    @MethodSource("table")
    @Tag("without-agent")
    void onAPlatformThread(Row row) throws Exception {
        check(row.client(), "platform", ExecutionMode.PLATFORM, row.platform());
    }

    @ParameterizedTest
    @MethodSource("table")
    @Tag("with-agent")
    void withTheAgent(Row row) throws Exception {
        check(row.client(), "agent", ExecutionMode.PLATFORM, row.withAgent());
    }

    @ParameterizedTest
    @MethodSource("table")
    @Tag("without-agent")
    @EnabledForJreRange(min = JRE.JAVA_21)
    void onAVirtualThread(Row row) throws Exception {
        check(row.client(), "virtual", ExecutionMode.VIRTUAL, row.virtual());
    }

    @ParameterizedTest
    @MethodSource("hooks")
    @Tag("without-agent")
    void eachHookStopsItsCallWithNoInterrupt(String client) throws Exception {
        try (var rig = new Rig()) {
            Domain domain = rig.domain(ExecutionMode.PLATFORM, it -> it.interruptOnCancel(false));
            check(rig, domain, HOOKS.get(client).start(rig), client + ", hook", STOPS);
        }
    }

    private static void check(String name, String column, ExecutionMode mode, String cell) throws Exception {
        try (var rig = new Rig()) {
            int connections =
                    check(rig, rig.domain(mode, it -> {}), CLIENTS.get(name).start(rig), name + ", " + column, cell);
            if (SHARED.contains(name)) {
                assertThat(connections).as("new connections").isZero();
            }
        }
    }

    /** Returns how many connections the client opened after its first call. */
    private static int check(Rig rig, Domain domain, Client client, String label, String cell) throws Exception {
        String expected = switch (cell) {
            case "Stops, but may send it again" -> STOPS;
            case "Holds its slot on 17" -> Runtime.version().feature() == 17 ? HOLDS : STOPS;
            default -> cell;
        };
        assertThat(domain.call(() -> client.echo(1))).isEqualTo(1);
        int connections = rig.connections.get();
        TaskHandle<Integer> call = domain.submit(() -> client.echo(Stall.NUMBER));
        CompletableFuture<Void> slotFree = call.termination().toCompletableFuture();
        assertThat(endsWithin(PATIENCE, rig.stall.arrived)).as("arrived").isTrue();
        assertThat(endsWithin(Duration.ofMillis(50), slotFree))
                .as("ended by itself")
                .isFalse();

        long start = System.nanoTime();
        call.cancel();
        boolean freed = endsWithin(expected.equals(HOLDS) ? A_WHILE : PATIENCE, slotFree);
        boolean seen = freed && endsWithin(expected.equals(STOPS) ? PATIENCE : A_WHILE, rig.stall.abandoned);
        if (seen) {
            System.out.println("Stopped in " + (System.nanoTime() - start) / 1_000_000 + " ms: " + label);
        }
        assertThat(seen ? STOPS : freed ? GOES_ON : HOLDS).isEqualTo(expected);

        rig.stall.released.complete(null);
        assertThat(endsWithin(PATIENCE, slotFree))
                .as("ended after the late reply")
                .isTrue();
        for (int number : List.of(2, 3)) {
            assertThat(domain.call(() -> client.echo(number)))
                    .as("the next call's reply")
                    .isEqualTo(number);
        }
        if (!cell.endsWith("again")) {
            assertThat(rig.stall.requests).as("times that the request was sent").hasValue(1);
        }
        return rig.connections.get() - connections;
    }
}
