package io.shenyu.executor.benchmarks;

import static java.util.Map.entry;

import io.shenyu.executor.benchmarks.contenders.Ours;
import java.util.Map;

/** How a contender counts in the report. */
enum Standing {
    OURS,
    /** Keeps a limit, and frees its caller at the deadline whatever the call does. Beside an inline call, an interrupt will do. */
    PEER,
    /** Promises less. It is shown beside the best peer, and never as that. */
    LESSER;

    private static final String BLOCKED_START =
            "the caller starts the call, so no deadline frees it from a start that blocks";
    private static final String ONLY_A_LIMIT = "no deadline, and the caller runs the call";
    private static final String BARE = "no deadline and no bound on the calls admitted";
    private static final String COUNTING = "counts its calls and reads the clock, but has no timer and no cancellation";

    private static final Map<String, String> SHORTCOMINGS = Map.ofEntries(
            entry("platform-floor", BARE),
            entry("virtual-floor", BARE),
            entry("platform-counting-floor", COUNTING),
            entry("virtual-counting-floor", COUNTING),
            entry("stackless-floor", "refuses with no reason, counter or stack trace"),
            entry("platform-fifo", "our own platform mode with shedding off"),
            entry(
                    "failsafe-inline",
                    "the caller runs the call, so its deadline is only an interrupt, which a socket read ignores"),
            entry("failsafe", "its timeout interrupts, but the caller waits until the call returns"),
            entry("semaphore-inline", BLOCKED_START),
            entry("resilience4j-inline", BLOCKED_START),
            entry("spring-async", "no deadline"),
            entry("resilience4j-limit-inline", ONLY_A_LIMIT),
            entry("spring-limit-inline", ONLY_A_LIMIT));

    static Standing of(String contender) {
        return Ours.isNamed(contender) ? OURS : SHORTCOMINGS.containsKey(contender) ? LESSER : PEER;
    }

    /** Says what sets a lesser contender apart. Empty for the others. */
    static String shortcomingOf(String contender) {
        return SHORTCOMINGS.getOrDefault(contender, "");
    }
}
