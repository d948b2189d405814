package io.shenyu.executor.contract;

import static io.shenyu.executor.ExecutionMode.PLATFORM;
import static io.shenyu.executor.ExecutionMode.VIRTUAL;
import static io.shenyu.executor.contract.Outcomes.PATIENCE;
import static io.shenyu.executor.contract.Outcomes.await;
import static io.shenyu.executor.contract.Outcomes.eventually;
import static java.util.concurrent.TimeUnit.MINUTES;
import static org.assertj.core.api.Assertions.assertThat;

import io.shenyu.executor.BlockingTaskExecutor;
import io.shenyu.executor.Domain;
import io.shenyu.executor.DomainStats;
import io.shenyu.executor.ExecutionMode;
import io.shenyu.executor.Fallback;
import io.shenyu.executor.TaskOptions;
import io.shenyu.executor.VirtualThreadSource;
import io.shenyu.executor.matrix.Jdk;
import java.io.File;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.ServiceLoader;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Consumer;
import org.assertj.core.api.ThrowingConsumer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * The fixture of the contract suite, which knows only the public API. Every test of a subclass runs once in each mode.
 * Afterwards its tasks are released and its executors closed, and the statistics must match the submissions, with no thread left.
 */
@ParameterizedClass(name = "{0}")
@MethodSource("modes")
@Timeout(value = 3, unit = MINUTES, threadMode = Timeout.ThreadMode.SEPARATE_THREAD) // a gate ignores interrupts
abstract class Contract {

    /** A timeout that no test reaches. */
    static final Duration NEVER = Duration.ofHours(1);

    /** Another build can run the suite on threads of its own, by providing this service. */
    private static final Optional<VirtualThreadSource> SOURCE =
            ServiceLoader.load(VirtualThreadSource.class).findFirst();

    @Parameter
    ExecutionMode mode;

    @RegisterExtension
    final CapturedLog log = new CapturedLog();

    @RegisterExtension
    final OwnedThreads threads = new OwnedThreads();

    private final Queue<Runnable> releases = new ConcurrentLinkedQueue<>();
    private final Queue<BlockingTaskExecutor> executors = new ConcurrentLinkedQueue<>();

    static List<ExecutionMode> modes() {
        if (SOURCE.isPresent()) {
            return List.of(VIRTUAL);
        }
        return Jvm.HAS_VIRTUAL_THREADS ? List.of(PLATFORM, VIRTUAL) : List.of(PLATFORM);
    }

    /** Starts a builder in this run's mode. With a fallback, a virtual run could pass on platform threads. */
    BlockingTaskExecutor.Builder builder() {
        return BlockingTaskExecutor.builder().mode(mode).fallback(Fallback.FAIL);
    }

    BlockingTaskExecutor build(BlockingTaskExecutor.Builder builder) {
        var executor = Submissions.countedIn(builder.build());
        executors.add(executor);
        return executor;
    }

    /** Builds an executor whose only domain is {@code db}. */
    BlockingTaskExecutor executor(int slots, int queue) {
        return build(builder().domain("db", limits(slots, queue)));
    }

    Domain domain(int slots, int queue) {
        return executor(slots, queue).domain("db");
    }

    Domain domain(int slots, int queue, Consumer<Domain.Builder> settings) {
        return build(builder().domain("db", limits(slots, queue).andThen(settings)))
                .domain("db");
    }

    static Consumer<Domain.Builder> limits(int slots, int queue) {
        return domain -> {
            domain.maxConcurrency(slots).maxPendingTasks(queue).taskTimeout(NEVER);
            SOURCE.ifPresent(domain::virtualThreads);
        };
    }

    static TaskOptions<Object> within(Duration timeout) {
        return TaskOptions.defaults().withTimeout(timeout);
    }

    static TaskOptions<Object> disposingTo(Collection<Object> disposed) {
        return TaskOptions.defaults().withDisposer(disposed::add);
    }

    /** Returns a task that blocks until it is released or interrupted. */
    Held held() {
        return releasedAfterwards(new Held(false));
    }

    /** Returns a task that blocks until it is released, whatever interrupts it. */
    Held stubborn() {
        return releasedAfterwards(new Held(true));
    }

    static Callable<Object> throwing(Throwable failure) {
        return () -> {
            if (failure instanceof Error error) {
                throw error;
            }
            throw (Exception) failure;
        };
    }

    private Held releasedAfterwards(Held task) {
        releases.add(task::release);
        return task;
    }

    Gate gate() {
        var gate = new Gate();
        releases.add(gate::open);
        return gate;
    }

    /**
     * Runs a scenario that has to be set up before a deadline passes. If a crowded machine is too slow for that, as
     * {@link ShortDeadline} reports, it starts afresh with twice the time. A failed assertion is never retried.
     */
    void withShortDeadline(ThrowingConsumer<Duration> scenario) {
        for (var deadline = Duration.ofMillis(50); ; deadline = deadline.multipliedBy(2)) {
            try {
                scenario.accept(deadline);
                return;
            } catch (ShortDeadline.Missed missed) {
                if (deadline.compareTo(PATIENCE) > 0) {
                    throw missed;
                }
                closeAndAudit();
                log.clear();
            }
        }
    }

    /** Runs a scenario once for each way of cutting a task off. */
    void byCancelAndByTimeout(ThrowingConsumer<Cutoff> scenario) {
        scenario.accept(new Cutoff(NEVER, true));
        closeAndAudit();
        log.clear();
        withShortDeadline(deadline -> scenario.accept(new Cutoff(deadline, false)));
    }

    /** Runs a program in this run's mode, in a new JVM of this JDK. Its executor must come out unharmed. */
    void runInChildJvm(List<String> jvmOptions, Class<? extends ChildProgram> program, String... arguments)
            throws Exception {
        var classPath = Jvm.originOf(BlockingTaskExecutor.class) + File.pathSeparator + Jvm.originOf(program);
        var command = new ArrayList<>(jvmOptions);
        command.addAll(List.of("-cp", classPath, ChildProgram.class.getName(), program.getName(), mode.name()));
        command.addAll(List.of(arguments));
        var jdk = new Jdk(Runtime.version().feature(), Path.of(System.getProperty("java.home")));
        assertThat(jdk.run("java", command)).contains(ChildProgram.PASSED);
    }

    /** Takes a snapshot, which must account for the tasks that the test itself has counted, and returns it. */
    static DomainStats assertBalanced(Domain domain) {
        long atLeast = Submissions.to(domain).atLeast();
        DomainStats stats = domain.stats();
        assertBalanced(stats, atLeast, Submissions.to(domain).atMost());
        return stats;
    }

    static void assertBalanced(DomainStats stats, long atLeast, long atMost) {
        long decided = stats.succeeded() + stats.failed() + stats.rejected() + stats.timedOut() + stats.cancelled();
        assertThat(decided + stats.pending() + stats.active() - stats.runningAfterCancellation())
                .as("tasks accounted for in %s", stats)
                .isBetween(atLeast, atMost)
                .isEqualTo(stats.submitted());
    }

    static void assertLoad(Domain domain, int active, int pending) {
        assertThat(domain.stats()).returns(active, DomainStats::active).returns(pending, DomainStats::pending);
    }

    @AfterEach
    void closeAndAudit() {
        releases.forEach(Runnable::run);
        releases.clear();
        executors.forEach(executor -> await(executor.shutdown()));
        threads.awaitNone();
        executors.stream().flatMap(executor -> executor.domains().stream()).forEach(domain -> {
            eventually(() -> assertLoad(domain, 0, 0));
            assertThat(domain.stats().retainedBytes()).isZero();
            assertBalanced(domain);
        });
        executors.clear();
    }
}
