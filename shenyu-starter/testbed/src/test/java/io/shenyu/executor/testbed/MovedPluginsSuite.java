package io.shenyu.executor.testbed;

import static io.shenyu.executor.testbed.Rig.LONG;
import static io.shenyu.executor.testbed.Rig.assertError;
import static io.shenyu.executor.testbed.Rig.assertGreets;
import static io.shenyu.executor.testbed.Rig.awaitCount;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.grpc.Metadata;
import java.io.IOException;
import java.net.Socket;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.apache.dubbo.rpc.RpcContext;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * The starter in a real gateway. No test measures time: a healthy route that answers while another's provider holds more
 * calls than there are event loops shows that the loops are free.
 */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class MovedPluginsSuite {
    private static final int SLOTS = 16;
    private static final int SLOTS_OF_AN_APPLICATION = 12;
    private static final int SLOTS_OF_A_METHOD = 9;
    private static final int QUEUE = 8;
    private static final int FLOOD = 40;
    private static final Duration DOMAIN_TIMEOUT = Duration.ofMillis(500);
    private static final Duration SHORT = Duration.ofSeconds(2);

    private final int java;
    private final String mode;
    private final List<String> callers = new CopyOnWriteArrayList<>();
    private final List<Replies> held = new ArrayList<>();

    private Rig rig;
    private EmbeddedZooKeeper zooKeeper;
    private Route http;
    private Map<String, Route> healthy;
    private List<Route> registered;

    MovedPluginsSuite(int java, String mode) {
        this.java = java;
        this.mode = mode;
    }

    @BeforeAll
    void start() throws Exception {
        rig = new Rig(Rig.gateway(java, mode)
                .blocking("plugins", "dubbo,grpc,userLookup")
                .blocking("plugins-loaded-later", "userLookup")
                .blocking("mode", mode)
                .blocking("fallback", "fail")
                .blocking("max-concurrency", "" + SLOTS)
                .blocking("max-pending-tasks", "" + QUEUE)
                .blocking("max-retained-bytes", "1MB")
                .blocking("task-timeout", DOMAIN_TIMEOUT.toMillis() + "ms"));
        zooKeeper = rig.keep(new EmbeddedZooKeeper());
        for (String protocol : List.of("dubbo", "tri")) {
            rig.keep(DubboProvider.registered(protocol, protocol, zooKeeper, this::greetAndNoteCaller));
        }
        registered = List.of(
                rig.routes.registered("/registered/dubbo", "dubbo", "dubbo", LONG),
                rig.routes.registered("/registered/triple", "tri", "tri", LONG),
                rig.routes.registered(
                        "/upstreams",
                        "dubbo",
                        "dubbo",
                        LONG,
                        zooKeeper.address() + "?site=east",
                        zooKeeper.address() + "?site=west"));
        rig.routes.useRegistry(zooKeeper.address());
        http = rig.http("/http", Replies.after(Duration.ZERO));
        healthy = Map.of("dubbo", registered.get(0), "grpc", rig.grpc("/grpc", Replies.after(Duration.ZERO), LONG));

        // An interrupt during the JVM's first set-up would break Dubbo for every test.
        Socket leaver = rig.open(registered.get(0));
        awaitCount(() -> rig.meter("submitted_total", "dubbo"), 1);
        leaver.close();
        healthy.values().forEach(rig::assertServes);
        rig.routes.upload("userLookup", Rig.jarOf(LookupPlugin.class));
    }

    private CompletableFuture<String> greetAndNoteCaller(String name) {
        callers.add(RpcContext.getServerAttachment().getAttachment("dubboRemoteAddress"));
        return name.equals("nobody")
                ? CompletableFuture.failedFuture(new IllegalStateException("No such person"))
                : CompletableFuture.completedFuture("Hello " + name);
    }

    /** Its calls end with the test, so that one failure does not take the slots of the tests that follow. */
    private Replies held() {
        Replies replies = Replies.held();
        held.add(replies);
        return replies;
    }

    @AfterEach
    void everySlotIsFreeAgain() {
        held.forEach(Replies::release);
        for (String gauge : List.of("active", "pending", "retained_bytes")) {
            awaitCount(() -> (int) rig.gateway.metric("shenyu_blocking_" + gauge), 0);
        }
    }

    @AfterAll
    void noThreadOfTheExecutorIsLeftAfterAStop() throws Exception {
        try (Rig closed = rig) {
            assertThat(rig.threadDump()).contains("\"shenyu-blocking");
            rig.stopApplication();
            // ZooKeeper names its threads after the one that connected.
            await().untilAsserted(() -> assertThat(rig.threadDump().lines())
                    .filteredOn(line -> !line.contains("-SendThread(") && !line.contains("-EventThread"))
                    .anyMatch(line -> line.startsWith("\"main\""))
                    .noneMatch(line -> line.startsWith("\"shenyu-blocking")));
        }
    }

    private Route route(
            String plugin, String name, Function<String, CompletableFuture<String>> replies, Duration timeout)
            throws IOException {
        return plugin.equals("grpc")
                ? rig.grpc("/grpc-" + name, replies, timeout)
                : rig.dubbo("/dubbo-" + name, replies, timeout);
    }

    @Test
    void theLogSaysWhichPluginRunsInWhichDomain() {
        String suffix = "', in mode " + mode.toUpperCase(Locale.ROOT);
        assertThat(rig.gateway.log())
                .contains("using Java " + java)
                .contains("'dubbo' runs in domain 'dubbo" + suffix)
                .contains("'grpc' runs in domain 'grpc" + suffix)
                .contains("'userLookup' runs in domain 'user-lookup" + suffix);
    }

    @Test
    void theGatewayIsTheReleaseThatWasAskedFor() throws IOException {
        String commandLine =
                Files.readString(Path.of("/proc/" + rig.gateway.process().pid(), "cmdline"));
        assertThat(commandLine).contains("shenyu-web-" + System.getProperty("shenyu.version") + ".jar");
    }

    @Test
    void concurrentRequestsShareEachColdReference() {
        rig.routes.useRegistry(zooKeeper.address());
        callers.clear();

        for (Route route : registered) {
            rig.send(10, route, "Ada").forEach(Rig::assertGreets);
        }
        rig.send(10, registered.get(0), "Ada", "namespace", "blue").forEach(Rig::assertGreets);

        assertThat(callers).hasSize(40).containsOnly(Loopback.HOST);
    }

    @Test
    void aProvidersFailureIsShenYusUsual500AndIsNotRetried() {
        callers.clear();

        assertError(rig.gateway.post(registered.get(0), "nobody"), 500);
        assertError(rig.gateway.post(registered.get(1), "nobody"), 500);

        assertThat(callers).hasSize(2);
    }

    @ParameterizedTest
    @ValueSource(strings = {"dubbo", "grpc"})
    void aFloodedMethodIsRefusedAndHarmsNoOther(String plugin) throws IOException {
        Replies silent = held();
        Function<String, CompletableFuture<String>> application = name ->
                name.endsWith("sibling") ? CompletableFuture.completedFuture("Hello " + name) : silent.apply(name);
        Route flooded = route(plugin, "flooded/slow", application, LONG);
        Route sibling = route(plugin, "flooded/fast", application, LONG);
        int logStart = rig.gateway.log().length();
        int submitted = rig.meter("submitted_total", plugin);
        int rejected = rig.meter("rejections_total", plugin);

        var calls = rig.send(FLOOD, flooded, "Ada");
        awaitCount(() -> rig.meter("submitted_total", plugin) - submitted, FLOOD);
        int active = rig.meter("active", plugin);
        awaitCount(silent::running, active);
        awaitCount(() -> rig.meter("rejections_total", plugin) - rejected, FLOOD - active - QUEUE);

        assertThat(active).isEqualTo(SLOTS_OF_A_METHOD);
        rig.assertServes(http);
        rig.assertServes(healthy.get(plugin));
        assertGreets(rig.gateway.post(sibling, "Ada, the sibling"));

        silent.release();
        var refused =
                calls.stream().filter(call -> call.join().statusCode() != 200).toList();
        assertThat(refused).hasSize(FLOOD - active - QUEUE).allSatisfy(call -> assertError(call, 503));
        assertThat(silent.started()).isEqualTo(active + QUEUE);
        assertThat(silent.peak()).isLessThan(SLOTS);
        assertThat(rig.gateway.log().substring(logStart)).doesNotContain("\tat ");
    }

    @ParameterizedTest
    @ValueSource(strings = {"dubbo", "grpc"})
    void aHungApplicationWithTenBusyMethodsLeavesRoomForOthers(String plugin) throws IOException {
        Replies silent = held();
        List<CompletableFuture<HttpResponse<String>>> calls = new ArrayList<>();
        for (int method = 0; method < 10; method++) {
            calls.addAll(rig.send(2, route(plugin, "hung/" + method, silent, LONG), "Ada"));
        }
        awaitCount(() -> rig.meter("pending", plugin), calls.size() - SLOTS_OF_AN_APPLICATION);
        awaitCount(silent::running, SLOTS_OF_AN_APPLICATION);

        rig.assertServes(healthy.get(plugin));

        silent.release();
        calls.forEach(Rig::assertGreets);
    }

    @Test
    void queuedCallsDoNotBringADeletedProviderBack() throws IOException {
        Replies old = Replies.after(Duration.ZERO);
        Replies next = Replies.after(Duration.ZERO);
        Route route = route("dubbo", "deleted/greet", old, LONG);
        Replies siblings = fillSlotsOf("dubbo", "deleted");
        var queued = queue("dubbo", route);

        rig.routes.deleteMetadata(route);
        siblings.release();
        queued.forEach(call -> assertThat(call.join().statusCode()).isEqualTo(500));
        rig.routes.redirect(route, rig.keep(DubboProvider.direct(next)).port());

        rig.assertServes(route);
        assertThat(List.of(old.started(), next.started())).containsExactly(0, 1);
    }

    @Test
    void queuedCallsGoToTheProviderThatTheirRouteHasNow() throws IOException {
        Replies old = Replies.after(Duration.ZERO);
        Replies next = Replies.after(Duration.ZERO);
        Route route = route("dubbo", "remade/greet", old, LONG);
        Replies siblings = fillSlotsOf("dubbo", "remade");
        var queued = queue("dubbo", route, "namespace", "blue"); // whose reference only a request sets up

        rig.routes.deleteMetadata(route);
        rig.routes.redirect(route, rig.keep(DubboProvider.direct(next)).port());
        siblings.release();

        queued.forEach(Rig::assertGreets);
        assertThat(List.of(old.started(), next.started())).containsExactly(0, queued.size());
    }

    @Test
    void queuedCallsOfADeletedSelectorAreNotSent() throws IOException {
        Replies provider = fillSlotsOf("grpc", "unselected");
        var queued = queue("grpc", route("grpc", "unselected/greet", provider, LONG));

        rig.routes.deleteSelector("grpc", new Route("/grpc-unselected/greet", true));
        provider.release();

        queued.forEach(call -> assertThat(call.join().body()).contains("Can not find selector"));
        assertThat(provider.started()).isEqualTo(SLOTS_OF_AN_APPLICATION);
    }

    /** ShenYu finds a request's metadata before it reads the body. */
    @Test
    void aReferenceFromDeletedMetadataIsReplaced() throws IOException {
        Replies next = Replies.after(Duration.ZERO);
        Route route = route("dubbo", "uploading", Replies.after(Duration.ZERO), LONG);
        Socket slowClient = rig.openWithoutBody(route, "Expect: 100-continue\r\n");
        Rig.readUpTo("100 Continue", slowClient);

        rig.routes.deleteMetadata(route);
        slowClient.getOutputStream().write(route.body("Ada").getBytes(UTF_8));
        Rig.readUpTo("Hello Ada", slowClient);
        rig.routes.redirect(route, rig.keep(DubboProvider.direct(next)).port());

        rig.assertServes(route);
        assertThat(next.started()).isOne();
    }

    @Test
    void updatesUnderTrafficEndInTheLastOne() throws IOException {
        Route route = route("dubbo", "updated", name -> CompletableFuture.completedFuture("Hello from 0"), LONG);
        var done = new AtomicBoolean();
        var traffic = CompletableFuture.runAsync(() -> {
            while (!done.get()) {
                rig.send(SLOTS, route, "Ada").forEach(CompletableFuture::join);
            }
        });
        try {
            for (int update = 1; update <= 4; update++) {
                var greeting = CompletableFuture.completedFuture("Hello from " + update);
                int port = rig.keep(DubboProvider.direct(name -> greeting)).port();
                if (update % 2 == 0) {
                    rig.routes.deleteMetadata(route);
                }
                rig.routes.redirect(route, port);
            }
        } finally {
            done.set(true);
        }
        traffic.join();

        assertThat(rig.gateway.post(route, "Ada").join().body()).contains("Hello from 4");
    }

    /** Returns the provider that holds all the slots which the application may have. */
    private Replies fillSlotsOf(String plugin, String application) throws IOException {
        Replies silent = held();
        rig.send(SLOTS_OF_A_METHOD, route(plugin, application + "/first", silent, LONG), "Ada");
        awaitCount(silent::running, SLOTS_OF_A_METHOD);
        rig.send(
                SLOTS_OF_AN_APPLICATION - SLOTS_OF_A_METHOD,
                route(plugin, application + "/second", silent, LONG),
                "Ada");
        awaitCount(silent::running, SLOTS_OF_AN_APPLICATION);
        return silent;
    }

    private List<CompletableFuture<HttpResponse<String>>> queue(String plugin, Route route, String... headers) {
        var calls = rig.send(4, route, "Ada", headers);
        awaitCount(() -> rig.meter("pending", plugin), calls.size());
        return calls;
    }

    @ParameterizedTest
    @ValueSource(strings = {"dubbo", "grpc"})
    void overlappingRequestsKeepTheirOwnTraceIds(String plugin) throws IOException {
        Replies provider = held();
        Function<String, CompletableFuture<String>> echo = name -> {
            String trace = plugin.equals("grpc")
                    ? GrpcProvider.HEADERS.get().get(Metadata.Key.of("trace-id", Metadata.ASCII_STRING_MARSHALLER))
                    : RpcContext.getServerAttachment().getAttachment("trace-id");
            return name.equals("nobody")
                    ? CompletableFuture.failedFuture(new IllegalStateException("No such person"))
                    : provider.apply(name + " of " + trace + ".");
        };
        Route traced = route(plugin, "traces/traced", echo, LONG);
        Route untraced = route(plugin, "traces/untraced", echo, LONG);
        rig.routes.passOn("trace-id", traced);
        rig.send(8, traced, "nobody", "trace-id", "failed").forEach(call -> assertError(call, 500));

        var without = rig.send(4, untraced, "Ada");
        var with = IntStream.range(0, 12)
                .mapToObj(id -> rig.gateway.post(traced, "Ada" + id, "trace-id", "trace" + id))
                .toList();
        awaitCount(() -> provider.running() + rig.meter("pending", plugin), 16);
        provider.release();

        without.forEach(call -> assertThat(call.join().body()).contains("Ada of null."));
        for (int id = 0; id < with.size(); id++) {
            assertThat(with.get(id).join().body()).contains("Ada" + id + " of trace" + id + ".");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"dubbo", "grpc"})
    void theDeadlineCoversTheReply(String plugin) throws IOException {
        Replies silent = held();
        Route route = route(plugin, "silent", silent, SHORT);
        int logStart = rig.gateway.log().length();
        int timedOut = rig.meter("completed_total", plugin, "timed_out");

        rig.send(8, route, "Ada").forEach(call -> assertError(call, 504));

        awaitCount(silent::started, 8);
        awaitCount(silent::cancelled, plugin.equals("grpc") ? 8 : 0);
        awaitCount(() -> rig.meter("active", plugin), 0);
        assertThat(rig.meter("completed_total", plugin, "timed_out")).isEqualTo(timedOut + 8);
        assertThat(rig.gateway.log().substring(logStart)).doesNotContain(" ERROR ");
    }

    @ParameterizedTest
    @ValueSource(strings = {"dubbo", "grpc"})
    void aRouteThatAllowsMoreTimeThanTheDomainGetsIt(String plugin) throws IOException {
        rig.assertServes(route(plugin, "slow", Replies.after(DOMAIN_TIMEOUT.multipliedBy(2)), LONG));
    }

    @ParameterizedTest
    @ValueSource(strings = {"dubbo", "grpc"})
    void aBodyIsChargedUntilItsReply(String plugin) throws IOException {
        Replies silent = held();
        Route route = route(plugin, "large", silent, LONG);
        String name = "Ada" + "a".repeat(200_000);

        var admitted = rig.send(2, route, name);
        awaitCount(silent::running, 2);
        assertError(rig.gateway.post(route, name), 503);

        assertThat(rig.meter("rejections_total", plugin, "memory_limit")).isOne();
        silent.release();
        admitted.forEach(Rig::assertGreets);
        assertThat(silent.started()).isEqualTo(2);
    }

    @Test
    void aClientThatLeavesCancelsItsGrpcCall() throws IOException {
        Replies silent = held();
        Route route = route("grpc", "left", silent, LONG);
        int logStart = rig.gateway.log().length();

        leaveDuringCalls(route, silent, 8);

        awaitCount(silent::cancelled, 8);
        awaitCount(() -> rig.meter("active", "grpc"), 0);
        assertThat(rig.gateway.log().substring(logStart)).doesNotContain("\tat ");
    }

    @Test
    void anAbandonedDubboCallKeepsItsSlotUntilItsReply() throws IOException {
        Replies silent = held();

        leaveDuringCalls(route("dubbo", "left", silent, LONG), silent, 8);

        awaitCount(() -> rig.meter("running_after_cancellation", "dubbo"), 8);
        rig.assertServes(healthy.get("dubbo"));
        awaitCount(() -> rig.meter("active", "dubbo"), 8);
        silent.release();
    }

    private void leaveDuringCalls(Route route, Replies provider, int clients) throws IOException {
        List<Socket> sockets = new ArrayList<>();
        for (int i = 0; i < clients; i++) {
            sockets.add(rig.open(route));
        }
        awaitCount(provider::running, clients);
        for (Socket socket : sockets) {
            socket.close();
        }
    }

    @Test
    void anUploadedPluginBlocksInItsDomain() {
        Replies directory = held();
        Replies upstream = held();
        Route route = lookedUp("/looked-up", directory, upstream, LONG);
        int submitted = rig.meter("submitted_total", "user-lookup");

        var calls = rig.send(8, route, "Ada");
        awaitCount(directory::running, 8);
        rig.assertServes(http);
        assertThat(rig.meter("submitted_total", "user-lookup")).isEqualTo(submitted + 8);

        directory.release();
        awaitCount(upstream::running, 8);
        assertThat(rig.meter("active", "user-lookup"))
                .as("the rest of the chain holds no slot")
                .isZero();

        upstream.release();
        for (CompletableFuture<HttpResponse<String>> call : calls) {
            assertGreets(call);
            assertThat(call.join().headers().firstValue("Lookup")).hasValue("Hello plugin");
            assertThat(call.join().headers().firstValue("Lookup-Thread").orElseThrow())
                    .startsWith(mode.equals("virtual") ? "VirtualThread[" : "Thread[")
                    .contains("shenyu-blocking");
        }
    }

    @Test
    void anUploadedPluginThatTimesOutEndsTheChain() {
        Replies upstream = Replies.after(Duration.ZERO);
        Route route = lookedUp("/not-looked-up", held(), upstream, Duration.ZERO);

        rig.send(8, route, "Ada").forEach(call -> assertError(call, 504));

        awaitCount(() -> rig.meter("active", "user-lookup"), 0);
        assertThat(upstream.started()).isZero();
    }

    private Route lookedUp(String path, Replies directory, Replies upstream, Duration timeout) {
        rig.lookUp(path, directory, timeout);
        return rig.http(path, upstream);
    }
}
