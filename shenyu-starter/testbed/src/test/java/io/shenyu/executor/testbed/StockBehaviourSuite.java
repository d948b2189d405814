package io.shenyu.executor.testbed;

import static io.shenyu.executor.testbed.Rig.LONG;
import static io.shenyu.executor.testbed.Rig.assertError;
import static io.shenyu.executor.testbed.Rig.assertGreets;
import static io.shenyu.executor.testbed.Rig.awaitCount;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.net.Socket;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Sinks;
import reactor.netty.DisposableServer;
import reactor.netty.http.server.HttpServer;

/** What a gateway does with and without the starter, with the default limits of the starter and of ShenYu Admin. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class StockBehaviourSuite {
    private static final Duration REGISTERED_TIMEOUT = Duration.ofSeconds(3);

    private final List<String> alarms = new CopyOnWriteArrayList<>();
    private final Gateway.Builder gateway;

    private Replies held = Replies.held();

    Rig rig;

    StockBehaviourSuite(Gateway.Builder gateway) {
        this.gateway = gateway;
    }

    @BeforeAll
    void start() throws IOException {
        DisposableServer admin = HttpServer.create()
                .host(Loopback.HOST)
                .route(routes -> routes.post(
                        "/alert/report",
                        (request, response) -> request.receive()
                                .aggregate()
                                .asString()
                                .doOnNext(alarms::add)
                                .then()))
                .bindNow();
        rig = new Rig(gateway.property("shenyu.alert.enabled", "true")
                .property("shenyu.alert.admins", Loopback.HOST + ":" + admin.port()));
        rig.keep(admin::disposeNow);
        rig.routes.useSharedPool();
        rig.routes.upload("userLookup", Rig.jarOf(LookupPlugin.class));
        rig.routes.upload("digest", Rig.jarOf(DigestPlugin.class));
    }

    /** So that one failure does not take the slots of the tests that follow. */
    @AfterEach
    void releaseCalls() {
        held.release();
        held = Replies.held();
    }

    @AfterAll
    void stop() throws Exception {
        rig.close();
    }

    /** A method of 15 s at 80 calls a second has 1,200 in flight. */
    @Test
    void aSlowMethodAndItsFastSiblingAreBothServed() {
        Route slow = rig.dubbo("/shop/slow", held, LONG);
        Route fast = rig.dubbo("/shop/fast", Replies.after(Duration.ZERO), LONG);
        List<CompletableFuture<HttpResponse<String>>> calls = new ArrayList<>();
        while (calls.size() < 1_200) {
            calls.addAll(rig.send(100, slow, "Ada")); // no more than the listen backlog
            awaitCount(held::running, calls.size());
        }

        rig.assertServes(fast);

        held.release();
        calls.forEach(Rig::assertGreets);
    }

    @Test
    void largeBodiesAndATinyOneAreAllServed() {
        Route route = rig.dubbo("/large", name -> held.apply(name.substring(0, 3)), LONG);

        var large = rig.send(24, route, "Ada" + "a".repeat(1_500_000));
        awaitCount(held::running, 24);
        var tiny = rig.gateway.post(route, "Ada");
        awaitCount(held::running, 25);

        held.release();
        large.forEach(Rig::assertGreets);
        assertGreets(tiny);
    }

    @Test
    void aTimeoutInAnAttachmentCounts() {
        Route route = rig.dubbo("/patient", Replies.after(Duration.ofSeconds(4)), Duration.ZERO);
        rig.routes.passOn("timeout", route);

        assertGreets(rig.gateway.post(route, "Ada", "timeout", "60000"));
    }

    /** Returns the alarms that eight calls raise when their provider outlasts its route's timeout. */
    List<String> alarmsOfCallsThatFailWith(int status) {
        Route route = rig.dubbo("/outlasting", Replies.held(), REGISTERED_TIMEOUT);

        rig.send(8, route, "Ada").forEach(call -> assertError(call, status));

        await().atMost(LONG).until(() -> !alarms.isEmpty());
        return alarms;
    }

    @Test
    void eachServerSentEventArrivesBeforeTheNextIsSent() throws IOException {
        Sinks.Many<String> events = Sinks.many().unicast().onBackpressureBuffer();
        Socket client = rig.open(streaming("/events", events.asFlux()));

        for (String event : List.of("data: one\n\n", "data: two\n\n")) {
            events.tryEmitNext(event).orThrow();
            Rig.readUpTo(event, client);
        }
        assertHoldsNoSlot();
        events.tryEmitComplete().orThrow();
    }

    @Test
    void aSlowConsumerHoldsItsProviderBack() throws IOException {
        String event = "data: " + "a".repeat(1 << 16) + "\n\n";
        long socketBuffers = 64 << 20; // more than Linux lets those of two connections hold
        var sent = new AtomicLong();
        Flux<String> endless =
                Flux.<String>generate(sink -> sink.next(event)).doOnNext(each -> sent.addAndGet(each.length()));
        try (Socket client = rig.open(streaming("/endless", endless))) {
            Rig.readUpTo("data: ", client);

            var seen = new AtomicLong();
            await().atMost(LONG)
                    .pollInterval(Duration.ofSeconds(1))
                    .until(() -> seen.getAndSet(sent.get()) == seen.get() || seen.get() > socketBuffers);

            assertThat(seen).hasValueLessThan(socketBuffers);
            assertHoldsNoSlot();
            client.getInputStream().skipNBytes(2 * seen.get());
        }
    }

    @Test
    void aPluginThatComputesStaysOnTheEventLoop() {
        rig.lookUp("/computed", Replies.after(Duration.ZERO), LONG);

        var call = rig.gateway.post(rig.http("/computed", Replies.after(Duration.ZERO)), "Ada");

        assertGreets(call);
        assertThat(call.join().headers().firstValue("Lookup")).isPresent();
        assertThat(call.join().headers().firstValue("Digest-Thread").orElseThrow())
                .startsWith("shenyu-netty");
    }

    /** Stock ShenYu has no slots. */
    void assertHoldsNoSlot() {}

    /** Returns a route whose requests pass a plugin that blocks. */
    private Route streaming(String path, Flux<String> events) {
        DisposableServer provider = HttpServer.create()
                .host(Loopback.HOST)
                .handle((request, response) -> response.sse().sendString(events))
                .bindNow();
        rig.keep(provider::disposeNow);
        rig.lookUp(path, Replies.after(Duration.ZERO), LONG);
        return rig.routes.http(path, provider.port());
    }
}
