package io.shenyu.executor.internal.engine;

import io.shenyu.executor.internal.Timer;
import io.shenyu.executor.internal.Timer.Alarm;
import java.util.Comparator;
import java.util.PriorityQueue;
import java.util.Queue;

/** A clock that moves only when told to, and rings its alarms on the thread that moves it. */
final class FakeTimer implements Timer {
    private record Event(long time, long sequence, Runnable action) {}

    private final Queue<Event> events =
            new PriorityQueue<>(Comparator.comparingLong(Event::time).thenComparingLong(Event::sequence));
    private long sequence;
    private long now;

    @Override
    public long now() {
        return now;
    }

    @Override
    public Alarm newAlarm(Runnable action) {
        return new Alarm() {
            private long due = NEVER;

            @Override
            public void ringBy(long time) {
                if (time < due) {
                    due = time;
                    at(time, () -> {
                        if (due == time) {
                            due = NEVER;
                            action.run();
                        }
                    });
                }
            }
        };
    }

    void at(long time, Runnable action) {
        events.add(new Event(time, sequence++, action));
    }

    void advance(long nanos) {
        long end = now + nanos;
        while (!events.isEmpty() && events.peek().time <= end) {
            Event due = events.remove();
            now = Math.max(now, due.time);
            due.action.run();
        }
        now = end;
    }

    /** Moves the clock as if the timer's thread were held up. */
    void advanceWithoutRinging(long nanos) {
        now += nanos;
    }

    boolean isSilent() {
        return events.isEmpty();
    }
}
