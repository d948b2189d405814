package io.shenyu.executor.carrier.reactor;

import static io.shenyu.executor.carrier.Loops.CARRIER;
import static io.shenyu.executor.carrier.Loops.PATIENCE;
import static io.shenyu.executor.carrier.Loops.on;
import static io.shenyu.executor.carrier.Loops.resultOf;
import static io.shenyu.executor.carrier.Loops.submitFrom;
import static org.assertj.core.api.Assertions.assertThat;

import docs.CarrierExamples;
import io.netty.channel.EventLoop;
import io.shenyu.executor.BlockingTaskExecutor;
import io.shenyu.executor.Domain;
import io.shenyu.executor.TaskOptions;
import io.shenyu.executor.carrier.EventLoopCarrier;
import io.shenyu.executor.carrier.Loops;
import java.util.List;
import java.util.function.Supplier;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;
import reactor.netty.DisposableServer;
import reactor.netty.http.client.HttpClient;

class ReactorNettyTest {
    private final EventLoopCarrier carrier = EventLoopCarrier.start(2);
    private final BlockingTaskExecutor executor = CarrierExamples.executor(carrier);
    private final Domain orders = executor.domain("orders");
    private final DisposableServer server = CarrierExamples.serve(carrier, orders, Loops::carrierName);

    @AutoClose
    final AutoCloseable inOrder = () -> {
        server.disposeNow();
        executor.close();
        carrier.close();
    };

    @Test
    void requestsAreSpreadOverTheLoopsAndServedOnTheirCarriers() {
        var carriers = Flux.range(0, 200)
                .flatMap(
                        request -> get(HttpClient.newConnection())
                                .responseContent()
                                .aggregate()
                                .asString(),
                        8)
                .collectList()
                .block(PATIENCE);

        assertThat(carriers).hasSize(200).allMatch(name -> name.startsWith(CARRIER));
        assertThat(carriers.stream().distinct()).hasSize(2);
    }

    @Test
    void aClientOpensItsConnectionOnTheLoopOfTheTask() {
        var client = HttpClient.newConnection().runOn(new CarrierLoopResources(carrier));

        assertConnectsOnTheLoopOfTheTask(() -> client);
    }

    @Test
    void aClientForEachLoopKeepsPooledConnectionsThere() {
        var examples = new CarrierExamples();

        assertConnectsOnTheLoopOfTheTask(() -> examples.clientOfThisLoop(carrier));
    }

    @Test
    void reactorRefusesToBlockALoopButNotATask() {
        var loop = carrier.group().next();

        assertThat(on(loop, Schedulers::isInNonBlockingThread)).isTrue();
        assertThat(resultOf(submitFrom(loop, orders, Schedulers::isInNonBlockingThread)))
                .isFalse();
    }

    private void assertConnectsOnTheLoopOfTheTask(Supplier<HttpClient> client) {
        var first = carrier.group().next();
        var second = carrier.group().next();
        for (EventLoop loop : List.of(first, first, first, second, second, first)) {
            var task = on(
                    loop,
                    () -> orders.submit(
                            () -> get(client.get())
                                    .responseConnection((response, connection) -> connection
                                            .inbound()
                                            .receive()
                                            .then(Mono.just(connection.channel().eventLoop())))
                                    .blockLast(),
                            TaskOptions.defaults().withTimeout(PATIENCE)));

            assertThat((Object) resultOf(task)).isSameAs(loop);
        }
    }

    private HttpClient.ResponseReceiver<?> get(HttpClient client) {
        return client.remoteAddress(server::address).get().uri("/");
    }
}
