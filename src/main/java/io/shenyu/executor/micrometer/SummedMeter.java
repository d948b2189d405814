package io.shenyu.executor.micrometer;

import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.composite.CompositeMeterRegistry;
import io.micrometer.core.instrument.noop.NoopMeter;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.stream.Stream;

/**
 * A gauge or function counter that adds up all the readings to which a registry's filters give the same name and tags.
 * Left alone, a registry would keep the first of them and ignore the rest.
 */
final class SummedMeter {
    /** By the id after filtering. Guarded by this class. */
    private static final Map<MeterRegistry, Map<Meter.Id, Registered>> REGISTRIES = new WeakHashMap<>();

    /** The meter is held weakly, since it may refer to its registry. */
    private record Registered(WeakReference<Meter> meter, SummedMeter sum) {}

    // Guarded by this.
    private final List<Reading> readings = new ArrayList<>();
    private double finalReadings;

    private SummedMeter() {}

    /** Adds the reading to its meter, and returns false if it was there already. */
    static synchronized boolean publish(Reading reading, MeterRegistry registry) {
        return publish(reading, reading.id(), registry);
    }

    private static boolean publish(Reading reading, Meter.Id id, MeterRegistry registry) {
        var sum = new SummedMeter();
        Meter meter = sum.register(id, reading.isCount(), registry);
        if (meter instanceof NoopMeter) {
            return true; // a filter denies it
        }
        Map<Meter.Id, Registered> meters = REGISTRIES.computeIfAbsent(registry, key -> new HashMap<>());
        Registered known = meters.get(meter.getId());
        if (known != null && known.meter().refersTo(meter)) {
            sum = known.sum();
        } else {
            if (!(registry instanceof CompositeMeterRegistry)) {
                // The registry may have answered with a meter that reads something else, such as a composite's sum.
                registry.remove(meter);
                meter = sum.register(id, reading.isCount(), registry);
            }
            meters.put(meter.getId(), new Registered(new WeakReference<>(meter), sum));
        }
        if (registry instanceof CompositeMeterRegistry composite) {
            // Each member has filters of its own, and those are the ones that Spring Boot sets.
            for (MeterRegistry member : membersOf(composite).toList()) {
                publish(reading, meter.getId(), member);
            }
        }
        return sum.add(reading);
    }

    private static Stream<MeterRegistry> membersOf(MeterRegistry registry) {
        return registry instanceof CompositeMeterRegistry composite
                ? composite.getRegistries().stream().flatMap(SummedMeter::membersOf)
                : Stream.of(registry);
    }

    private Meter register(Meter.Id id, boolean isCount, MeterRegistry registry) {
        return isCount
                ? FunctionCounter.builder(id.getName(), this, SummedMeter::value)
                        .tags(id.getTags())
                        .description(id.getDescription())
                        .baseUnit(id.getBaseUnit())
                        .register(registry)
                : Gauge.builder(id.getName(), this, SummedMeter::value)
                        .tags(id.getTags())
                        .description(id.getDescription())
                        .baseUnit(id.getBaseUnit())
                        .register(registry);
    }

    private synchronized boolean add(Reading reading) {
        for (Reading gone : readings.stream().filter(Reading::isFinal).toList()) {
            finalReadings += gone.read();
            readings.remove(gone);
        }
        return readings.stream().noneMatch(reading::repeats) && readings.add(reading);
    }

    private synchronized double value() {
        return finalReadings + readings.stream().mapToDouble(Reading::read).sum();
    }
}
