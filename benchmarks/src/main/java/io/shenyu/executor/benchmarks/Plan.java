package io.shenyu.executor.benchmarks;

import io.shenyu.executor.benchmarks.Workload.Metric;
import io.shenyu.executor.benchmarks.Workload.Target;
import io.shenyu.executor.benchmarks.interfaces.Through;
import io.shenyu.executor.benchmarks.workloads.AimedCommits;
import io.shenyu.executor.benchmarks.workloads.Backlog;
import io.shenyu.executor.benchmarks.workloads.Burst;
import io.shenyu.executor.benchmarks.workloads.Busy;
import io.shenyu.executor.benchmarks.workloads.Callers;
import io.shenyu.executor.benchmarks.workloads.CallsInFlight;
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
import io.shenyu.executor.benchmarks.workloads.WithDubbo;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.openjdk.jmh.annotations.Warmup;

/** What the suite runs, and the targets. A target of two figures is for platform and for virtual mode. */
final class Plan {
    static final List<Integer> BOTH_JDKS = List.of(21, 25);
    private static final List<Integer> NEWEST_JDK = List.of(25);

    private static final String COUNTING_FLOORS = "platform-counting-floor virtual-counting-floor";

    private static final Metric ALLOCATED = lower("gc.alloc.rate.norm", "bytes/task");
    private static final List<Metric> THROUGHPUT = List.of(higher(Metric.SCORE, "tasks/ms"), ALLOCATED);
    private static final List<Metric> SUCCESSES = List.of(
            higher("succeeded", "successes/ms"),
            lower("failed", "rejections and timeouts/ms"),
            lower("cores", "cores"));
    private static final List<Metric> LATENCY =
            List.of(lower("p0.50", "µs median"), lower("p0.99", "µs p99"), lower("idle-cpu", "% CPU when idle"));
    private static final List<Metric> IN_TIME = List.of(higher("in-time", "% of capacity in time"));
    private static final List<Metric> BACKLOG = List.of(
            lower("nanos-at-1000000", "ns/task of a million"),
            lower("nanos-at-100000", "of 100,000"),
            lower("bytes-at-1000000", "bytes/task of a million"),
            lower("bytes-at-100000", "of 100,000"));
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

    static final List<Workload> WORKLOADS = Stream.of(
                    submitting(), steadyLoads(), inlineCalls(), interfaces(), additions(), extremes(), jdbc())
            .flatMap(Function.identity())
            .toList();

    private Plan() {}

    /** Returns every run, with the contenders of a row one after the other, so that they meet the same machine. */
    static List<Run> runs() {
        return WORKLOADS.stream()
                .flatMap(workload -> BOTH_JDKS.stream()
                        .flatMap(jdk -> workload.contenders().stream().map(name -> new Run(jdk, workload, name))))
                .toList();
    }

    private static Stream<Workload> submitting() {
        return Stream.of(
                burst("burst", "Bursts")
                        .against("pool semaphore")
                        .withFloors("virtual-floor virtual-counting-floor")
                        .also("jboss reactor failsafe resilience4j platform-floor platform-counting-floor")
                        .inShortProfile(BOTH_JDKS)
                        .aim(new Target(
                                "2.5x / 2x, or 85% of virtual-floor",
                                (scores, mode) -> times(2.5, 2).isMet().test(scores, mode)
                                        || (mode.equals("virtual")
                                                && scores.advantage(mode, "virtual-floor")
                                                                .median()
                                                        >= 0.85))),
                submitters(4),
                submitters(16),
                burst("domains-100", "Bursts over 100 domains")
                        .with("-p", "domains=100")
                        .against("semaphore")
                        .withFloors("platform-floor")
                        .also("pool jboss")
                        .inShortProfile(BOTH_JDKS)
                        .aim(times(1)),
                // With 64 slots each, the JDK pools would start 64,000 threads.
                burst("domains-1000", "Bursts over 1,000 domains")
                        .with("-p", "domains=1000")
                        .with("-p", "slots=2")
                        .against("semaphore")
                        .also("pool jboss")
                        .inShortProfile(NEWEST_JDK),
                burst("mixed-timeouts", "Bursts with 16 timeouts")
                        .with("-p", "timeouts=16")
                        .against("pool semaphore")
                        .also("jboss"),
                burst("slots-10", "Bursts on 10 slots")
                        .with("-p", "slots=10")
                        .against("pool semaphore")
                        .also("jboss"),
                // The JDK pool would start a thread for each of the first 100,000 tasks.
                burst("slots-100000", "Bursts on 100,000 slots")
                        .with("-p", "slots=100000")
                        .against("semaphore")
                        .also("jboss"),
                roundTrip("round-trip", "One submit and join")
                        .against("jboss semaphore")
                        .also("pool reactor failsafe resilience4j platform-floor virtual-floor")
                        .inShortProfile(BOTH_JDKS)
                        .aim(new Target(
                                "2x / 1x, and under 0.1% CPU when idle",
                                (scores, mode) -> times(2, 1).isMet().test(scores, mode)
                                        && scores.figure(mode, "idle-cpu").median() < 0.1)));
    }

    private static Stream<Workload> steadyLoads() {
        String oneCore = OneCore.class.getName();
        return Stream.of(
                steady("crowd", "A crowd of 64", Crowd.class)
                        .against("pool semaphore")
                        .also("jboss reactor failsafe resilience4j")
                        .inShortProfile(BOTH_JDKS)
                        .aim(times(0.95)),
                variant("crowd-4", "A crowd of 4", Crowd.class).with("-p", "submitters=4"),
                variant("crowd-512", "A crowd of 512", Crowd.class)
                        .with("-p", "submitters=512")
                        .also("virtual-floor"),
                variant("crowd-virtual", "A crowd of virtual threads", Crowd.class)
                        .with("-p", "virtualSubmitters=true"),
                variant("crowd-one-core", "A crowd on one core", Crowd.class).with("-prof", oneCore),
                variant("crowd-polled", "A crowd, with statistics polled", Crowd.class)
                        .with("-p", "polled=true"),
                steady("storm", "A storm of rejected calls", Storm.class)
                        .against("jboss")
                        .also("pool semaphore reactor failsafe resilience4j")
                        .inShortProfile(NEWEST_JDK)
                        .aim(times(0.95)),
                variant("storm-virtual", "A storm from virtual threads", Storm.class)
                        .with("-p", "virtualSubmitters=true"),
                variant("storm-polled", "A storm, with statistics polled", Storm.class)
                        .with("-p", "polled=true"),
                steady("busy", "Busy cores", Busy.class)
                        .against("jboss resilience4j")
                        .also("pool semaphore reactor failsafe")
                        .inShortProfile(BOTH_JDKS)
                        .aim(times(2)),
                variant("busy-one-core", "One busy core", Busy.class).with("-prof", oneCore));
    }

    private static Stream<Workload> inlineCalls() {
        return Stream.of(
                        steady("inline", "callInline from one thread", Callers.class)
                                .aim(times(2)),
                        steady("inline-200", "callInline from 200 threads", Callers.class)
                                .with("-p", "callers=200")
                                .aim(times(0.9)),
                        steady("inline-queueing", "callInline of 1 ms, queueing for 10 slots", Callers.class)
                                .with("-p", "callers=200")
                                .with("-p", "slots=10")
                                .with("-p", "callMillis=1")
                                .aim(times(0.9)))
                .map(workload -> workload.through(Through.INLINE)
                        .platformOnly()
                        .against("helidon failsafe-bulkhead semaphore-timer")
                        .inShortProfile(BOTH_JDKS));
    }

    private static Stream<Workload> interfaces() {
        Workload call = roundTrip("call", "call")
                .through(Through.CALL)
                .against("pool jboss semaphore")
                .also("resilience4j failsafe failsafe-inline");
        Workload async = burst("async", "submitAsync")
                .through(Through.ASYNC)
                .against("semaphore-hop semaphore-virtual-hop semaphore-inline")
                .withFloors("platform-floor virtual-floor")
                .also("resilience4j-hop resilience4j-inline pool semaphore");
        Workload mono = burst("mono", "Mono from a callable")
                .through(Through.MONO)
                .against("pool semaphore")
                .withFloors(COUNTING_FLOORS)
                .also("jboss reactor reactor-pool resilience4j-hop");
        Workload defer = burst("defer", "Mono deferred")
                .through(Through.DEFER)
                .against("semaphore-hop semaphore-virtual-hop")
                .withFloors("platform-floor virtual-floor")
                .also("semaphore-inline resilience4j-hop resilience4j-inline");
        Workload annotation = roundTrip("annotation", "@BlockingTask")
                .through(Through.ANNOTATION)
                .platformOnly()
                .against("spring-async-timed resilience4j")
                .withFloors("resilience4j-inline resilience4j-limit-inline spring-limit-inline");
        Workload isolated = roundTrip("isolated", "@BlockingTask, isolated")
                .through(Through.ISOLATED)
                .against("spring-async-timed resilience4j")
                .also("spring-async");
        Workload annotatedStage = burst("annotated-stage", "@BlockingTask on a stage")
                .through(Through.ANNOTATED_STAGE)
                .against("spring-async-timed")
                .also("resilience4j resilience4j-inline spring-async");
        return Stream.of(
                        underEachLoad(call, NEWEST_JDK),
                        underEachLoad(async, NEWEST_JDK),
                        underEachLoad(mono, List.of()),
                        underEachLoad(defer, List.of()),
                        underEachLoad(annotation, NEWEST_JDK).map(Plan::warmedForSpring),
                        underEachLoad(isolated, List.of()).map(Plan::warmedForSpring),
                        underEachLoad(annotatedStage, List.of()).map(Plan::warmedForSpring))
                .flatMap(Function.identity());
    }

    private static Stream<Workload> additions() {
        return Stream.of(
                keyed(burst("keys-4", "Bursts over 4 keys"), Through.FEW_KEYS)
                        .also("resilience4j")
                        .inShortProfile(BOTH_JDKS),
                keyed(burst("keys-100000", "Bursts over 100,000 keys"), Through.MANY_KEYS)
                        .inShortProfile(NEWEST_JDK),
                keyed(steady("keys-crowd", "4 keys, crowd", Crowd.class), Through.FEW_KEYS)
                        .also("resilience4j"),
                keyed(steady("keys-busy", "4 keys, busy cores", Busy.class), Through.FEW_KEYS)
                        .also("resilience4j"),
                new Workload("keys-backlog", "A backlog over 100,000 live keys", Backlog.class, BACKLOG)
                        .through(Through.MANY_KEYS)
                        .against("bulkheads-pool"),
                burst("view", "The ExecutorService view")
                        .through(Through.VIEW)
                        .against("pool")
                        .withFloors(COUNTING_FLOORS)
                        .also("jboss virtual-floor")
                        .inShortProfile(BOTH_JDKS)
                        .aim(times(1, 0.7)),
                burst("metrics", "Bursts with Micrometer")
                        .through(Through.METRICS)
                        .against("pool semaphore")
                        .withFloors("virtual-counting-floor")
                        .inShortProfile(BOTH_JDKS)
                        .aim(times(1.4)),
                burst("traces", "Bursts with traces")
                        .through(Through.TRACES)
                        .against("pool semaphore")
                        .inShortProfile(NEWEST_JDK),
                burst("context", "Bursts with a thread-local")
                        .through(Through.CONTEXT)
                        .against("pool semaphore"),
                new Workload("fan-out", "A fail-fast fan-out", FanOut.class, THROUGHPUT).against("pool semaphore"),
                new Workload("dubbo", "Bursts of Dubbo calls", WithDubbo.class, THROUGHPUT).against("pool semaphore"));
    }

    private static Stream<Workload> extremes() {
        return Stream.of(
                new Workload("rejection", "A rejection", Rejection.class, List.of(lower(Metric.SCORE, "ns"), ALLOCATED))
                        .against("semaphore")
                        .also("pool jboss reactor failsafe resilience4j stackless-floor")
                        .inShortProfile(BOTH_JDKS)
                        .aim(times(5)),
                cancel("cancel", "Cancel 50,000"),
                cancel("cancel-cold", "Cancel 50,000 in a cold JVM")
                        .with("-wi", 0)
                        .with("-i", 1)
                        .with("-f", 3)
                        .inShortProfile(BOTH_JDKS),
                new Workload(
                                "deadlines",
                                "10,000 deadlines at once",
                                MassExpiry.class,
                                List.of(lower("p99-lateness", "ms p99 lateness")))
                        .against("reactor")
                        .also("pool semaphore jboss failsafe resilience4j")
                        .inShortProfile(BOTH_JDKS)
                        .aim(times(4)),
                held("memory", "RSS of 10,000 blocked calls")
                        .against("pool semaphore")
                        .also("jboss reactor failsafe resilience4j"),
                held("memory-100000", "RSS of 100,000 blocked calls")
                        .with("-p", "calls=100000")
                        .with("-f", 5) // whether one more collection falls into the run changes the peak by a quarter
                        .virtualOnly()
                        .against("semaphore")
                        .inShortProfile(BOTH_JDKS),
                new Workload(
                                "async-bytes",
                                "Heap of 100,000 calls in flight",
                                CallsInFlight.class,
                                List.of(lower("bytes", "bytes/call"), lower("threads", "platform threads added")))
                        .through(Through.ASYNC)
                        .against("semaphore-hop")
                        .also("resilience4j-hop semaphore semaphore-inline resilience4j-inline")
                        .inShortProfile(BOTH_JDKS)
                        .aim(new Target(
                                "under 300",
                                (scores, mode) -> scores.figure(mode).median() < 300)),
                new Workload("backlog", "A backlog of a million", Backlog.class, BACKLOG).against("pool jboss"),
                overload("overload", "Threefold overload").inShortProfile(NEWEST_JDK),
                overload("overload-varied", "Threefold overload, varied calls").with("-p", "spreadMillis=50"),
                new Workload(
                                "overload-change",
                                "Overload after calls slow down",
                                Overload.class,
                                List.of(higher("in-time-later", "% of capacity in time"), higher("in-time", "before")))
                        .with("-p", "laterMillis=200")
                        .against("tuned-pool netflix-vegas netflix-gradient netflix-aimd")
                        .also("platform-fifo")
                        .aim(mostlyInTime()));
    }

    private static Stream<Workload> jdbc() {
        return Stream.of(
                new Workload(
                                "jdbc-stop",
                                "Queries of 350 ms with a timeout of 50 ms",
                                StoppedQueries.class,
                                List.of(
                                        lower("p99-overrun", "ms p99 on the server after the deadline"),
                                        lower("median-overrun", "median")))
                        .against("resilience4j")
                        .aim(new Target(
                                "100 ms", (scores, mode) -> scores.figure(mode).median() <= 100)),
                new Workload(
                                "jdbc-commit",
                                "10,000 commits aimed at the deadline",
                                AimedCommits.class,
                                List.of(
                                        lower("hidden", "commits behind a timeout"),
                                        lower("declared", "timeouts that say committed()"),
                                        higher("succeeded", "successes")))
                        .against("resilience4j")
                        .aim(new Target(
                                "none", (scores, mode) -> scores.figure(mode).median() == 0)),
                new Workload(
                                "jdbc-overhead",
                                "What GuardedDataSource adds to a query",
                                GuardOverhead.class,
                                GUARD_COSTS)
                        .aim(new Target(
                                "each under 5%",
                                (scores, mode) -> GUARD_COSTS.stream()
                                        .allMatch(cost ->
                                                scores.figure(mode, cost.key()).median() < 5))));
    }

    /** An interface's own workload, then the crowd and the busy cores, which the short profile runs on the given JDKs. */
    private static Stream<Workload> underEachLoad(Workload quiet, List<Integer> shortJdks) {
        Stream<Workload> loaded = Stream.of(
                        steady(quiet.name + "-crowd", quiet.title + ", crowd", Crowd.class),
                        steady(quiet.name + "-busy", quiet.title + ", busy cores", Busy.class))
                .map(workload -> workload.like(quiet).inShortProfile(shortJdks));
        return Stream.concat(Stream.of(quiet.inShortProfile(BOTH_JDKS)), loaded)
                .map(workload -> workload.aim(times(2)));
    }

    /** Doubles the warm-up: the compiler is still busy with the application's start. */
    private static Workload warmedForSpring(Workload workload) {
        return workload.with(
                "-wi", 2 * workload.benchmark.getAnnotation(Warmup.class).iterations());
    }

    private static Workload burst(String name, String title) {
        return new Workload(name, title, Burst.class, THROUGHPUT);
    }

    private static Workload roundTrip(String name, String title) {
        return new Workload(name, title, RoundTrip.class, LATENCY);
    }

    private static Workload steady(String name, String title, Class<?> benchmark) {
        return new Workload(name, title, benchmark, SUCCESSES);
    }

    private static Workload submitters(int threads) {
        return burst("submitters-" + threads, "Bursts from " + threads + " submitters")
                .with("-t", threads)
                .against("pool")
                .withFloors(COUNTING_FLOORS)
                .also("semaphore jboss platform-floor virtual-floor")
                .inShortProfile(BOTH_JDKS)
                .aim(times(2, 1.4));
    }

    private static Workload variant(String name, String title, Class<?> benchmark) {
        return steady(name, title, benchmark).against("pool semaphore").aim(besideItsKind("0.9x", 0.9));
    }

    private static Workload keyed(Workload workload, Through keys) {
        return workload.through(keys)
                .against("bulkheads-pool bulkheads-virtual")
                .aim(times(1));
    }

    /** Resilience4j runs a queued task even if its future is cancelled. */
    private static Workload cancel(String name, String title) {
        return new Workload(name, title, MassCancellation.class, List.of(lower(Metric.SCORE, "ms")))
                .against("reactor pool")
                .also("semaphore jboss failsafe")
                .aim(times(8));
    }

    private static Workload held(String name, String title) {
        return new Workload(name, title, HeldCalls.class, MEMORY).aim(besideItsKind("within 5%", 1 / 1.05));
    }

    private static Workload overload(String name, String title) {
        return new Workload(name, title, Overload.class, IN_TIME)
                .against("tuned-pool")
                .also(
                        "platform-fifo netflix-vegas netflix-gradient netflix-aimd pool semaphore jboss reactor failsafe resilience4j")
                .aim(mostlyInTime());
    }

    private static Metric higher(String key, String heading) {
        return new Metric(key, heading, true);
    }

    private static Metric lower(String key, String heading) {
        return new Metric(key, heading, false);
    }

    private static Target times(Number factor) {
        return new Target(factor + "x", times(factor, factor).isMet());
    }

    private static Target times(Number platform, Number virtual) {
        return new Target(
                platform + "x / " + virtual + "x",
                (scores, mode) -> scores.advantage(mode).median()
                        >= (mode.equals("platform") ? platform : virtual).doubleValue());
    }

    /** Compares each mode with the peer on its own kind of thread. */
    private static Target besideItsKind(String text, double factor) {
        return new Target(
                text + " of pool / semaphore",
                (scores, mode) -> scores.advantage(mode, mode.equals("platform") ? "pool" : "semaphore")
                                .median()
                        >= factor);
    }

    private static Target mostlyInTime() {
        return new Target("95%", (scores, mode) -> scores.figure(mode).median() >= 95);
    }
}
