package io.shenyu.executor.races;

import static java.util.concurrent.TimeUnit.SECONDS;

import io.shenyu.executor.BlockingTaskExecutor;
import io.shenyu.executor.Domain;
import io.shenyu.executor.TaskCancelledException;
import io.shenyu.executor.TaskContext;
import io.shenyu.executor.TaskHandle;
import io.shenyu.executor.TaskOptions;
import io.shenyu.executor.TaskTimeoutException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;
import java.util.logging.Level;
import java.util.logging.Logger;

/**
 * One task of a real executor, which all races in the JVM share. The executor's threads take part beside the actors, so
 * the actors wait for each other and for a random moment, which spreads their steps over those threads' windows.
 */
final class Race {
    private static final Logger LOG = Logger.getLogger("io.shenyu.executor");

    static {
        LOG.setLevel(Level.OFF); // every timeout would explain itself
    }

    private static final BlockingTaskExecutor EXECUTOR = BlockingTaskExecutor.builder()
            .domain("roomy", domain -> domain.maxConcurrency(1_000_000).taskTimeout(Duration.ofHours(1)))
            .domain("single", domain -> domain.maxConcurrency(1).taskTimeout(Duration.ofSeconds(20)))
            .build();

    static final Domain DOMAIN = EXECUTOR.domain("roomy");
    static final Domain ONE_SLOT = EXECUTOR.domain("single");

    /** About as long as it takes to wake a thread. */
    static final int WINDOW_NANOS = 100_000;

    final TaskOptions<String> options = TaskOptions.defaults().withDisposer(late -> this.disposals.incrementAndGet());

    private final AtomicInteger runs = new AtomicInteger();
    private final AtomicInteger disposals = new AtomicInteger();
    private final CompletableFuture<String> reply = new CompletableFuture<>();
    private volatile TaskContext context;
    private volatile TaskHandle<String> handle;
    private volatile boolean returned;
    private Throwable failure;

    TaskOptions<String> within(long nanos) {
        return options.withTimeout(Duration.ofNanos(nanos));
    }

    /** The least that the task's code does. */
    String run() {
        runs.incrementAndGet();
        context = TaskContext.current();
        return "value";
    }

    void submit(TaskOptions<String> options) {
        handle = DOMAIN.submit(this::run, options);
    }

    /** Submits a call that holds its slot until the {@link #summary}. */
    void submitAsync(TaskOptions<String> options) {
        handle = DOMAIN.submitAsync(
                () -> {
                    run();
                    return reply;
                },
                options);
    }

    void callInline(Runnable rest, TaskOptions<String> options) {
        try {
            DOMAIN.callInline(
                    () -> {
                        String value = run();
                        rest.run();
                        return value;
                    },
                    options);
        } catch (Exception e) {
            failure = e;
        } finally {
            returned = true;
        }
    }

    TaskHandle<String> awaitHandle() {
        spinUntil(() -> handle != null);
        return handle;
    }

    /** Returns null if an inline call ended without starting. */
    TaskContext awaitContext() {
        spinUntil(() -> context != null || returned);
        return context;
    }

    /** Plays a second timer, since reading the clock through the context times the task out. */
    void watchDeadline() {
        TaskContext running = awaitContext();
        spinUntil(() -> returned || running.isCancelled());
    }

    /** Lets the task end, and describes how it did. */
    String summary() {
        if (handle != null) {
            reply.complete("value");
            handle.termination().toCompletableFuture().join();
            failure = handle.completion()
                    .handle((value, thrown) -> thrown)
                    .toCompletableFuture()
                    .join();
        } else if (failure != null && runs.get() > 0) {
            long start = System.nanoTime(); // an inline call has no termination to wait for
            spinUntil(() -> disposals.get() > 0 || System.nanoTime() - start > SECONDS.toNanos(20));
        }
        return outcome() + " runs=" + runs + " disposals=" + disposals;
    }

    /** Holds after the {@link #summary}. */
    boolean saysCommitted() {
        return (failure instanceof TaskTimeoutException timeout && timeout.committed())
                || (failure instanceof TaskCancelledException cancelled && cancelled.committed());
    }

    private String outcome() {
        if (failure instanceof TaskTimeoutException timeout) {
            return timeout.started() == (runs.get() > 0) ? "TIMED_OUT" : "WRONG_START";
        }
        return failure == null
                ? "SUCCEEDED"
                : failure instanceof TaskCancelledException ? "CANCELLED" : failure.toString();
    }

    /** Watches the thread for a while, and clears its flag so that the harness goes on. */
    static boolean isInterruptedSoon() {
        dawdle(WINDOW_NANOS);
        return Thread.interrupted();
    }

    /** Spins for a random time, as often a very short as a long one. */
    static void dawdle(int mostNanos) {
        long end = System.nanoTime()
                + (long) Math.pow(mostNanos, ThreadLocalRandom.current().nextDouble());
        spinUntil(() -> System.nanoTime() - end >= 0);
    }

    /** The executor's threads may need this core. */
    @SuppressWarnings("ThreadPriorityCheck")
    static void spinUntil(BooleanSupplier condition) {
        for (int spins = 0; !condition.getAsBoolean(); spins++) {
            if (spins > 100) {
                Thread.yield();
            }
        }
    }
}
