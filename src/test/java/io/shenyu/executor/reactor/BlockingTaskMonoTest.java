package io.shenyu.executor.reactor;

import static io.shenyu.executor.reactor.BlockingTaskMono.fromCallable;
import static io.shenyu.executor.reactor.Fixtures.PATIENCE;
import static io.shenyu.executor.reactor.Fixtures.awaitIdle;
import static io.shenyu.executor.reactor.Fixtures.awaitThat;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatNullPointerException;

import io.shenyu.executor.BlockingTaskExecutor;
import io.shenyu.executor.Domain;
import io.shenyu.executor.ExecutionMode;
import io.shenyu.executor.TaskCancelledException;
import io.shenyu.executor.TaskEvent;
import io.shenyu.executor.TaskHandle;
import io.shenyu.executor.TaskListener;
import io.shenyu.executor.TaskOptions;
import io.shenyu.executor.TaskRejectedException;
import io.shenyu.executor.TaskTimeoutException;
import io.shenyu.executor.internal.OwnedThread;
import java.io.IOException;
import java.io.StringReader;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.logging.Logger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;
import org.reactivestreams.Subscription;
import reactor.core.Disposable;
import reactor.core.publisher.BaseSubscriber;
import reactor.core.publisher.Hooks;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;
import reactor.test.StepVerifier;
import reactor.test.subscriber.TestSubscriber;

@ParameterizedClass
@EnumSource(ExecutionMode.class)
@Timeout(60)
class BlockingTaskMonoTest {
    private final BlockingTaskExecutor executor;
    private final Domain domain;
    private final HeldTask<String> held = new HeldTask<>();
    private final List<Object> discarded = new CopyOnWriteArrayList<>();
    private final List<Object> disposed = new CopyOnWriteArrayList<>();
    private final List<Throwable> droppedErrors = new CopyOnWriteArrayList<>();

    BlockingTaskMonoTest(ExecutionMode mode) {
        executor = Fixtures.oneSlot(mode).build();
        domain = executor.domain("test");
    }

    @BeforeEach
    void watchDroppedErrors() {
        Hooks.onErrorDropped(droppedErrors::add);
    }

    @AfterEach
    void close() {
        held.finish(null);
        executor.close();
        Hooks.resetOnErrorDropped();
        assertThat(droppedErrors).isEmpty();
    }

    @Test
    void submitsOnEachSubscriptionAndNeverBefore() {
        AtomicInteger calls = new AtomicInteger();
        Mono<Integer> mono = fromCallable(domain, calls::incrementAndGet);
        assertThat(domain.stats().submitted()).isZero();

        assertThat(mono.repeat(2).collectList().block()).containsExactly(1, 2, 3);
        assertThat(domain.stats().submitted()).isEqualTo(3);
    }

    @Test
    void nullIsEmptyAndNeedsNoDemand() {
        StepVerifier.create(fromCallable(domain, () -> null), 0).verifyComplete();
    }

    @Test
    void theTasksOwnThrowableArrivesUnwrappedAndNeedsNoDemand() {
        IOException failure = new IOException("backend");
        Mono<Object> mono = fromCallable(domain, () -> {
            throw failure;
        });

        StepVerifier.create(mono, 0).verifyErrorMatches(error -> error.equals(failure));
    }

    @Test
    void aFullDomainRejects() {
        domain.submit(held);
        domain.submit(held);

        StepVerifier.create(fromCallable(domain, () -> "third")).verifyError(TaskRejectedException.class);
    }

    @Test
    void aDiscardHookLeavesTheOtherOptionsInForce() {
        var options = TaskOptions.defaults().withTimeout(Duration.ofMillis(20));

        StepVerifier.create(watched(fromCallable(domain, held, options))).verifyError(TaskTimeoutException.class);
    }

    @Test
    void shutdownIsAnErrorForTheSubscriber() {
        StepVerifier.create(fromCallable(domain, held))
                .then(executor::shutdown)
                .verifyErrorMatches(error -> error instanceof TaskCancelledException it && it.byShutdown());
    }

    @Test
    void holdsTheValueUntilItIsRequested() {
        TestSubscriber<String> subscriber = finishedWithoutDemand(fromCallable(domain, held));
        assertThat(subscriber.getReceivedOnNext()).isEmpty();

        subscriber.request(1);
        subscriber.block(PATIENCE);
        subscriber.request(1);
        subscriber.cancel();

        assertThat(subscriber.getReceivedOnNext()).containsExactly("value");
        assertThat(subscriber.getProtocolErrors()).isEmpty();
        assertThat(discarded).isEmpty();
    }

    @Test
    void disposingInterruptsARunningTask() throws Exception {
        CountDownLatch started = new CountDownLatch(1);
        Disposable subscription = fromCallable(domain, () -> {
                    started.countDown();
                    Thread.sleep(Long.MAX_VALUE);
                    return "never";
                })
                .subscribe();
        started.await();

        subscription.dispose();

        awaitIdle(domain);
        assertThat(domain.stats().cancelled()).isEqualTo(1);
    }

    @Test
    void disposingTakesAWaitingTaskOutOfTheQueue() {
        domain.submit(held);
        Disposable subscription = fromCallable(domain, () -> "queued").subscribe();
        assertThat(domain.stats().pending()).isEqualTo(1);

        subscription.dispose();

        assertThat(domain.stats().pending()).isZero();
    }

    @Test
    void aSubscriberThatCancelsAtOnceSubmitsNothing() {
        fromCallable(domain, held).subscribe(new BaseSubscriber<>() {
            @Override
            protected void hookOnSubscribe(Subscription subscription) {
                cancel();
            }
        });

        assertThat(domain.stats().submitted()).isZero();
    }

    @Test
    void aCancelDuringSubmitReachesTheTaskOfAWrappedDomain() {
        TestSubscriber<String> subscriber = TestSubscriber.create();

        fromCallable(wrapped(subscriber::cancel), held).subscribe(subscriber);

        assertThat(domain.stats().cancelled()).isEqualTo(1);
    }

    @Test
    void aDomainThatThrowsGivesAnErrorSignal() {
        Domain broken = wrapped(() -> {
            throw new IllegalStateException("not started");
        });

        StepVerifier.create(fromCallable(broken, held)).verifyErrorMessage("not started");
    }

    @Test
    void aValueReturnedAfterDisposalIsDiscardedOnce() {
        disposeMidTask(fromCallable(domain, held));
        held.finish("late");

        awaitIdle(domain);
        assertThat(discarded).containsExactly("late");
    }

    @Test
    void anErrorThrownAfterDisposalIsNotLoggedAsDropped() {
        disposeMidTask(fromCallable(domain, held));
        held.fail(new IOException("late"));

        awaitIdle(domain);
        assertThat(droppedErrors).isEmpty();
    }

    @Test
    void anErrorThatACancelOvertakesIsReportedAsDropped() {
        IllegalStateException failure = new IllegalStateException("rollback failed");
        Disposable subscription = fromCallable(domain, held).subscribe();
        executor.addListener(new TaskListener() {
            @Override
            public void onCompletion(TaskEvent event) {
                subscription.dispose();
            }
        });

        held.fail(failure);

        awaitThat(() -> !droppedErrors.isEmpty());
        assertThat(droppedErrors.remove(0)).hasCause(failure);
    }

    @Test
    void anUnrequestedResourceThatNobodyClosesIsLogged() {
        Logger logger = Logger.getLogger("io.shenyu.executor");
        List<String> log = new CopyOnWriteArrayList<>();
        logger.setFilter(record -> !log.add(record.getMessage()));
        try {
            TestSubscriber<Object> subscriber =
                    TestSubscriber.builder().initialRequest(0).build();
            fromCallable(domain, () -> new StringReader("")).subscribe(subscriber);
            assertThat(domain.submit(() -> "next").termination()).succeedsWithin(PATIENCE);

            subscriber.cancel();

            awaitThat(() -> log.stream().anyMatch(message -> message.contains("java.io.StringReader")));
        } finally {
            logger.setFilter(null);
        }
    }

    @Test
    void aValueThatWasNeverRequestedIsDiscardedOnce() {
        TestSubscriber<String> subscriber = finishedWithoutDemand(fromCallable(domain, held));

        subscriber.cancel();
        subscriber.cancel();
        subscriber.request(1);

        awaitThat(() -> !discarded.isEmpty());
        assertThat(discarded).containsExactly("value");
        assertThat(subscriber.getReceivedOnNext()).isEmpty();
    }

    @Test
    void theDisposerTakesALateValueInsteadOfTheDiscardHook() {
        disposeMidTask(fromCallable(domain, held, TaskOptions.defaults().withDisposer(disposed::add)));
        held.finish("late");

        awaitIdle(domain);
        assertThat(disposed).containsExactly("late");
        assertThat(discarded).isEmpty();
    }

    @Test
    void theDisposerOfAnUnrequestedValueRunsOnTheExecutorEvenAfterItsClose() {
        CompletableFuture<Thread> disposingThread = new CompletableFuture<>();
        TaskOptions<String> options =
                TaskOptions.defaults().withDisposer(value -> disposingThread.complete(Thread.currentThread()));
        TestSubscriber<String> subscriber = finishedWithoutDemand(fromCallable(domain, held, options));
        executor.close();

        Schedulers.parallel().schedule(subscriber::cancel);

        assertThat(disposingThread).succeedsWithin(PATIENCE).isInstanceOf(OwnedThread.class);
        assertThat(discarded).isEmpty();
    }

    @Test
    void theDisposerStaysOffTheEventLoopWhenADomainWrapsItsHandles() {
        Domain wrapping = proxy(Domain.class, (self, submit, arguments) -> {
            Object handle = submit.invoke(domain, arguments);
            return proxy(TaskHandle.class, (wrapper, method, none) -> method.invoke(handle));
        });
        CompletableFuture<Boolean> onEventLoop = new CompletableFuture<>();
        TaskOptions<String> options =
                TaskOptions.defaults().withDisposer(value -> onEventLoop.complete(Schedulers.isInNonBlockingThread()));
        TestSubscriber<String> subscriber = finishedWithoutDemand(fromCallable(wrapping, held, options));

        Schedulers.parallel().schedule(subscriber::cancel);

        assertThat(onEventLoop).succeedsWithin(PATIENCE).isEqualTo(false);
        assertThat(discarded).isEmpty();
    }

    @Test
    void everyValueIsEmittedOrDiscardedOnceWhenCancelRacesIt() throws Exception {
        int rounds = 5_000;
        AtomicIntegerArray endings = new AtomicIntegerArray(rounds);
        for (int i = 0; i < rounds; i++) {
            int round = i;
            CountDownLatch started = new CountDownLatch(1);
            TestSubscriber<Integer> subscriber =
                    TestSubscriber.builder().initialRequest(round % 2).build();
            fromCallable(domain, () -> {
                        started.countDown();
                        // Sweeps the return across the moment at which the test's thread wakes up and cancels.
                        long until = System.nanoTime() + round * 10L;
                        while (System.nanoTime() - until < 0) {
                            Thread.onSpinWait();
                        }
                        return round;
                    })
                    .doOnNext(endings::incrementAndGet)
                    .doOnDiscard(Integer.class, endings::incrementAndGet)
                    .subscribe(subscriber);
            started.await();
            subscriber.cancel();
        }

        for (int i = 0; i < rounds; i++) {
            int round = i;
            if (endings.get(round) == 0) {
                awaitThat(() -> endings.get(round) > 0);
            }
            assertThat(endings.get(round)).as("endings of value %d", round).isEqualTo(1);
        }
    }

    @Test
    void aFatalErrorFromTheSubscriberIsReported() {
        LinkageError fatal = new LinkageError("downstream");
        fromCallable(domain, held)
                .doOnNext(value -> {
                    throw fatal;
                })
                .subscribe();
        held.finish("value");

        awaitThat(() -> droppedErrors.remove(fatal));
    }

    @Test
    void nullArgumentsFailAtAssembly() {
        assertThatNullPointerException()
                .isThrownBy(() -> fromCallable(null, held))
                .withMessageContaining("domain");
        assertThatNullPointerException()
                .isThrownBy(() -> fromCallable(domain, null))
                .withMessageContaining("task");
        assertThatNullPointerException()
                .isThrownBy(() -> fromCallable(domain, held, null))
                .withMessageContaining("options");
    }

    private Mono<String> watched(Mono<String> mono) {
        return mono.doOnDiscard(Object.class, discarded::add);
    }

    private void disposeMidTask(Mono<String> mono) {
        Disposable subscription = watched(mono).subscribe();
        held.awaitStart();
        subscription.dispose();
    }

    private TestSubscriber<String> finishedWithoutDemand(Mono<String> mono) {
        TestSubscriber<String> subscriber =
                TestSubscriber.builder().initialRequest(0).build();
        watched(mono).subscribe(subscriber);
        held.finish("value");
        awaitIdle(domain);
        return subscriber;
    }

    private Domain wrapped(Runnable beforeEachCall) {
        return proxy(Domain.class, (self, method, arguments) -> {
            beforeEachCall.run();
            return method.invoke(domain, arguments);
        });
    }

    private static <T> T proxy(Class<T> type, InvocationHandler calls) {
        return type.cast(Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, calls));
    }
}
