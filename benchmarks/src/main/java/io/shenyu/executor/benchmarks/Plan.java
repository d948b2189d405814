package io.shenyu.executor.benchmarks;

import io.shenyu.executor.benchmarks.Workload.Metric;
import io.shenyu.executor.benchmarks.Workload.Target;
import io.shenyu.executor.benchmarks.workloads.AimedCommits;
import io.shenyu.executor.benchmarks.workloads.Backlog;
import io.shenyu.executor.benchmarks.workloads.Burst;
import io.shenyu.executor.benchmarks.workloads.Busy;
import io.shenyu.executor.benchmarks.workloads.Crowd;
import io.shenyu.executor.benchmarks.workloads.FanOut;
import io.shenyu.executor.benchmarks.workloads.GuardOverhead;
import io.shenyu.executor.benchmarks.workloads.HeldCalls;
import io.shenyu.executor.benchmarks.workloads.MassCancellation;
import io.shenyu.executor.benchmarks.workloads.MassExpiry;
import io.shenyu.executor.benchmarks.workloads.Overload;
import io.shenyu.executor.benchmarks.workloads.Rejection;
import io.shenyu.executor.benchmarks.workloads.RoundTrip;
import io.shenyu.executor.benchmarks.workloads.StoppedQueries;
import io.shenyu.executor.benchmarks.workloads.Storm;
import io.shenyu.executor.benchmarks.workloads.ThroughMono;
import io.shenyu.executor.benchmarks.workloads.ThroughView;
import io.shenyu.executor.benchmarks.workloads.WithContext;
import io.shenyu.executor.benchmarks.workloads.WithDubbo;
import io.shenyu.executor.benchmarks.workloads.WithMetrics;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** What the suite runs, and the targets. */
final class Plan {
    static final List<Integer> BOTH_JDKS = List.of(21, 25);
    private static final List<Integer> NEWEST_JDK = List.of(25);

    private static final String OURS = "platform virtual ";
    private static final String SHEDDING = "platform-shedding virtual-shedding ";
    private static final String PEERS = "pool semaphore jboss reactor failsafe resilience4j ";
    private static final String BEST_PEERS = "pool semaphore jboss ";
    private static final String OVERLOAD_PEERS = "tuned-pool netflix-vegas netflix-gradient netflix-aimd ";
    private static final String FLOORS = "platform-floor virtual-floor ";

    private static final String VIRTUAL_SUBMITTERS = "-p virtualSubmitters=true";
    private static final String POLLED = "-p polled=true";
    private static final String ONE_CORE = "-prof " + OneCore.class.getName();

    private static final Metric ALLOCATED = lower("gc.alloc.rate.norm", "bytes/task");
    private static final List<Metric> THROUGHPUT = List.of(higher(Metric.SCORE, "tasks/ms"), ALLOCATED);
    private static final List<Metric> SUCCESSES = List.of(
            higher("succeeded", "successes/ms"),
            lower("failed", "rejections and timeouts/ms"),
            lower("cores", "cores"));
    private static final Metric IN_TIME = higher("in-time", "% of capacity in time");
    private static final List<Metric> MEMORY = List.of(
            lower("peak-rss", "MB peak RSS"),
            lower("added-rss", "MB added"),
            lower("time-to-start", "ms to start all"));
    private static final List<Metric> GUARD_COSTS = List.of(
            lower("rows", "% on 100,000 rows"),
            lower("cursor", "% on them through a cursor"),
            lower("key", "% on a primary-key query"),
            lower("rows-outside", "% on the rows outside a task"),
            lower("key-outside", "% on the query outside a task"));

    static final List<Workload> WORKLOADS = List.of(
            headline(
                    "burst",
                    "Empty tasks in bursts of 128, 64 slots",
                    Burst.class,
                    "",
                    OURS + PEERS + FLOORS,
                    THROUGHPUT,
                    times("platform", 2),
                    times("virtual", 1.4),
                    new Target("platform", "under 100 bytes a task", s -> s.median("platform", ALLOCATED.key()) < 100)),
            steady("crowd", "A crowd of 64 submitters", Crowd.class, 0.95),
            variant("crowd-4", "A crowd of 4 submitters", Crowd.class, "-p submitters=4"),
            variant("crowd-512", "A crowd of 512 submitters", Crowd.class, "-p submitters=512"),
            variant("crowd-virtual", "A crowd of 64 virtual submitters", Crowd.class, VIRTUAL_SUBMITTERS),
            variant("crowd-one-core", "A crowd on one core", Crowd.class, ONE_CORE),
            variant("crowd-polled", "A crowd, while a thread polls the statistics", Crowd.class, POLLED),
            steady("storm", "A storm of rejected calls", Storm.class, 0.95),
            variant("storm-virtual", "A storm from virtual submitters", Storm.class, VIRTUAL_SUBMITTERS),
            variant("storm-polled", "A storm, while a thread polls the statistics", Storm.class, POLLED),
            steady("busy", "Submit and join on busy cores", Busy.class, 2),
            variant("busy-one-core", "Submit and join on one busy core", Busy.class, ONE_CORE),
            headline(
                    "round-trip",
                    "One submit and join",
                    RoundTrip.class,
                    "",
                    OURS + PEERS + FLOORS,
                    List.of(
                            lower("p0.50", "us median"),
                            lower("p0.99", "us p99"),
                            lower("idle-cpu", "% CPU when idle")),
                    quickAndQuiet("platform"),
                    quickAndQuiet("virtual")),
            headline(
                    "rejection",
                    "A rejection",
                    Rejection.class,
                    "",
                    OURS + PEERS + "stackless-floor",
                    List.of(lower(Metric.SCORE, "ns"), ALLOCATED),
                    times("platform", 5),
                    times("virtual", 5)),
            // Resilience4j runs a queued task even if its future is cancelled.
            headline(
                    "cancel",
                    "Cancel 50,000 queued tasks",
                    MassCancellation.class,
                    "",
                    OURS + BEST_PEERS + "reactor failsafe",
                    List.of(lower(Metric.SCORE, "ms")),
                    times("platform", 8),
                    times("virtual", 8)),
            headline(
                    "deadlines",
                    "10,000 deadlines at once",
                    MassExpiry.class,
                    "",
                    OURS + PEERS,
                    List.of(lower("p99-lateness", "ms p99 lateness")),
                    times("platform", 4),
                    times("virtual", 4)),
            headline(
                    "memory",
                    "10,000 one-second calls",
                    HeldCalls.class,
                    "",
                    OURS + PEERS,
                    MEMORY,
                    within5Percent("platform", "pool"),
                    within5Percent("virtual", "semaphore")),
            headline(
                    "overload",
                    "Three times overload, calls of 100 ms",
                    Overload.class,
                    "",
                    SHEDDING + PEERS + OVERLOAD_PEERS,
                    List.of(IN_TIME),
                    inTime("platform-shedding"),
                    inTime("virtual-shedding")),
            headline(
                    "overload-varied",
                    "Three times overload, calls of 50 to 150 ms",
                    Overload.class,
                    "-p spreadMillis=50",
                    SHEDDING + PEERS + OVERLOAD_PEERS,
                    List.of(IN_TIME),
                    inTime("platform-shedding"),
                    inTime("virtual-shedding")),
            wide(
                    "overload-change",
                    "Overload before and after calls slow from 100 to 200 ms",
                    Overload.class,
                    "-p laterMillis=200",
                    SHEDDING + "platform " + OVERLOAD_PEERS,
                    List.of(higher("in-time-later", "% of capacity in time, after"), higher("in-time", "before"))),
            burst("submitters-4", "4 submitters", "-t 4", BEST_PEERS),
            burst("submitters-16", "16 submitters", "-t 16", BEST_PEERS),
            burst("domains-100", "100 domains", "-p domains=100", BEST_PEERS),
            burst("mixed-timeouts", "16 different timeouts", "-p timeouts=16", BEST_PEERS),
            burst("slots-10", "10 slots", "-p slots=10", BEST_PEERS),
            // The JDK pool would start a thread for each of the first 100,000 tasks.
            burst("slots-100000", "100,000 slots", "-p slots=100000", "semaphore jboss"),
            wide(
                    "slots-100000-held",
                    "100,000 one-second calls",
                    HeldCalls.class,
                    "-p calls=100000",
                    "virtual semaphore",
                    MEMORY),
            wide(
                    "backlog",
                    "A million queued tasks against 100,000",
                    Backlog.class,
                    "",
                    OURS + "pool jboss",
                    List.of(
                            lower("nanos-at-1000000", "ns/task of a million"), lower("nanos-at-100000", "of 100,000"),
                            lower("bytes-at-1000000", "bytes/task of a million"),
                                    lower("bytes-at-100000", "of 100,000"))),
            through("mono", "as a Mono", ThroughMono.class, "reactor"),
            through("view", "through an ExecutorService", ThroughView.class, "pool jboss"),
            through("fan-out", "as a fail-fast fan-out", FanOut.class, "pool semaphore"),
            through("context", "with a thread-local", WithContext.class, "pool semaphore"),
            through("metrics", "with Micrometer", WithMetrics.class, "pool"),
            through("dubbo", "of Dubbo calls", WithDubbo.class, "pool semaphore"),
            jdbc(
                    "jdbc-stop",
                    "Queries of 350 ms with a timeout of 50 ms",
                    StoppedQueries.class,
                    OURS + "resilience4j",
                    List.of(
                            lower("p99-overrun", "ms p99 on the server after the deadline"),
                            lower("median-overrun", "median")),
                    ours -> new Target(ours, "100 ms", s -> s.median(ours) <= 100)),
            jdbc(
                    "jdbc-commit",
                    "10,000 commits aimed at the deadline",
                    AimedCommits.class,
                    OURS + "resilience4j",
                    List.of(
                            lower("hidden", "commits behind a timeout"),
                            lower("declared", "timeouts that say committed()"),
                            higher("succeeded", "successes")),
                    ours -> new Target(ours, "none", s -> s.median(ours) == 0)),
            jdbc(
                    "jdbc-overhead",
                    "What GuardedDataSource adds to a query",
                    GuardOverhead.class,
                    OURS,
                    GUARD_COSTS,
                    ours -> new Target(
                            ours,
                            "each under 5%",
                            s -> GUARD_COSTS.stream().allMatch(cost -> s.median(ours, cost.key()) < 5))));

    private Plan() {}

    private static Workload headline(
            String name,
            String title,
            Class<?> benchmark,
            String options,
            String contenders,
            List<Metric> metrics,
            Target... targets) {
        return new Workload(
                name, title, benchmark, options, BOTH_JDKS, List.of(contenders.split(" ")), metrics, List.of(targets));
    }

    private static Workload steady(String name, String title, Class<?> benchmark, Number factor) {
        return headline(
                name,
                title,
                benchmark,
                "",
                OURS + PEERS,
                SUCCESSES,
                times("platform", factor),
                times("virtual", factor));
    }

    private static Workload variant(String name, String title, Class<?> benchmark, String options) {
        return headline(
                name,
                title,
                benchmark,
                options,
                OURS + "pool semaphore",
                SUCCESSES,
                keepsUp("platform", "pool"),
                keepsUp("virtual", "semaphore"));
    }

    private static Workload wide(
            String name, String title, Class<?> benchmark, String options, String contenders, List<Metric> metrics) {
        return new Workload(
                name, title, benchmark, options, NEWEST_JDK, List.of(contenders.split(" ")), metrics, List.of());
    }

    private static Workload burst(String name, String variation, String options, String peers) {
        return wide(name, "Bursts with " + variation, Burst.class, options, OURS + peers, THROUGHPUT);
    }

    private static Workload through(String name, String how, Class<?> benchmark, String peers) {
        return wide(name, "Bursts " + how, benchmark, "", OURS + peers, THROUGHPUT);
    }

    private static Workload jdbc(
            String name,
            String title,
            Class<?> benchmark,
            String contenders,
            List<Metric> metrics,
            Function<String, Target> target) {
        return new Workload(
                name,
                title,
                benchmark,
                "",
                NEWEST_JDK,
                List.of(contenders.split(" ")),
                metrics,
                List.of(target.apply("platform"), target.apply("virtual")));
    }

    private static Metric higher(String key, String heading) {
        return new Metric(key, heading, true);
    }

    private static Metric lower(String key, String heading) {
        return new Metric(key, heading, false);
    }

    private static Target times(String ours, Number factor) {
        return new Target(ours, factor + "x", s -> s.advantage(ours) >= factor.doubleValue());
    }

    private static Target keepsUp(String ours, String peer) {
        return new Target(ours, Optional.of(peer), "0.9x", s -> s.advantage(ours, peer) >= 0.9);
    }

    private static Target quickAndQuiet(String ours) {
        return new Target(
                ours,
                "1x, and under 0.1% CPU when idle",
                s -> s.advantage(ours) >= 1 && s.median(ours, "idle-cpu") < 0.1);
    }

    private static Target within5Percent(String ours, String peer) {
        return new Target(ours, Optional.of(peer), "within 5%", s -> s.median(ours) <= 1.05 * s.median(peer));
    }

    private static Target inTime(String ours) {
        return new Target(ours, "95%", s -> s.median(ours) >= 95);
    }
}
