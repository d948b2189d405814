package io.shenyu.executor.internal;

import java.math.BigDecimal;
import java.time.Duration;
import java.util.concurrent.TimeUnit;

/** Turns durations into the timer's nanoseconds and into text, however large they are. */
public final class Durations {
    /** About 146 years: as good as for ever, yet it can be added to any time without overflow. */
    public static final long FOREVER = Long.MAX_VALUE / 2;

    private Durations() {}

    /** Returns the duration's nanoseconds, held between zero and {@link #FOREVER}. */
    public static long nanos(Duration duration) {
        return Math.max(0, Math.min(FOREVER, TimeUnit.NANOSECONDS.convert(duration)));
    }

    /** Returns the duration in milliseconds, with its unit. */
    public static String format(Duration duration) {
        BigDecimal millis =
                BigDecimal.valueOf(duration.getSeconds(), -3).add(BigDecimal.valueOf(duration.getNano(), 6));
        return millis.stripTrailingZeros().toPlainString() + " ms";
    }
}
