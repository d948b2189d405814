package io.shenyu.executor;

import static java.util.Objects.requireNonNull;

import io.shenyu.executor.internal.Quoted;
import java.lang.invoke.MethodHandles;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ExecutionException;
import org.jspecify.annotations.Nullable;

/** Puts domains, threads and shutdown together. */
final class BoundedExecutor implements BlockingTaskExecutor {
    static {
        // These are first used under a lock or on the timer, where reading a JAR would hold up event loops and
        // deadlines.
        for (Class<?> host : List.of(
                AttachedFuture.class,
                Cancellation.class,
                DecidedTask.class,
                Interruption.class,
                Ledger.class,
                Observers.class,
                Occupancy.class,
                Shutdown.class,
                StatsSnapshot.class,
                TaskCancelledException.class,
                TaskRejectedException.class,
                TaskTimeoutException.class,
                ViewTask.class)) {
            for (Class<?> type : host.getNestMembers()) {
                try {
                    MethodHandles.lookup().ensureInitialized(type);
                } catch (IllegalAccessException e) {
                    throw new AssertionError(e);
                }
            }
        }
    }

    private final ResolvedMode resolution;
    private final ExecutorThreads threads = new ExecutorThreads();
    private final Listeners listeners = new Listeners();
    private final Map<String, BoundedDomain> domains = new LinkedHashMap<>();
    private final Shutdown shutdown;
    private final CompletionStage<ShutdownReport> shutdownReport;

    private BoundedExecutor(Builder builder, ResolvedMode resolution) {
        this.resolution = resolution;
        var services = new Services(threads.timer, threads.delivery, listeners, List.copyOf(builder.propagators));
        builder.domains.forEach((name, settings) -> {
            ExecutionMode mode = resolution.forDomain(name);
            domains.put(name, new BoundedDomain(settings, mode, threads.newWorkers(settings, mode), services));
        });
        Registration flightRecording = FlightRecording.attach(this);
        shutdown = new Shutdown(List.copyOf(domains.values()), services, builder.shutdownGracePeriod, () -> {
            flightRecording.close();
            threads.close();
        });
        shutdownReport = shutdown.report.minimalCompletionStage();
    }

    static BoundedExecutor start(Builder builder) {
        var resolution = ResolvedMode.resolve(builder.mode, builder.fallback, builder.domains.values());
        var executor = new BoundedExecutor(builder, resolution);
        resolution.log(executor.domains());
        return executor;
    }

    @Override
    public <T extends @Nullable Object> TaskHandle<T> submit(String domain, Callable<T> task) {
        return domain(domain).submit(task);
    }

    @Override
    public <T extends @Nullable Object> TaskHandle<T> submit(String domain, Callable<T> task, Duration timeout) {
        return domain(domain).submit(task, TaskOptions.defaults().withTimeout(timeout));
    }

    @Override
    public Domain domain(String name) {
        Domain domain = domains.get(requireNonNull(name, "domain name must not be null"));
        if (domain == null) {
            throw new IllegalArgumentException(
                    "Unknown domain " + Quoted.text(name) + "; the registered domains are " + domains.keySet());
        }
        return domain;
    }

    @Override
    public List<Domain> domains() {
        return List.copyOf(domains.values());
    }

    @Override
    public Resolution resolution() {
        return resolution;
    }

    @Override
    public Registration addListener(TaskListener listener) {
        return listeners.add(listener);
    }

    @Override
    public CompletionStage<ShutdownReport> shutdown() {
        shutdown.begin();
        return shutdownReport;
    }

    @Override
    public void close() {
        shutdown.begin();
        if (threads.ownsCurrentPlatformThread() || domains.containsValue(Worker.currentDomain())) {
            return; // it would be waiting for itself
        }
        try {
            if (shutdownReport.toCompletableFuture().get().stillRunning().isEmpty()) {
                threads.awaitExit();
            }
        } catch (InterruptedException e) {
            shutdown.skipGracePeriod();
            shutdownReport.toCompletableFuture().join();
            Thread.currentThread().interrupt();
        } catch (ExecutionException e) {
            throw new AssertionError("A shutdown never fails", e);
        }
    }

    @Override
    public String toString() {
        return "BlockingTaskExecutor[" + resolution.resolved() + ", domains " + domains.keySet() + "]";
    }
}
