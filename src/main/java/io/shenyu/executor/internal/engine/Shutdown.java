package io.shenyu.executor.internal.engine;

import static java.util.Objects.requireNonNull;

import io.shenyu.executor.ShutdownReport;
import io.shenyu.executor.internal.Durations;
import io.shenyu.executor.internal.Log;
import io.shenyu.executor.internal.Timer;
import io.shenyu.executor.internal.Timer.Alarm;
import java.time.Duration;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/**
 * Takes an executor through one shutdown: drain, cancel what is left, wait for that, report. The timer checks on its
 * progress, so it holds no thread and tasks pay nothing to signal it.
 */
final class Shutdown {
    private static final long CHECK_INTERVAL_NANOS = 2_000_000;
    private static final long STRAGGLER_INTERVAL_NANOS = 100_000_000;
    private static final long LAST_WAIT_NANOS = 2_000_000_000;
    private static final long ANNOUNCEMENT_NANOS = 1_000_000_000;

    private final CompletableFuture<ShutdownReport> report = new CompletableFuture<>();
    private final CompletionStage<ShutdownReport> stage = report.minimalCompletionStage();
    private final List<DefaultDomain> domains;
    private final Services services;
    private final Alarm alarm;
    private final CallbackExecutor reporter;
    private final Runnable releaseResources;
    private final AtomicBoolean released = new AtomicBoolean();
    private final long begunAt;
    private volatile long graceEndsAt;

    // Only the timer uses these.
    private long giveUpAt = Timer.NEVER;
    private @Nullable Report result;
    private long finishAt = Timer.NEVER;

    /** Prepares a shutdown whose {@link #check} the alarm runs. */
    Shutdown(
            List<DefaultDomain> domains,
            Services services,
            Alarm alarm,
            Duration gracePeriod,
            Runnable releaseResources) {
        this.domains = domains;
        this.services = services;
        this.alarm = alarm;
        this.reporter = new CallbackExecutor(services.deliveryThreads(), CallbackExecutor.Growth.EAGER, () -> {});
        this.releaseResources = releaseResources;
        this.begunAt = services.timer().now();
        this.graceEndsAt = begunAt + Durations.nanos(gracePeriod);
    }

    void begin() {
        domains.forEach(DefaultDomain::beginShutdown);
        alarm.ringBy(begunAt);
    }

    void skipGracePeriod() {
        graceEndsAt = begunAt;
    }

    CompletionStage<ShutdownReport> report() {
        return stage;
    }

    /** Takes the next step, and returns whether the timer is still needed. */
    boolean check() {
        long now = services.timer().now();
        if (released.get()) {
            // A task that outlives the shutdown may yet be due for its hooks or its interrupt.
            alarm.ringBy(now + STRAGGLER_INTERVAL_NANOS);
            return !isDrained();
        }
        alarm.ringBy(now + CHECK_INTERVAL_NANOS);
        if (giveUpAt == Timer.NEVER && (now >= graceEndsAt || isDrained())) {
            giveUpAt = now + LAST_WAIT_NANOS;
        }
        if (giveUpAt != Timer.NEVER && result == null) {
            domains.forEach(DefaultDomain::cancelAll); // each time, for one that was just being admitted
            if (now >= giveUpAt || domains.stream().allMatch(DefaultDomain::isQuiet)) {
                announce(new Report(
                        Duration.ofNanos(now - begunAt),
                        byDomain(domain -> domain.stats().active()),
                        byDomain(domain -> domain.neverStarted.getAndSet(0))));
                finishAt = now + ANNOUNCEMENT_NANOS;
            }
        }
        // The logger may be the very thing that a task is stuck in.
        if (now >= finishAt) {
            reporter.post(() -> finish(requireNonNull(result)));
            finishAt = Timer.NEVER;
        }
        reporter.resume();
        return true;
    }

    /** Departures are read first, since a task may submit to another domain just before it ends. */
    private boolean isDrained() {
        long departed = domains.stream()
                .mapToLong(domain -> domain.dispatcher.departed())
                .sum();
        return departed
                == domains.stream()
                        .mapToLong(domain -> domain.dispatcher.admitted())
                        .sum();
    }

    private Map<String, Integer> byDomain(ToIntFunction<DefaultDomain> count) {
        Map<String, Integer> counts = new LinkedHashMap<>();
        domains.forEach(domain -> counts.put(domain.name(), count.applyAsInt(domain)));
        counts.values().removeIf(tasks -> tasks == 0);
        return Collections.unmodifiableMap(counts);
    }

    private void announce(Report last) {
        Map<String, Integer> cancelled = byDomain(domain -> domain.cancelledRunning.getAndSet(0));
        reporter.post(() -> {
            domains.forEach(domain -> domain.log.logLeftovers(true));
            if (!last.neverStarted.isEmpty()) {
                Log.warn("Shut down with accepted tasks that never started, by domain: " + last.neverStarted);
            }
            if (!cancelled.isEmpty()) {
                Log.warn("Shut down with tasks that outlasted the grace period and were cancelled, by domain: "
                        + cancelled);
            }
            if (!last.stillRunning.isEmpty()) {
                Log.warn("Shut down with tasks that ignored their cancellation and still run, by domain: "
                        + last.stillRunning);
            }
            services.listeners().reportShutdown(last);
            finish(last);
        });
        result = last;
    }

    private void finish(Report last) {
        if (!released.getAndSet(true)) {
            try {
                releaseResources.run();
                alarm.ringBy(begunAt);
            } finally {
                report.complete(last);
            }
        }
    }

    private record Report(Duration drainTime, Map<String, Integer> stillRunning, Map<String, Integer> neverStarted)
            implements ShutdownReport {}
}
