package io.shenyu.executor.study.data;

import java.util.Map;

/** What became of the requests that were sent in some period. One that failed or was cut off ranks as infinitely slow. */
public record Requests(Map<Outcome, Long> outcomes, double p50Millis, double p95Millis, double p99Millis) {

    public long count(Outcome outcome) {
        return outcomes.getOrDefault(outcome, 0L);
    }

    public long sent() {
        return outcomes.values().stream().mapToLong(count -> count).sum();
    }

    public double failedPercent() {
        return 100 - 100.0 * count(Outcome.CORRECT) / sent();
    }
}
