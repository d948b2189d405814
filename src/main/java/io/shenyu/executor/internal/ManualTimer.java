package io.shenyu.executor.internal;

/** A clock that moves only when told to, and rings its alarms on the thread that moves it. */
public final class ManualTimer extends Timer {
    private volatile long now;

    /** Creates a clock that stands at zero. */
    public ManualTimer() {}

    @Override
    public long now() {
        return now;
    }

    /** Moves on to the next alarm and rings it, or if none is due by the end, moves there and returns false. */
    public synchronized boolean ringNext(long end) {
        Ring first = firstRing();
        if (first == null || first.time() > end) {
            now = Math.max(now, end);
            return false;
        }
        now = Math.max(now, first.time());
        ring(first);
        return true;
    }
}
