package io.shenyu.executor;

import java.time.Duration;
import java.util.Map;

/** How a shutdown went. */
public interface ShutdownReport {

    /** Returns the time from the start of the shutdown to this report. */
    Duration drainTime();

    /** Returns, by domain name, how many tasks ignored their cancellation. Domains with none are left out. */
    Map<String, Integer> stillRunning();

    /**
     * Returns, by domain name, how many accepted tasks never started because the shutdown or their deadline came first.
     * Domains with none are left out.
     */
    Map<String, Integer> neverStarted();
}
