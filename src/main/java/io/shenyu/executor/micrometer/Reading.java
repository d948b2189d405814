package io.shenyu.executor.micrometer;

import io.micrometer.core.instrument.Meter;
import io.shenyu.executor.Domain;
import java.lang.ref.WeakReference;
import java.util.function.ToDoubleFunction;

/** One number that a domain keeps anyway, read when a registry asks. It does not keep the domain alive. */
final class Reading {
    private final Meter.Id id;
    private final WeakReference<Domain> domain;
    private final ToDoubleFunction<Domain> function;
    private volatile double last;

    Reading(Meter.Id id, Domain domain, ToDoubleFunction<Domain> function) {
        this.id = id;
        this.domain = new WeakReference<>(domain);
        this.function = function;
    }

    /** Returns the name and tags as they are before any filter. */
    Meter.Id id() {
        return id;
    }

    boolean isCount() {
        return id.getType() == Meter.Type.COUNTER;
    }

    /** Once the domain is gone, a gauge is zero, and a count stays what it was, since a counter must not fall. */
    double read() {
        Domain alive = domain.get();
        if (alive == null) {
            return isCount() ? last : 0;
        }
        double value = function.applyAsDouble(alive);
        last = value;
        return value;
    }

    boolean isFinal() {
        return domain.refersTo(null);
    }

    boolean repeats(Reading other) {
        return domain.refersTo(other.domain.get()) && id.equals(other.id);
    }
}
