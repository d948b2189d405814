package io.shenyu.executor.reactor;

import static org.assertj.core.api.Assertions.assertThat;

import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.shenyu.executor.BlockingTaskExecutor;
import io.shenyu.executor.Domain;
import io.shenyu.executor.ExecutionMode;
import io.shenyu.executor.TaskContext;
import io.shenyu.executor.TaskOptions;
import io.shenyu.executor.TaskRejectedException;
import io.shenyu.executor.TaskTimeoutException;
import io.shenyu.executor.micrometer.BlockingTaskMetrics;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.locks.LockSupport;
import reactor.blockhound.BlockHound;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Scheduler;
import reactor.core.scheduler.Schedulers;
import reactor.test.subscriber.TestSubscriber;
import reactor.util.retry.Retry;

/**
 * Eight non-blocking threads subscribe, dispose and read statistics and meters, while a full domain's deadlines fire. It
 * runs in each mode, under BlockHound.
 */
final class EventLoopStorm {
    private static final int LOOPS = 8;
    private static final int SUBSCRIPTIONS_PER_LOOP = 3_000;

    private EventLoopStorm() {}

    public static void main(String[] arguments) {
        Queue<Throwable> detections = new ConcurrentLinkedQueue<>();
        BlockHound.install(builder -> builder
                // The JDK's scheduler may spin here when a thread first starts a virtual thread.
                .allowBlockingCallsInside("java.util.concurrent.ForkJoinPool", "spinLockRunState")
                .blockingMethodCallback(method -> detections.add(new Error(method.toString()))));
        Scheduler loops = Schedulers.newParallel("loop", LOOPS, true);

        Mono.fromRunnable(EventLoopStorm::block).subscribeOn(loops).block();
        System.out.println("planted sleep detected: " + !detections.isEmpty());
        detections.clear();

        storm(ExecutionMode.PLATFORM, loops);
        if (Runtime.version().feature() >= 21) {
            storm(ExecutionMode.VIRTUAL, loops);
        }
        detections.stream().limit(5).forEach(detection -> detection.printStackTrace(System.out));
        System.out.println("detections: " + detections.size());
    }

    private static void storm(ExecutionMode mode, Scheduler loops) {
        try (BlockingTaskExecutor executor = Fixtures.executorIn(mode)
                .addPropagator(ContextAllowList.of("micrometer.observation"))
                .domain("full", it -> it.maxConcurrency(4).maxPendingTasks(4))
                .build()) {
            var registry = new SimpleMeterRegistry();
            new BlockingTaskMetrics(executor).bindTo(registry);
            Gauge limit = registry.get("shenyu.blocking.active.limit").gauge();
            Domain domain = executor.domain("full");
            Flux.range(0, LOOPS)
                    .flatMap(loop -> Mono.fromRunnable(() -> subscribeAndDispose(domain, limit))
                            .then(outlastDeadlines(domain))
                            .subscribeOn(loops))
                    .blockLast();
            assertThat(domain.stats().rejected()).isPositive();
            assertThat(domain.stats().cancelled()).isPositive();
            assertThat(domain.stats().timedOut()).isPositive();
        }
    }

    private static void subscribeAndDispose(Domain domain, Gauge limit) {
        Queue<TestSubscriber<String>> open = new ArrayDeque<>();
        for (int i = 0; i < SUBSCRIPTIONS_PER_LOOP; i++) {
            // From a deadline that has passed at submission to one that a task can meet.
            Mono<String> call = call(domain, Duration.ofNanos(i % 101 * 20_000L), EventLoopStorm::block);
            open.add(call.subscribeWith(
                    TestSubscriber.builder().initialRequest(i % 2).build()));
            if (open.size() > 16) {
                open.remove().cancel();
            }
            if (domain.stats().active() > limit.value()) {
                throw new AssertionError("more tasks than slots");
            }
        }
        open.forEach(TestSubscriber::cancel);
    }

    /** Nobody disposes of these, so it is the timer that ends them, while other loops still storm. */
    private static Mono<Void> outlastDeadlines(Domain domain) {
        return call(domain, Duration.ofMillis(2), () -> LockSupport.parkNanos(1_000_000_000))
                .onErrorComplete(TaskTimeoutException.class)
                .retryWhen(Retry.fixedDelay(Long.MAX_VALUE, Duration.ofMillis(1))
                        .filter(TaskRejectedException.class::isInstance))
                .then();
    }

    /** The task, its hook and its disposer all block, so any of them that reached an event loop would be detected. */
    private static Mono<String> call(Domain domain, Duration timeout, Runnable work) {
        return BlockingTaskMono.fromCallable(
                domain,
                () -> {
                    TaskContext.current().onCancel(EventLoopStorm::block);
                    work.run();
                    return "value";
                },
                TaskOptions.defaults().withTimeout(timeout).withDisposer(value -> block()));
    }

    private static void block() {
        LockSupport.parkNanos(10_000);
    }
}
