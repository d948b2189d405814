package io.shenyu.executor.contract;

import static io.shenyu.executor.TaskRejectedException.Reason.CALLBACK_BACKLOG;
import static io.shenyu.executor.contract.Outcomes.PATIENCE;
import static io.shenyu.executor.contract.Outcomes.await;
import static io.shenyu.executor.contract.Outcomes.awaitTermination;
import static io.shenyu.executor.contract.Outcomes.eventually;
import static io.shenyu.executor.contract.Outcomes.rejectionOf;
import static io.shenyu.executor.contract.Outcomes.resultOf;
import static io.shenyu.executor.contract.Outcomes.staysTrue;
import static io.shenyu.executor.contract.Outcomes.timeoutOf;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import io.shenyu.executor.Domain;
import io.shenyu.executor.TaskContext;
import io.shenyu.executor.TaskHandle;
import java.io.IOException;
import java.nio.channels.ClosedByInterruptException;
import java.nio.channels.spi.AbstractInterruptibleChannel;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ForkJoinPool;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Clause 6, Enforcement never waits for foreign code. */
class EnforcementIT extends Contract {

    private static final int THREADS_IN_CALLBACKS = 192;
    private static final int THREADS_IN_HOOKS = 64;

    @Test
    void anExecutorHasOnePlatformTimerForAllItsDomains() {
        var executor = build(builder().domain("db", limits(1, 0)).domain("cache", limits(1, 0)));

        executor.domains().forEach(domain -> timeoutOf(domain.submit(held(), within(Duration.ofMillis(5)))));

        assertThat(threads.names())
                .filteredOn(name -> name.startsWith(OwnedThreads.TIMER))
                .hasSize(1);
    }

    @Test
    void foreignCodeRunsOffTheTimerAndHooksAndInterruptsOffTheCanceller() {
        byCancelAndByTimeout(cutoff -> {
            var executor = executor(1, 0);
            var ranOn = new ConcurrentHashMap<String, Thread>();
            Function<String, Runnable> note = what -> () -> ranOn.putIfAbsent(what, Thread.currentThread());
            executor.addListener(Events.onEach(note.apply("listener")));
            log.onWarning(note.apply("logger"));
            var channel = new BlockedChannel(note.apply("interrupt"));
            var task = executor.domain("db")
                    .submit(
                            () -> {
                                TaskContext.current().onCancel(note.apply("hook")::run);
                                TaskContext.current().onCancel(throwing(new IOException())::call);
                                return channel.read();
                            },
                            cutoff.options()
                                    .withDisposer(late -> note.apply("disposer").run()));
            task.completion()
                    .whenComplete((result, failure) -> note.apply("callback").run());
            channel.awaitReader(task);

            cutoff.strike(task);

            eventually(() -> assertThat(ranOn)
                    .containsOnlyKeys("listener", "logger", "interrupt", "hook", "disposer", "callback"));
            assertThat(ranOn.values()).noneMatch(thread -> thread.getName().startsWith(OwnedThreads.TIMER));
            assertThat(List.of(ranOn.get("hook"), ranOn.get("interrupt"))).doesNotContain(Thread.currentThread());
        });
    }

    @Test
    void aChannelThatHangsWhileClosingDelaysNoOtherDeadline() {
        var domain = domain(2, 0);
        var closing = gate();
        var channel = new BlockedChannel(closing::pass);
        var reader = domain.submit(channel::read);
        channel.awaitReader(reader);

        reader.cancel();
        closing.awaitArrivals(1);

        assertDeadlinesAreEnforced(domain);
    }

    @Test
    void aLoggerThatHangsDelaysNoDeadline() {
        var domain = domain(2, 0);
        var logging = gate();
        log.onWarning(logging::pass);

        held().onCancel(throwing(new IOException())::call)
                .startIn(domain)
                .handle()
                .cancel();
        logging.awaitArrivals(1);

        assertDeadlinesAreEnforced(domain);
    }

    @Test
    void aBlockedCallbackDelaysNoStartAndNoDeadline() {
        var domain = domain(1, 1);
        var callback = gate();
        var first = held().startIn(domain);
        first.handle().completion().thenRun(callback::pass);
        var queued = domain.submit(() -> "queued");

        first.release();
        callback.awaitArrivals(1);

        assertThat(resultOf(queued)).isEqualTo("queued");
        assertDeadlinesAreEnforced(domain);
    }

    @Test
    void callbacksRunOnTheFinishingWorkerAndThoseOfATimeoutOffTheTimer() {
        withShortDeadline(deadline -> {
            var domain = domain(2, 0);
            var finished = held().startIn(domain);
            var expired = held().submitTo(domain, within(deadline));
            var callbacks = Stream.of(finished, expired)
                    .map(task -> task.handle().completion().handle((result, failure) -> Thread.currentThread()))
                    .toList();
            ShortDeadline.stillAhead(expired.handle());

            finished.release();

            assertThat(await(callbacks.get(0))).isSameAs(await(finished.started()));
            assertThat(await(callbacks.get(1)).getName())
                    .startsWith("shenyu-blocking-")
                    .doesNotStartWith(OwnedThreads.TIMER);
        });
    }

    @Test
    void threadsInsideCallbacksAreCappedAndTheRestAreNotifiedLater() {
        var domain = domain(4, 300);
        var callbacks = gate();
        var tasks = Stream.generate(() -> held().submitTo(domain)).limit(300).toList();
        for (var task : tasks) {
            task.handle().completion().thenRun(callbacks::pass);
            task.handle().termination().thenRun(callbacks::pass);
        }

        tasks.forEach(Held::release);

        eventually(() -> assertThat(domain.stats().succeeded()).isEqualTo(300));
        callbacks.awaitArrivals(64);
        staysTrue(() -> assertThat(callbacks.arrivals()).isLessThanOrEqualTo(THREADS_IN_CALLBACKS));
        callbacks.open();
        callbacks.awaitArrivals(600);
    }

    @Test
    void tenThousandBlockedTimeoutCallbacksStopNoDeadlineAndRejectOnlyTheirDomain() {
        withShortDeadline(deadline -> {
            var executor = build(builder().domain("db", limits(1, 10_000)).domain("cache", limits(1, 0)));
            var domain = executor.domain("db");
            fillCommonPool();
            var callbacks = gate();
            var running = held().startIn(domain, within(deadline.multipliedBy(3)));
            var test = Thread.currentThread();
            for (int i = 0; i < 10_000; i++) {
                domain.submit(() -> "queued", within(deadline.multipliedBy(2)))
                        .completion()
                        .whenComplete((result, failure) -> {
                            if (!Thread.currentThread().equals(test)) {
                                callbacks.pass();
                            }
                        });
            }
            ShortDeadline.missedIf(domain.stats().timedOut() > 0
                    || running.context().remaining().compareTo(deadline.multipliedBy(2)) < 0);

            await(running.interrupted());
            eventually(() -> assertThat(domain.stats().timedOut()).isEqualTo(10_001));
            callbacks.awaitArrivals(64);
            eventually(() -> assertThat(rejectionOf(domain.submit(() -> "more", within(NEVER)))
                            .reason())
                    .isEqualTo(CALLBACK_BACKLOG));
            assertThat(threads.names()).hasSizeLessThanOrEqualTo(THREADS_IN_CALLBACKS);
            timeoutOf(executor.submit("cache", held(), Duration.ofMillis(5)));

            callbacks.open();
            callbacks.awaitArrivals(10_000);
            assertThat(resultOf(domain.submit(() -> "recovered"))).isEqualTo("recovered");
        });
    }

    @Test
    void threadsInsideHooksAreCappedAndEveryTaskIsStillInterrupted() {
        var domain = domain(100, 0);
        var hooks = gate();
        var tasks = Stream.generate(() -> held().onCancel(hooks::pass).startIn(domain))
                .limit(100)
                .toList();

        tasks.forEach(task -> task.handle().cancel());

        tasks.forEach(task -> await(task.interrupted()));
        hooks.awaitArrivals(THREADS_IN_HOOKS);
        staysTrue(() -> assertThat(hooks.arrivals()).isEqualTo(THREADS_IN_HOOKS));
        hooks.open();
        tasks.forEach(task -> awaitTermination(task.handle()));
    }

    @Test
    void threadsInsideInterruptsAreCappedToo() {
        var domain = domain(100, 0);
        var closing = gate();
        var readers = new ArrayList<TaskHandle<?>>();
        var channels = Stream.generate(() -> new BlockedChannel(closing::pass))
                .limit(100)
                .toList();
        channels.forEach(channel -> readers.add(domain.submit(channel::read)));
        IntStream.range(0, 100).forEach(i -> channels.get(i).awaitReader(readers.get(i)));

        readers.forEach(TaskHandle::cancel);

        closing.awaitArrivals(THREADS_IN_HOOKS);
        staysTrue(() -> assertThat(closing.arrivals()).isEqualTo(THREADS_IN_HOOKS));
        closing.open();
        readers.forEach(Outcomes::awaitTermination);
    }

    private void assertDeadlinesAreEnforced(Domain domain) {
        var task = domain.submit(held(), within(Duration.ofMillis(20)));
        timeoutOf(task);
        awaitTermination(task);
    }

    private void fillCommonPool() {
        var pool = gate();
        for (int i = 0; i < ForkJoinPool.getCommonPoolParallelism(); i++) {
            ForkJoinPool.commonPool().execute(pool::pass);
        }
        pool.awaitArrivals(ForkJoinPool.getCommonPoolParallelism());
    }

    /** A channel with nothing to read. Interrupting its reader runs its close code, on the interrupting thread. */
    private static final class BlockedChannel extends AbstractInterruptibleChannel {
        private final CompletableFuture<Void> reading = new CompletableFuture<>();
        private final CompletableFuture<Void> closed = new CompletableFuture<>();
        private final Runnable closeCode;

        BlockedChannel(Runnable closeCode) {
            this.closeCode = closeCode;
        }

        String read() throws IOException {
            begin();
            reading.complete(null);
            try {
                closed.orTimeout(PATIENCE.toSeconds(), SECONDS).join();
                end(true);
            } catch (ClosedByInterruptException expected) {
                // The reader returns normally, so that there is a late result.
            }
            return "closed";
        }

        void awaitReader(TaskHandle<?> reader) {
            await(CompletableFuture.anyOf(reading, reader.termination().toCompletableFuture()));
            ShortDeadline.stillAhead(reader);
        }

        @Override
        protected void implCloseChannel() {
            closeCode.run();
            closed.complete(null);
        }
    }
}
