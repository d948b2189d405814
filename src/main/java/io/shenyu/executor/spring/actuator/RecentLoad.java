package io.shenyu.executor.spring.actuator;

import static java.util.Objects.requireNonNull;

import io.shenyu.executor.Domain;
import io.shenyu.executor.TaskEvent;
import io.shenyu.executor.TaskEvent.Outcome;
import io.shenyu.executor.TaskListener;
import io.shenyu.executor.TaskRejectedException;
import io.shenyu.executor.TaskRejectedException.Reason;
import io.shenyu.executor.internal.engine.Engine;
import io.shenyu.executor.spring.actuator.Tally.Figure;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** Tallies each domain's last minute, second by second. The tasks keep it current, so it needs no thread and no reader. */
final class RecentLoad implements TaskListener {
    private static final int SECONDS = 60;

    /** A task with a free slot may wait so long for its thread. To lose it then says nothing of the load. */
    private static final Duration NO_REAL_WAIT = Duration.ofMillis(1);

    private final Map<String, AtomicReferenceArray<@Nullable Second>> rings = new HashMap<>();
    private final LongSupplier nanoClock;
    private final long origin;

    RecentLoad(List<Domain> domains, LongSupplier nanoClock) {
        this.nanoClock = nanoClock;
        origin = nanoClock.getAsLong();
        domains.forEach(domain -> rings.put(domain.name(), new AtomicReferenceArray<>(SECONDS)));
    }

    @Override
    public void onCompletion(TaskEvent event) {
        if (Engine.isNested(event)) {
            return; // its time is part of the enclosing call's
        }
        Tally tally = currentTally(event);
        tally.add(figureOf(event.outcome()), 1);
        if (event.outcome() != Outcome.REJECTED) {
            tally.addTime(Figure.WAIT_TIME, Figure.LONGEST_WAIT, event.queueWait());
        }
        if (!isAborted(event)) {
            tally.addTime(Figure.CALL_TIME, Figure.LONGEST_CALL, event.executionTime());
        } else if (event.started()) {
            tally.add(Figure.CUT_OFF, 1);
            tally.add(Figure.CUT_OFF_BY_DEADLINE, event.outcome() == Outcome.TIMED_OUT ? 1 : 0);
        } else if (event.failure().orElse(null) instanceof TaskRejectedException rejection) {
            boolean noSlot = rejection.reason() == Reason.QUEUE_FULL || rejection.reason() == Reason.TOO_LATE;
            tally.add(Figure.REJECTED_FOR_SLOTS, noSlot ? 1 : 0);
        } else if (event.queueWait().compareTo(NO_REAL_WAIT) > 0) {
            tally.add(Figure.LOST_IN_QUEUE, 1);
        }
    }

    /** An aborted call holds its slot until it stops. */
    @Override
    public void onTermination(TaskEvent event) {
        if (isAborted(event) && event.started() && !Engine.isNested(event)) {
            Tally tally = currentTally(event);
            tally.add(Figure.STOPPED_LATE, 1);
            tally.addTime(Figure.CALL_TIME, Figure.LONGEST_CALL, event.executionTime());
        }
    }

    /** Returns a tally for each second of the last minute, or of our life if that is shorter. The current one is first. */
    List<Tally> lastMinute(String domain) {
        var ring = requireNonNull(rings.get(domain));
        List<Tally> seconds = new ArrayList<>();
        for (long number = currentSecond(); number >= 0 && seconds.size() < SECONDS; number--) {
            Second second = ring.get((int) (number % SECONDS));
            seconds.add(second != null && second.number == number ? second.tally : new Tally());
        }
        return seconds;
    }

    private Tally currentTally(TaskEvent event) {
        var ring = requireNonNull(rings.get(event.domain()));
        long number = currentSecond();
        int place = (int) (number % SECONDS);
        Second second = ring.get(place);
        while (second == null || second.number < number) {
            ring.compareAndSet(place, second, new Second(number, new Tally()));
            second = ring.get(place);
        }
        return second.tally;
    }

    private long currentSecond() {
        return (nanoClock.getAsLong() - origin) / 1_000_000_000;
    }

    private static boolean isAborted(TaskEvent event) {
        return event.outcome() != Outcome.SUCCEEDED && event.outcome() != Outcome.FAILED;
    }

    private static Figure figureOf(Outcome outcome) {
        return switch (outcome) {
            case SUCCEEDED -> Figure.SUCCEEDED;
            case FAILED -> Figure.FAILED;
            case REJECTED -> Figure.REJECTED;
            case TIMED_OUT -> Figure.TIMED_OUT;
            case CANCELLED -> Figure.CANCELLED;
        };
    }

    private record Second(long number, Tally tally) {}
}
