package io.shenyu.executor.study.plan;

import java.util.Locale;
import java.util.Optional;

/**
 * One stretch of load at a fixed rate.
 *
 * @param rate requests offered each second
 * @param delayMillis how long the provider takes over each
 * @param maxInFlight an arrival that finds so many in flight is sent late or never, so a rate beyond the gateway becomes a
 *     closed loop
 * @param rampMillis how long the load runs before the window opens
 * @param windowMillis how long it is measured
 */
public record Cell(
        Scenario scenario, Route route, int rate, int delayMillis, int maxInFlight, int rampMillis, int windowMillis) {
    /** The delay of a provider that never answers. */
    public static final int SILENT = Integer.MAX_VALUE;

    /** The rate that keeps so many calls in flight, by Little's law, with room for half as many again. */
    static Cell holding(Scenario scenario, Route route, int calls, int delayMillis, int rampMillis, int windowMillis) {
        return new Cell(
                scenario, route, calls * 1000 / delayMillis, delayMillis, calls * 3 / 2, rampMillis, windowMillis);
    }

    /** Every arrival is sent on time. */
    static Cell burst(Scenario scenario, Route route, int rate, int delayMillis, int millis) {
        return new Cell(scenario, route, rate, delayMillis, rate * millis / 1000 + 1, 0, millis);
    }

    /** The load on another route that goes with this cell. */
    public Optional<Cell> silentLoad() {
        return switch (scenario) {
            case BESIDE_SILENT_GRPC -> Optional.of(silentLoadOn(Route.GRPC));
            case BESIDE_SILENT_DUBBO -> Optional.of(silentLoadOn(Route.DUBBO));
            default -> Optional.empty();
        };
    }

    private Cell silentLoadOn(Route silent) {
        int beforeTheFirstDeadline = rate * Math.min(durationMillis(), Limits.DEFAULT.timeoutMillis()) / 1000;
        return new Cell(Scenario.STALLED, silent, rate, SILENT, beforeTheFirstDeadline + 1, 0, durationMillis());
    }

    public int durationMillis() {
        return rampMillis + windowMillis;
    }

    /** When the provider is told to answer at once. A stock gateway would otherwise need minutes to clear its backlog. */
    public int cutOffMillis() {
        return durationMillis()
                + switch (scenario) {
                    case COLD -> 2 * Limits.AMPLE.timeoutMillis();
                    case OVERLOAD, STALLED -> 3 * Limits.TIGHT.timeoutMillis();
                    default -> delayMillis + 500;
                };
    }

    /** How long a client waits before it hangs up. */
    public int patienceMillis() {
        return scenario == Scenario.LEAVING ? 200 : 20_000;
    }

    @Override
    public String toString() {
        String call = route
                + (delayMillis == SILENT || delayMillis == 0 ? "" : String.format(Locale.ROOT, " %,d ms", delayMillis));
        return scenario == Scenario.STEADY ? call : call + ", " + scenario;
    }
}
