package io.shenyu.executor.internal.engine;

import io.shenyu.executor.internal.Log;
import io.shenyu.executor.internal.Timer;
import io.shenyu.executor.internal.Timer.Alarm;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** Lets a domain log each kind of event at most once in ten seconds, and counts the rest. */
final class ThrottledLog {
    private static final long INTERVAL_NANOS = 10_000_000_000L;

    private final String domain;
    private final Timer timer;
    private final CallbackExecutor logger;
    private final Alarm leftovers;
    private final Map<String, Kind> kinds = new ConcurrentHashMap<>();

    ThrottledLog(String domain, Timer timer, CallbackExecutor logger) {
        this.domain = domain;
        this.timer = timer;
        this.logger = logger;
        Runnable logLeftovers = () -> logLeftovers(false);
        this.leftovers = timer.newAlarm(() -> logger.post(logLeftovers));
    }

    /**
     * Counts an event, and returns null if it must not be logged. Otherwise returns what its entry should say of the
     * events that were not.
     *
     * @param kind in the plural
     */
    @Nullable
    String claim(String kind) {
        Kind events = kinds.computeIfAbsent(kind, unused -> new Kind());
        if (!events.claimEntry(timer.now(), 0)) {
            events.unlogged.incrementAndGet();
            leftovers.ringBy(events.nextEntry.get() + INTERVAL_NANOS);
            return null;
        }
        long unlogged = events.unlogged.getAndSet(0);
        return unlogged == 0 ? "" : " (and " + unlogged + " more since the last such entry)";
    }

    /** Logs on a thread that nothing waits for, since a logger may block. */
    void warnLater(String message) {
        logger.post(() -> Log.warn(message));
    }

    /** Logs the counts that no later event has come to carry. */
    void logLeftovers(boolean all) {
        kinds.forEach((kind, events) -> {
            if (events.unlogged.get() == 0) {
                return;
            }
            if (all || events.claimEntry(timer.now(), INTERVAL_NANOS)) {
                Log.warn("Domain '" + domain + "' had " + events.unlogged.getAndSet(0) + " more " + kind
                        + " since the last such entry");
            } else {
                leftovers.ringBy(events.nextEntry.get() + INTERVAL_NANOS);
            }
        });
    }

    private static final class Kind {
        final AtomicLong nextEntry = new AtomicLong();
        final AtomicLong unlogged = new AtomicLong();

        boolean claimEntry(long now, long delay) {
            long next = nextEntry.get();
            return now >= next + delay && nextEntry.compareAndSet(next, now + INTERVAL_NANOS);
        }
    }
}
