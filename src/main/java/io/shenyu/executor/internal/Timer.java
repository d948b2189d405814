package io.shenyu.executor.internal;

import java.util.Iterator;
import java.util.Set;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicLongFieldUpdater;
import org.jspecify.annotations.Nullable;

/**
 * A monotonic clock with alarms. No method blocks. A scheduled executor would not do, because its queue has a lock on
 * which the timer could wait behind a virtual thread.
 */
public abstract class Timer {
    /** A time that never comes. */
    public static final long NEVER = Long.MAX_VALUE;

    private static final AtomicLongFieldUpdater<Alarm> EARLIEST =
            AtomicLongFieldUpdater.newUpdater(Alarm.class, "earliest");

    private final Set<Ring> rings = new ConcurrentSkipListSet<>();
    private final AtomicLong alarms = new AtomicLong();

    Timer() {}

    /** Returns the nanoseconds since this timer was made. They are never negative, so times compare as numbers. */
    public abstract long now();

    /** Returns an alarm. Its action must not block or call foreign code. It is run again if it throws. */
    public final Alarm newAlarm(Runnable action) {
        return new Alarm(action);
    }

    /** Is told of each time at which an alarm is to ring. */
    void onRequest(long time) {}

    final @Nullable Ring firstRing() {
        Iterator<Ring> inOrder = rings.iterator();
        return inOrder.hasNext() ? inOrder.next() : null;
    }

    final void ring(Ring ring) {
        rings.remove(ring);
        ring.alarm.earliest = NEVER;
        ring.alarm.action.run();
    }

    /** Runs an action whenever it is asked to, and sometimes more often. */
    public final class Alarm {
        private final long id = alarms.incrementAndGet();
        private final Runnable action;
        volatile long earliest = NEVER;

        private Alarm(Runnable action) {
            this.action = action;
        }

        /** Has the action run at this time or earlier. Ringing forgets all requests: the action renews the later ones. */
        public void ringBy(long time) {
            for (long set = earliest; time < set; set = earliest) {
                if (EARLIEST.compareAndSet(this, set, time)) {
                    try {
                        rings.add(new Ring(time, this));
                        onRequest(time);
                    } catch (Throwable noStackOrMemory) {
                        earliest = NEVER; // or later requests would rely on this one
                        throw noStackOrMemory;
                    }
                    return;
                }
            }
        }
    }

    record Ring(long time, Alarm alarm) implements Comparable<Ring> {
        @Override
        public int compareTo(Ring other) {
            return time != other.time ? Long.compare(time, other.time) : Long.compare(alarm.id, other.alarm.id);
        }
    }
}
