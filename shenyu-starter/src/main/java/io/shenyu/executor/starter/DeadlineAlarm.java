package io.shenyu.executor.starter;

import java.time.Duration;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongSupplier;
import org.apache.shenyu.plugin.base.alert.AlarmSender;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Raises ShenYu's alarm for one plugin's missed deadlines. Stock ShenYu raises one for each; this, one in ten seconds. */
final class DeadlineAlarm {
    private static final Logger LOG = LoggerFactory.getLogger(DeadlineAlarm.class);
    private static final long INTERVAL_NANOS = Duration.ofSeconds(10).toNanos();

    // As ShenYu's error handler has them, so that the same receivers match.
    private static final String TITLE = "ShenYu-Gateway-Global-Error";
    private static final Map<String, String> LABELS = Map.of("global", "error", "component", "gateway");

    private final LongSupplier nanoTime;
    private final AtomicLong next;
    private final AtomicLong unreported = new AtomicLong();

    DeadlineAlarm(LongSupplier nanoTime) {
        this.nanoTime = nanoTime;
        this.next = new AtomicLong(nanoTime.getAsLong());
    }

    void missedBy(String task) {
        long now = nanoTime.getAsLong();
        long due = next.get();
        if (now - due < 0 || !next.compareAndSet(due, now + INTERVAL_NANOS)) {
            unreported.incrementAndGet();
            return;
        }
        long others = unreported.getAndSet(0);
        String message = "A request got 504, since it missed its deadline in plugin " + task
                + (others == 0 ? "" : " (and " + others + " more since the last alarm)");
        LOG.warn(message);
        AlarmSender.alarmMediumCritical(TITLE, message, LABELS);
    }
}
