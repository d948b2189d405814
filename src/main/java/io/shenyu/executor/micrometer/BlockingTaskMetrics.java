package io.shenyu.executor.micrometer;

import static java.util.Objects.requireNonNull;

import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.Timer;
import io.micrometer.core.instrument.binder.MeterBinder;
import io.shenyu.executor.BlockingTaskExecutor;
import io.shenyu.executor.Domain;
import io.shenyu.executor.ShutdownReport;
import io.shenyu.executor.TaskEvent;
import io.shenyu.executor.TaskListener;
import java.util.HashMap;
import java.util.Map;

/**
 * Publishes an executor's load, outcomes and times as {@code shenyu.blocking.*} meters. The only tags are {@code
 * domain}, {@code mode}, {@code outcome} and {@code reason}, so the number of series is fixed.
 *
 * <p>Meters that end up with the same name and tags add up, whether a filter drops a tag or two executors have a domain
 * of the same name. Binding one executor to a registry twice counts it once.
 */
public final class BlockingTaskMetrics implements MeterBinder {
    private final BlockingTaskExecutor executor;

    /** Creates a binder for all domains of {@code executor}. */
    public BlockingTaskMetrics(BlockingTaskExecutor executor) {
        this.executor = requireNonNull(executor, "executor must not be null");
    }

    @Override
    public void bindTo(MeterRegistry registry) {
        requireNonNull(registry, "registry must not be null");
        Map<String, DomainMeters> domains = new HashMap<>();
        boolean isNew = true;
        for (Domain domain : executor.domains()) {
            var meters = new DomainMeters(domain, registry);
            isNew &= meters.publishReadings();
            domains.put(domain.name(), meters);
        }
        Timer drain = Timer.builder("shenyu.blocking.drain")
                .description("Time that shutdown took")
                .tags(Tags.of(DomainMeters.tag("mode", executor.resolution().resolved())))
                .register(registry);
        if (isNew) {
            executor.addListener(new Recorder(domains, drain));
        }
    }

    private record Recorder(Map<String, DomainMeters> domains, Timer drain) implements TaskListener {
        @Override
        public void onCompletion(TaskEvent event) {
            metersOf(event).recordCompletion(event);
        }

        @Override
        public void onTermination(TaskEvent event) {
            metersOf(event).recordTermination(event);
        }

        @Override
        public void onShutdown(ShutdownReport report) {
            drain.record(report.drainTime());
            domains.values().forEach(DomainMeters::keepLastReadings);
        }

        private DomainMeters metersOf(TaskEvent event) {
            return requireNonNull(domains.get(event.domain()));
        }
    }
}
