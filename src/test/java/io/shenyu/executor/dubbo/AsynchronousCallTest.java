package io.shenyu.executor.dubbo;

import static org.assertj.core.api.Assertions.assertThat;

import io.shenyu.executor.Domain;
import io.shenyu.executor.TaskHandle;
import io.shenyu.executor.TaskOptions;
import io.shenyu.executor.TaskTimeoutException;
import io.shenyu.executor.reactor.BlockingTaskMono;
import io.shenyu.executor.testing.ExecutorTestKit;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.apache.dubbo.config.ReferenceConfig;
import org.apache.dubbo.rpc.RpcContext;
import org.apache.dubbo.rpc.service.GenericService;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import reactor.core.Disposable;
import reactor.core.publisher.Mono;

/** A domain's limits cover a call until its reply, for each kind of future and on each protocol. */
class AsynchronousCallTest extends DubboFixture {
    private static final Map<String, Remote> REMOTES = new HashMap<>();

    private Remote remote;

    private record Remote(
            Provider provider,
            ReferenceConfig<Greeter> typed,
            ReferenceConfig<Greeter> async,
            ReferenceConfig<GenericService> generic) {}

    @AfterEach
    void releaseRemote() {
        remote.provider().release();
    }

    @ParameterizedTest
    @CsvSource({"dubbo, typed", "dubbo, async", "dubbo, generic", "tri, typed", "tri, async", "tri, generic"})
    void theProviderGetsNoMoreCallsThanThereAreSlots(String protocol, String kind) throws Exception {
        stall(protocol);
        domain.resize(2, 10);
        TaskOptions<Object> options = TaskOptions.defaults().withRetainedBytes(10);

        List<TaskHandle<Object>> calls = Stream.generate(() -> domain.<Object>submitAsync(greeting(kind), options))
                .limit(5)
                .toList();

        until(() -> arrivals() >= 2);
        assertThat(arrivals()).isEqualTo(2);
        assertThat(domain.stats().pending()).isEqualTo(3);
        assertThat(domain.stats().retainedBytes()).isEqualTo(50);
        assertThat(domain.stats().succeeded()).isZero();
        remote.provider().release();
        assertThat(resultOf(TaskHandle.all(calls))).hasSize(5).containsOnly("Hello " + name);
        assertThat(domain.stats().succeeded()).isEqualTo(5);
    }

    @ParameterizedTest
    @ValueSource(strings = {"dubbo", "tri"})
    void aCallThatTimesOutKeepsItsSlotUntilTheReplyWhichIsDisposedOf(String protocol) throws Exception {
        stall(protocol);
        List<Object> disposed = new CopyOnWriteArrayList<>();

        TaskHandle<Object> call =
                domain.submitAsync(greeting("typed"), within(500).withDisposer(disposed::add));

        assertThat(failureOf(call)).isInstanceOf(TaskTimeoutException.class);
        assertThat(arrivals()).isOne();
        assertThat(remote.provider().timeouts(name)).containsExactly(LONG.toMillis());
        assertThat(domain.stats().runningAfterCancellation()).isOne();
        remote.provider().release();
        await(call.termination());
        assertThat(disposed).containsExactly("Hello " + name);
    }

    @ParameterizedTest
    @ValueSource(strings = {"dubbo", "tri"})
    void aReplyThatDubboStillAwaitsIsNotTakenForLost(String protocol) throws Exception {
        stall(protocol);
        remote.typed().get();
        try (var kit = ExecutorTestKit.of(builder().domain("dubbo", it -> it.taskTimeout(Duration.ofSeconds(1))))) {
            Domain quick = kit.executor().domain("dubbo");
            TaskHandle<Object> call = quick.submitAsync(greeting("typed"));
            until(() -> arrivals() == 1);

            kit.advance(Duration.ofMinutes(1));

            assertThat(quick.stats().runningAfterCancellation()).isOne();
            remote.provider().release();
            await(call.termination());
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"dubbo", "tri"})
    void dubbosOwnTimeoutFreesTheSlotOfAnAbandonedCall(String protocol) throws Exception {
        stall(protocol);
        RpcContext.getClientAttachment().setAttachment("timeout", 500);
        Disposable call = BlockingTaskMono.defer(
                        domain, DubboTask.of(remote.typed(), greeter -> Mono.fromFuture(greeter.greetAsync(name))))
                .onErrorComplete()
                .subscribe();
        until(() -> arrivals() == 1);

        call.dispose();

        until(() -> domain.stats().active() == 0);
        assertThat(remote.provider().timeouts(name)).containsExactly(500L);
    }

    @ParameterizedTest
    @CsvSource({"dubbo, true", "dubbo, false", "tri, true", "tri, false"})
    void aSubscriberThatLeavesDoesNotFreeTheSlotBeforeTheReply(String protocol, boolean sendsAtSubscription)
            throws Exception {
        stall(protocol);
        var disposed = new CompletableFuture<Void>();
        Disposable left = BlockingTaskMono.defer(oneSlot, DubboTask.of(remote.typed(), greeter -> {
                    Mono<String> reply = sendsAtSubscription
                            ? Mono.fromFuture(() -> greeter.greetAsync(name))
                            : Mono.fromFuture(greeter.greetAsync(name));
                    return reply.doFinally(signal -> disposed.complete(null));
                }))
                .subscribe();
        until(() -> arrivals() == 1);

        left.dispose();
        await(disposed);
        TaskHandle<Object> next = oneSlot.submitAsync(greeting("typed"));

        assertThat(arrivals()).isOne();
        assertThat(oneSlot.stats().runningAfterCancellation()).isOne();
        remote.provider().release();
        assertThat(resultOf(next)).isEqualTo("Hello " + name);
    }

    @ParameterizedTest
    @ValueSource(strings = {"dubbo", "tri"})
    void aMonoThatSendsAtSubscriptionHasTheCallersAttachments(String protocol) throws Exception {
        stall(protocol);
        RpcContext.getClientAttachment().setAttachment("tenant", "acme");

        Mono<Map<String, String>> seen = BlockingTaskMono.defer(
                domain, DubboTask.of(remote.typed(), greeter -> Mono.fromCallable(greeter::attachments)));

        assertThat(seen.block()).containsEntry("tenant", "acme");
    }

    private Callable<CompletableFuture<?>> greeting(String kind) {
        return switch (kind) {
            case "typed" -> DubboTask.of(remote.typed(), greeter -> greeter.greetAsync(name));
            case "generic" ->
                DubboTask.of(
                        remote.generic(),
                        service -> service.$invokeAsync(
                                "greetAsync", new String[] {"java.lang.String"}, new Object[] {name}));
            default ->
                DubboTask.of(remote.async(), greeter -> {
                    greeter.greet(name);
                    return RpcContext.getServiceContext().getCompletableFuture();
                });
        };
    }

    /** Counts after a round trip, by when whatever was sent before has arrived. */
    private int arrivals() {
        remote.typed().get().greet("barrier");
        return remote.provider().executions(name);
    }

    private void stall(String protocol) throws Exception {
        remote = REMOTES.get(protocol);
        if (remote == null) {
            Provider started = protocol.equals("dubbo") ? provider : new Provider(protocol);
            remote = new Remote(
                    started,
                    coldReference(Greeter.class),
                    coldReference(Greeter.class),
                    coldReference(GenericService.class));
            remote.async().setAsync(true);
            for (ReferenceConfig<?> reference : List.of(remote.typed(), remote.async(), remote.generic())) {
                reference.setUrl(Loopback.url(protocol, started.port));
                reference.get();
            }
            await(remote.typed().get().greetAsync("warm-up"));
            REMOTES.put(protocol, remote);
        }
        remote.provider().stall(name);
    }
}
