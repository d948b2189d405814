package io.shenyu.executor.study.plan;

import java.util.Locale;

/** How a gateway runs its gRPC and Dubbo plugins. Everything else is equal among configurations. */
public enum Configuration {
    /** As {@link #STOCK}, on Java 17 whichever JDK the others have. */
    STOCK17,
    /** ShenYu as released, without our JARs. */
    STOCK,
    PLATFORM,
    VIRTUAL;

    public boolean hasStarter() {
        return this == PLATFORM || this == VIRTUAL;
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
