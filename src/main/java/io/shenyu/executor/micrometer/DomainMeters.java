package io.shenyu.executor.micrometer;

import static java.util.Objects.requireNonNull;

import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tag;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.Timer;
import io.micrometer.core.instrument.binder.BaseUnits;
import io.shenyu.executor.Domain;
import io.shenyu.executor.DomainStats;
import io.shenyu.executor.TaskEvent;
import io.shenyu.executor.TaskEvent.Outcome;
import io.shenyu.executor.TaskRejectedException;
import io.shenyu.executor.TaskRejectedException.Reason;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;

/** One domain's meters, all registered up front. What the domain counts anyway costs a task nothing here. */
final class DomainMeters {
    private static final String PREFIX = "shenyu.blocking.";

    private final Domain domain;
    private final MeterRegistry registry;
    private final Tags domainTags;

    private final List<Reading> readings = new ArrayList<>();
    private final Timer queueWait;
    private final Map<Outcome, Timer> execution = new EnumMap<>(Outcome.class);
    private final Map<Reason, Counter> rejections = new EnumMap<>(Reason.class);

    DomainMeters(Domain domain, MeterRegistry registry) {
        this.domain = domain;
        this.registry = registry;
        this.domainTags = Tags.of(Tag.of("domain", domain.name()), tag("mode", domain.mode()));

        addGauges();
        addTotals();
        for (Reason reason : Reason.values()) {
            Tags tags = domainTags.and(tag("reason", reason));
            rejections.put(reason, counter("rejections", "Tasks refused, by reason", tags));
        }
        queueWait = timer("queue.wait", "Time from admission to the start, or to the end of waiting", domainTags);
        for (Outcome outcome : Outcome.values()) {
            if (outcome != Outcome.REJECTED) {
                Tags tags = domainTags.and(tag("outcome", outcome));
                execution.put(outcome, timer("execution", "Time for which a task's code really ran", tags));
            }
        }
    }

    static Tag tag(String key, Enum<?> value) {
        return Tag.of(key, value.name().toLowerCase(Locale.ROOT));
    }

    /** Registers the gauges and totals, and returns false if the registry was reading this domain already. */
    boolean publishReadings() {
        boolean isNew = true;
        for (Reading reading : readings) {
            isNew &= SummedMeter.publish(reading, registry);
        }
        return isNew;
    }

    /** The domain may be collected before the registry next asks. */
    void keepLastReadings() {
        readings.forEach(Reading::read);
    }

    void recordCompletion(TaskEvent event) {
        // The outcome decides, since a task may itself throw the rejection of another domain.
        if (event.outcome() != Outcome.REJECTED) {
            queueWait.record(event.queueWait());
        } else if (event.failure().orElse(null) instanceof TaskRejectedException rejection) {
            requireNonNull(rejections.get(rejection.reason())).increment();
        }
    }

    void recordTermination(TaskEvent event) {
        if (event.started()) {
            requireNonNull(execution.get(event.outcome())).record(event.executionTime());
        }
    }

    private void addGauges() {
        gauge("active", "Tasks that hold a slot", null, it -> it.stats().active());
        gauge("pending", "Tasks that wait for a slot", null, it -> it.stats().pending());
        limit("active.limit", "Slots", Domain::maxConcurrency);
        limit("pending.limit", "Places in the queue", Domain::maxPendingTasks);
        gauge(
                "running.after.cancellation",
                "Active tasks that were cancelled or timed out",
                null,
                it -> it.stats().runningAfterCancellation());
        gauge(
                "retained",
                "Bytes charged by active and pending tasks",
                BaseUnits.BYTES,
                it -> it.stats().retainedBytes());
    }

    private void addTotals() {
        total("submitted", "Tasks submitted, rejected ones included", domainTags, DomainStats::submitted);
        for (Outcome outcome : Outcome.values()) {
            Tags tags = domainTags.and(tag("outcome", outcome));
            total("completed", "Tasks whose outcome is decided", tags, countOf(outcome));
        }
    }

    private static ToDoubleFunction<DomainStats> countOf(Outcome outcome) {
        return switch (outcome) {
            case SUCCEEDED -> DomainStats::succeeded;
            case FAILED -> DomainStats::failed;
            case REJECTED -> DomainStats::rejected;
            case TIMED_OUT -> DomainStats::timedOut;
            case CANCELLED -> DomainStats::cancelled;
        };
    }

    /** A domain that is shut down has no room, and must not add to the limits of the one that replaces it. */
    private void limit(String suffix, String description, ToDoubleFunction<Domain> limit) {
        gauge(suffix, description, null, it -> it.newExecutorService().isShutdown() ? 0 : limit.applyAsDouble(it));
    }

    private void gauge(String suffix, String description, @Nullable String unit, ToDoubleFunction<Domain> value) {
        var id = new Meter.Id(PREFIX + suffix, domainTags, unit, description, Meter.Type.GAUGE);
        readings.add(new Reading(id, domain, value));
    }

    private void total(String suffix, String description, Tags tags, ToDoubleFunction<DomainStats> count) {
        var id = new Meter.Id(PREFIX + suffix, tags, null, description, Meter.Type.COUNTER);
        readings.add(new Reading(id, domain, it -> count.applyAsDouble(it.stats())));
    }

    private Counter counter(String suffix, String description, Tags tags) {
        return Counter.builder(PREFIX + suffix)
                .description(description)
                .tags(tags)
                .register(registry);
    }

    private Timer timer(String suffix, String description, Tags tags) {
        return Timer.builder(PREFIX + suffix)
                .description(description)
                .tags(tags)
                .register(registry);
    }
}
