package io.shenyu.executor.benchmarks;

import io.shenyu.executor.benchmarks.interfaces.Through;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BiPredicate;
import java.util.stream.Stream;

/** One row of the report: a benchmark, the contenders that run it, what is read from the results and what we aim for. */
final class Workload {
    final String name;
    final String title;
    final Class<?> benchmark;

    /** The columns of its table. Contenders are ranked by the first. */
    final List<Metric> metrics;

    private final List<String> jmhOptions = new ArrayList<>();
    private Through through = Through.SUBMIT;
    private List<String> modes = List.of("platform", "virtual");
    private List<String> shortlist = List.of();
    private List<String> floors = List.of();
    private List<String> others = List.of();
    private List<Integer> shortJdks = List.of();
    private Optional<Target> target = Optional.empty();

    Workload(String name, String title, Class<?> benchmark, List<Metric> metrics) {
        this.name = name;
        this.title = title;
        this.benchmark = benchmark;
        this.metrics = metrics;
    }

    /** Adds an option of JMH's command line. */
    Workload with(String option, Object value) {
        jmhOptions.addAll(List.of(option, value.toString()));
        return this;
    }

    Workload through(Through through) {
        this.through = through;
        return with("-p", "through=" + through);
    }

    /** For calls that start no thread, and so are the same in both modes. */
    Workload platformOnly() {
        modes = List.of("platform");
        return this;
    }

    Workload virtualOnly() {
        modes = List.of("virtual");
        return this;
    }

    /** Names the rivals that have a chance to be best. The short profile runs them, and a verdict needs them. */
    Workload against(String names) {
        shortlist = List.of(names.split(" "));
        return this;
    }

    /** Names the floors that show how much of the target is within reach. The short profile runs them too. */
    Workload withFloors(String names) {
        floors = List.of(names.split(" "));
        return this;
    }

    /** Names the rivals that only the full profile runs. */
    Workload also(String names) {
        others = List.of(names.split(" "));
        return this;
    }

    /** Takes the interface and the rivals of another workload. */
    Workload like(Workload other) {
        modes = other.modes;
        shortlist = other.shortlist;
        others = other.others;
        return through(other.through);
    }

    Workload inShortProfile(List<Integer> jdks) {
        shortJdks = jdks;
        return this;
    }

    Workload aim(Target aim) {
        target = Optional.of(aim);
        return this;
    }

    List<String> jmhOptions() {
        return List.copyOf(jmhOptions);
    }

    Through interfaceUsed() {
        return through;
    }

    List<String> modes() {
        return modes;
    }

    List<String> shortlist() {
        return shortlist;
    }

    List<String> contenders() {
        return Stream.of(modes, shortlist, floors, others).flatMap(List::stream).toList();
    }

    boolean isInShortProfile(int jdk, String contender) {
        return shortJdks.contains(jdk) && !others.contains(contender);
    }

    Optional<Target> target() {
        return target;
    }

    /** A column. The key names one of JMH's secondary results, or is {@link #SCORE}. */
    record Metric(String key, String heading, boolean higherIsBetter) {
        static final String SCORE = "score";
    }

    /** An aim, which is judged for each of our modes. */
    record Target(String text, BiPredicate<Scores, String> isMet) {}
}
