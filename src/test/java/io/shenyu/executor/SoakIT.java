package io.shenyu.executor;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.shenyu.executor.TaskEvent.Outcome;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.LongAdder;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Random submissions with and without keys, cancels, timeouts, resizes and stubborn tasks, in both modes at once, for a long time. */
@Tag("soak")
class SoakIT {
    private static final int MOST_SLOTS = 16;
    private static final int IN_FLIGHT = 64;

    private final Queue<String> faults = new ConcurrentLinkedQueue<>();
    private final Map<String, LongAdder> counts = new ConcurrentHashMap<>();
    private static final ThreadLocal<Object> IDENTITY = new ThreadLocal<>();

    @Test
    void endsWithExactCountersNoThreadAndAFlatHeap() {
        Duration duration = Duration.parse(System.getProperty("soak.duration", "PT10M"));
        var executor = BlockingTaskExecutor.builder()
                .addPropagator(ContextPropagator.of(IDENTITY))
                .domain("platform", domain -> domain.maxConcurrency(MOST_SLOTS).maxRetainedBytes(2_000))
                .domain(
                        "virtual",
                        domain -> domain.maxConcurrency(MOST_SLOTS)
                                .mode(ExecutionMode.VIRTUAL)
                                .maxQueueWait(Duration.ofMillis(4))
                                .shedLateTasks(true))
                .build();
        executor.addListener(new TaskListener() {
            @Override
            public void onTermination(TaskEvent event) {
                count(event.domain() + " " + event.outcome());
            }
        });

        drive(executor, duration.dividedBy(10), 1);
        long warmHeap = liveHeap();
        drive(executor, duration.dividedBy(10).multipliedBy(9), 100);
        long finalHeap = liveHeap();
        executor.close();

        System.out.printf(
                "Soak on Java %s: heap %,d then %,d bytes; %s%n",
                Runtime.version(), warmHeap, finalHeap, executor.domains());
        assertThat(faults).isEmpty();
        executor.domains().forEach(this::assertExactCounters);
        assertThat(total("results made")).isEqualTo(total("results delivered") + total("results disposed of"));
        assertThat(finalHeap - warmHeap).isLessThan(2 << 20);
        await().until(() -> Thread.getAllStackTraces().keySet().stream()
                .noneMatch(thread -> thread.getName().startsWith("shenyu-blocking-")));
    }

    private void drive(BlockingTaskExecutor executor, Duration duration, int seed) {
        long end = System.nanoTime() + duration.toNanos();
        Executor newThread = job -> new Thread(job).start();
        List<CompletableFuture<?>> clients = new ArrayList<>();
        for (Domain domain : executor.domains()) {
            var running = new AtomicInteger();
            for (int i = 0; i < 2; i++) {
                var random = new Random(seed + clients.size());
                clients.add(CompletableFuture.runAsync(() -> client(domain, running, random, end), newThread));
            }
        }
        clients.forEach(CompletableFuture::join);
    }

    private void client(Domain domain, AtomicInteger running, Random random, long end) {
        var inFlight = new Semaphore(IN_FLIGHT);
        var recent = new TaskHandle<?>[8];
        while (System.nanoTime() - end < 0) {
            inFlight.acquireUninterruptibly();
            TaskHandle<?> handle = submit(domain, running, random);
            handle.completion().thenAccept(result -> count("results delivered"));
            handle.completion()
                    .runAfterBoth(handle.termination(), () -> {})
                    .whenComplete((done, failure) -> inFlight.release());
            recent[random.nextInt(recent.length)] = handle;
            TaskHandle<?> victim = recent[random.nextInt(recent.length)];
            if (victim != null && random.nextInt(4) == 0) {
                victim.cancel();
            }
            if (random.nextInt(500) == 0) {
                domain.resize(random.nextInt(1, MOST_SLOTS + 1), random.nextInt(150));
            }
            LockSupport.parkNanos(random.nextInt(8) == 0 ? 1 : 0);
        }
        inFlight.acquireUninterruptibly(IN_FLIGHT);
    }

    private TaskHandle<?> submit(Domain domain, AtomicInteger running, Random random) {
        int kind = random.nextInt(8);
        long nanos = random.nextInt(2_000_000);
        var ran = new AtomicBoolean();
        IDENTITY.set(ran);
        count(domain.name() + " submitted");
        var options = TaskOptions.defaults()
                .withTimeout(random.nextBoolean() ? Duration.ofHours(1) : Duration.ofNanos(random.nextInt(5_000_000)))
                .withRetainedBytes(random.nextInt(100))
                .withDisposer(result -> {
                    check(!Thread.interrupted(), "a disposer was interrupted");
                    count("results disposed of");
                });
        int key = random.nextInt(8);
        return domain.submit(
                () -> {
                    check(running.incrementAndGet() <= MOST_SLOTS, "too many tasks ran");
                    check(!ran.getAndSet(true), "a task ran twice");
                    check(ran.equals(IDENTITY.get()), "a task saw another's context");
                    try {
                        behave(kind, nanos);
                        count("results made");
                        return "result";
                    } finally {
                        boolean interrupted = Thread.currentThread().isInterrupted();
                        check(!interrupted || TaskContext.current().isCancelled(), "a task got another's interrupt");
                        running.decrementAndGet();
                    }
                },
                key < 2 ? options : options.withKey(key < 7 ? key / 3 : random.nextInt()));
    }

    private static void behave(int kind, long nanos) {
        switch (kind) {
            case 0 -> throw new IllegalStateException("a business error");
            case 1, 2 -> LockSupport.parkNanos(nanos);
            case 3 -> {
                try (var hook = TaskContext.current().onCancel(() -> LockSupport.parkNanos(nanos / 4))) {
                    LockSupport.parkNanos(nanos);
                }
            }
            case 4 ->
                new CompletableFuture<>() // stubborn: join ignores interrupts
                        .completeOnTimeout("done", nanos, TimeUnit.NANOSECONDS)
                        .join();
            default -> {}
        }
    }

    private void assertExactCounters(Domain domain) {
        String name = domain.name() + " ";
        assertThat(domain.stats())
                .extracting(
                        DomainStats::active,
                        DomainStats::pending,
                        DomainStats::runningAfterCancellation,
                        DomainStats::retainedBytes,
                        DomainStats::submitted,
                        DomainStats::succeeded,
                        DomainStats::failed,
                        DomainStats::rejected,
                        DomainStats::timedOut,
                        DomainStats::cancelled)
                .containsExactly(
                        0,
                        0,
                        0,
                        0L,
                        total(name + "submitted"),
                        total(name + Outcome.SUCCEEDED),
                        total(name + Outcome.FAILED),
                        total(name + Outcome.REJECTED),
                        total(name + Outcome.TIMED_OUT),
                        total(name + Outcome.CANCELLED));
    }

    private void check(boolean condition, String fault) {
        if (!condition && !faults.contains(fault)) {
            faults.add(fault);
        }
    }

    private void count(String what) {
        counts.computeIfAbsent(what, key -> new LongAdder()).increment();
    }

    private long total(String what) {
        return counts.get(what).sum();
    }

    private static long liveHeap() {
        System.gc();
        return ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
    }
}
