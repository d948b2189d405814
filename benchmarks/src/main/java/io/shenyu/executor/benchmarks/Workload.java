package io.shenyu.executor.benchmarks;

import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * One table of the report: a benchmark, the contenders that run it, what is read from the results and what we aim for.
 *
 * @param jmhOptions as on JMH's command line
 * @param metrics the table's columns; contenders are ranked by the first
 */
record Workload(
        String name,
        String title,
        Class<?> benchmark,
        String jmhOptions,
        List<Integer> jdks,
        List<String> contenders,
        List<Metric> metrics,
        List<Target> targets) {

    /** The contenders other than the floors and us, who are named after a kind of thread. */
    List<String> peers() {
        return contenders.stream()
                .filter(contender -> !contender.endsWith("-floor"))
                .filter(contender -> !contender.startsWith("platform") && !contender.startsWith("virtual"))
                .toList();
    }

    /** A column. The key names one of JMH's secondary results, or is {@link #SCORE}. */
    record Metric(String key, String heading, boolean higherIsBetter) {
        static final String SCORE = "score";
    }

    /**
     * An aim for one of our contenders. A comparison with a missing result, which is NaN, is false.
     *
     * @param peer whom it is measured against; if empty, the best peer
     */
    record Target(String contender, Optional<String> peer, String text, Predicate<Scores> isMet) {
        Target(String contender, String text, Predicate<Scores> isMet) {
            this(contender, Optional.empty(), text, isMet);
        }
    }
}
