package io.shenyu.executor.internal;

/** A monotonic clock with alarms. No method blocks. */
public interface Timer {
    /** A time that never comes. */
    long NEVER = Long.MAX_VALUE;

    /** Returns the nanoseconds since this timer was made. They are never negative, so times compare as numbers. */
    long now();

    /**
     * Returns an alarm that lasts as long as this timer. Its action must not block or call foreign code. If it throws,
     * it is run again, so it must be able to carry on from anywhere.
     */
    Alarm newAlarm(Runnable action);

    /** Runs an action whenever it is asked to. Asking allocates nothing, and so works without memory. */
    interface Alarm {
        /** Has the action run at this time or earlier. Ringing forgets all requests: the action renews the later ones. */
        void ringBy(long time);
    }
}
