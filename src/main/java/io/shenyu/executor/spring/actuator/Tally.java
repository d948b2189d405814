package io.shenyu.executor.spring.actuator;

import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLongArray;

/** What became of a domain's tasks in some span of time. Any thread may add to it. */
@SuppressWarnings("EnumOrdinal") // only as indexes into its own array
final class Tally {
    private static final Figure[] FIGURES = Figure.values();

    private final AtomicLongArray figures = new AtomicLongArray(FIGURES.length);

    long get(Figure figure) {
        return figures.get(figure.ordinal());
    }

    void add(Figure figure, long value) {
        if (figure == Figure.LONGEST_WAIT || figure == Figure.LONGEST_CALL) {
            if (value > get(figure)) {
                figures.accumulateAndGet(figure.ordinal(), value, Math::max);
            }
        } else if (value != 0) {
            figures.addAndGet(figure.ordinal(), value);
        }
    }

    void addTime(Figure sum, Figure longest, Duration time) {
        long micros = TimeUnit.MICROSECONDS.convert(time);
        add(sum, micros);
        add(longest, micros);
    }

    void addAll(Tally other) {
        for (Figure figure : FIGURES) {
            add(figure, other.get(figure));
        }
    }

    /** Returns the tasks that threw or returned in time. */
    long returned() {
        return get(Figure.SUCCEEDED) + get(Figure.FAILED);
    }

    long admitted() {
        return returned() + get(Figure.TIMED_OUT) + get(Figure.CANCELLED);
    }

    long decided() {
        return admitted() + get(Figure.REJECTED);
    }

    /** Returns the tasks whose code has stopped. */
    long calls() {
        return returned() + get(Figure.STOPPED_LATE);
    }

    /** Counts of tasks, and times in microseconds. */
    enum Figure {
        SUCCEEDED,
        FAILED,
        REJECTED,
        TIMED_OUT,
        CANCELLED,
        REJECTED_FOR_SLOTS,
        LOST_IN_QUEUE,
        CUT_OFF,
        CUT_OFF_BY_DEADLINE,
        STOPPED_LATE,
        WAIT_TIME,
        LONGEST_WAIT,
        CALL_TIME,
        LONGEST_CALL
    }
}
