package io.shenyu.executor.spring.actuator;

import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import io.micrometer.core.instrument.binder.MeterBinder;
import io.shenyu.executor.BlockingTaskExecutor;
import io.shenyu.executor.diagnostics.StarvationWatchdog;

/** The meters of the pinning monitor and the watchdog. A watch that is off has none, since a zero would mislead. */
final class WatchMetrics implements MeterBinder {
    /** Stands for the JVM's other virtual threads. No domain can have this name. */
    private static final String NO_DOMAIN = "_other";

    private final Watches watches;
    private final BlockingTaskExecutor executor;

    WatchMetrics(Watches watches, BlockingTaskExecutor executor) {
        this.watches = watches;
        this.executor = executor;
    }

    @Override
    public void bindTo(MeterRegistry registry) {
        if (watches.pinningMonitor().isPresent()) {
            // Registered at zero, or a rate would miss the first pin.
            executor.domains().forEach(domain -> pins(registry, domain.name()));
            pins(registry, NO_DOMAIN);
            watches.onPin(pin -> pins(registry, pin.domain().orElse(NO_DOMAIN)).record(pin.duration()));
        }
        watches.starvationWatchdog().ifPresent(watchdog -> {
            Gauge.builder(
                            "shenyu.blocking.starved",
                            watchdog,
                            self -> self.current().isPresent() ? 1 : 0)
                    .description("1 while virtual threads are not being scheduled")
                    .register(registry);
            FunctionCounter.builder("shenyu.blocking.starvations", watchdog, StarvationWatchdog::episodes)
                    .description("Times that virtual threads stopped being scheduled")
                    .register(registry);
        });
    }

    private static Timer pins(MeterRegistry registry, String domain) {
        return Timer.builder("shenyu.blocking.pinned")
                .description("Time for which a blocked virtual thread held its carrier")
                .tag("domain", domain)
                .register(registry);
    }
}
