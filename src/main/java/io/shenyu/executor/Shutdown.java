package io.shenyu.executor;

import io.shenyu.executor.internal.Lane;
import io.shenyu.executor.internal.Log;
import io.shenyu.executor.internal.Timer;
import java.time.Duration;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * Takes an executor through its shutdown: close, drain, cancel what is left, wait for that, report. The timer checks on
 * its progress, so it holds no thread and tasks pay nothing to signal it.
 */
final class Shutdown {
    private static final long CHECK_INTERVAL_NANOS = 2_000_000;
    private static final long LAST_WAIT_NANOS = 2_000_000_000;
    private static final long ANNOUNCEMENT_NANOS = 1_000_000_000;

    final CompletableFuture<ShutdownReport> report = new CompletableFuture<>();

    private final List<BoundedDomain> domains;
    private final Services services;
    private final Timer timer;
    private final Duration gracePeriod;
    private final Runnable releaseResources;
    private final AtomicBoolean begun = new AtomicBoolean();
    private volatile boolean hurried;

    /** When to report whatever is left. Only the timer uses it. */
    private long giveUpAt = Timer.NEVER;

    Shutdown(List<BoundedDomain> domains, Services services, Duration gracePeriod, Runnable releaseResources) {
        this.domains = domains;
        this.services = services;
        this.timer = services.timer();
        this.gracePeriod = gracePeriod;
        this.releaseResources = releaseResources;
    }

    void begin() {
        long now = timer.now();
        // Every caller closes the domains, so that none returns while the first is still on its way.
        domains.forEach(BoundedDomain::close);
        if (!begun.getAndSet(true)) {
            timer.at(now, () -> check(now));
        }
    }

    void skipGracePeriod() {
        hurried = true;
    }

    private void check(long begunAt) {
        long now = timer.now();
        boolean drained = stillRunning().isEmpty();
        if (giveUpAt == Timer.NEVER && (drained || hurried || now - begunAt >= Durations.nanos(gracePeriod))) {
            giveUpAt = now + LAST_WAIT_NANOS;
            domains.forEach(BoundedDomain::cancelAll);
        }
        if (now >= giveUpAt || (drained && domains.stream().allMatch(domain -> domain.notifier.isQuiet()))) {
            var result = new Report(Duration.ofNanos(now - begunAt), stillRunning());
            Lane lane = services.newLane();
            lane.post(() -> {
                announce(result);
                finish(result);
            });
            // The logger may be the very thing that a task is stuck in.
            timer.at(now + ANNOUNCEMENT_NANOS, () -> lane.post(() -> finish(result)));
        } else {
            timer.at(Math.min(now + CHECK_INTERVAL_NANOS, giveUpAt), () -> check(begunAt));
        }
    }

    private Map<String, Integer> stillRunning() {
        Map<String, Integer> running = new LinkedHashMap<>();
        for (BoundedDomain domain : domains) {
            int active = domain.stats().active();
            if (active > 0) {
                running.put(domain.name(), active);
            }
        }
        return Collections.unmodifiableMap(running);
    }

    private void announce(Report result) {
        if (!result.stillRunning.isEmpty()) {
            Log.warn("Shut down with tasks that ignored their cancellation and still run, by domain: "
                    + result.stillRunning);
        }
        services.listeners().reportShutdown(result);
    }

    private void finish(Report result) {
        releaseResources.run();
        report.complete(result);
    }

    private record Report(Duration drainTime, Map<String, Integer> stillRunning) implements ShutdownReport {}
}
