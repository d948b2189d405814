package io.shenyu.executor.spring.actuator;

import io.shenyu.executor.BlockingTaskExecutor;
import io.shenyu.executor.Domain;
import io.shenyu.executor.DomainStats;
import io.shenyu.executor.Registration;
import io.shenyu.executor.Resolution;
import io.shenyu.executor.RunningTask;
import io.shenyu.executor.diagnostics.PinSite;
import io.shenyu.executor.diagnostics.PinningMonitor;
import io.shenyu.executor.diagnostics.Starvation;
import io.shenyu.executor.diagnostics.StarvationWatchdog;
import io.shenyu.executor.internal.Quoted;
import io.shenyu.executor.internal.engine.DomainSettings;
import io.shenyu.executor.internal.engine.Engine;
import io.shenyu.executor.internal.engine.KeyUsage;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.actuate.endpoint.OperationResponseBody;
import org.springframework.boot.actuate.endpoint.annotation.Endpoint;
import org.springframework.boot.actuate.endpoint.annotation.ReadOperation;

/** Shows what the executor is doing, and changes nothing. The records below are the JSON, field for field. */
@Endpoint(id = "blockingtasks")
final class BlockingTasksEndpoint implements AutoCloseable {
    private static final int OLDEST_TASKS = 10;

    private final BlockingTaskExecutor executor;
    private final Watches watches;
    private final RecentLoad load;
    private final Registration listening;

    BlockingTasksEndpoint(BlockingTaskExecutor executor, Watches watches) {
        this.executor = executor;
        this.watches = watches;
        load = new RecentLoad(executor.domains(), executor instanceof Engine engine ? engine::now : System::nanoTime);
        listening = Watches.isReal(executor) ? executor.addListener(load) : () -> {};
    }

    @ReadOperation
    public Report report() {
        Map<String, String> summary = new LinkedHashMap<>();
        Map<String, DomainReport> domains = new LinkedHashMap<>();
        for (Domain domain : executor.domains()) {
            summary.put(
                    domain.name(),
                    Summary.of(domain, load.lastMinute(domain.name())).line());
            domains.put(domain.name(), report(domain));
        }
        return new Report(
                summary,
                Watches.isReal(executor) ? Mode.of(executor.resolution()) : null,
                domains,
                watches.pinningMonitor().map(Pin::worstOf).orElse(null),
                watches.starvationWatchdog().map(Watchdog::of).orElse(null));
    }

    @Override
    public void close() {
        listening.close();
    }

    private DomainReport report(Domain domain) {
        // Only the engine tells the settings that Domain has no getter for.
        DomainSettings settings = executor instanceof Engine engine ? engine.settingsOf(domain.name()) : null;
        return new DomainReport(
                word(domain.mode()),
                Limits.of(domain, Optional.ofNullable(settings)),
                Counters.of(domain.stats()),
                Engine.busiestKeys(domain).stream().map(Key::of).toList(),
                Task.oldestOf(domain));
    }

    private static String word(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT);
    }

    private static long millis(Duration duration) {
        return TimeUnit.MILLISECONDS.convert(duration);
    }

    /** The last two are null while their watch is off. */
    record Report(
            Map<String, String> summary,
            @Nullable Mode mode,
            Map<String, DomainReport> domains,
            @Nullable List<Pin> worstPins,
            @Nullable Watchdog starvation)
            implements OperationResponseBody {}

    record Mode(String requested, String resolved, String reason, String adapter) {
        static Mode of(Resolution resolution) {
            return new Mode(
                    word(resolution.requested()),
                    word(resolution.resolved()),
                    resolution.fallbackReason().orElse("as requested"),
                    word(resolution.adapter()));
        }
    }

    record DomainReport(String mode, Limits limits, Counters counters, List<Key> busiestKeys, List<Task> oldestTasks) {}

    /** A null means that there is no such limit. */
    record Limits(
            int maxConcurrency,
            int maxPendingTasks,
            @Nullable Long maxRetainedBytes,
            long taskTimeoutMillis,
            @Nullable Long maxQueueWaitMillis,
            @Nullable Integer maxConcurrencyPerKey,
            @Nullable Boolean shedLateTasks,
            @Nullable Boolean interruptOnCancel,
            @Nullable Boolean drainOnShutdown) {
        static Limits of(Domain domain, Optional<DomainSettings> settings) {
            return new Limits(
                    domain.maxConcurrency(),
                    domain.maxPendingTasks(),
                    domain.maxRetainedBytes() == Long.MAX_VALUE ? null : domain.maxRetainedBytes(),
                    millis(domain.taskTimeout()),
                    settings.map(DomainSettings::maxQueueWait)
                            .map(BlockingTasksEndpoint::millis)
                            .orElse(null),
                    settings.map(DomainSettings::maxConcurrencyPerKey)
                            .filter(cap -> cap > 0)
                            .orElse(null),
                    settings.map(DomainSettings::shedLateTasks).orElse(null),
                    settings.map(DomainSettings::interruptOnCancel).orElse(null),
                    settings.map(DomainSettings::drainOnShutdown).orElse(null));
        }
    }

    record Counters(
            int active,
            int pending,
            int runningAfterCancellation,
            long retainedBytes,
            long submitted,
            long succeeded,
            long failed,
            long rejected,
            long timedOut,
            long cancelled) {
        static Counters of(DomainStats stats) {
            return new Counters(
                    stats.active(),
                    stats.pending(),
                    stats.runningAfterCancellation(),
                    stats.retainedBytes(),
                    stats.submitted(),
                    stats.succeeded(),
                    stats.failed(),
                    stats.rejected(),
                    stats.timedOut(),
                    stats.cancelled());
        }
    }

    record Key(String key, int active, int pending, long retainedBytes) {
        static Key of(KeyUsage usage) {
            return new Key(usage.key(), usage.active(), usage.pending(), usage.retainedBytes());
        }
    }

    record Task(@Nullable String name, String thread, long ageMillis, boolean cancelled, List<String> stack) {
        /** Calls that await a reply have no stack. However many there are, they do not crowd out a blocked thread. */
        static List<Task> oldestOf(Domain domain) {
            List<Task> oldest = new ArrayList<>();
            int onThreads = 0;
            for (var tasks = domain.runningTasks().iterator(); onThreads < OLDEST_TASKS && tasks.hasNext(); ) {
                Task task = of(tasks.next());
                if (!task.stack.isEmpty()) {
                    onThreads++;
                    oldest.add(task);
                } else if (oldest.size() - onThreads < OLDEST_TASKS) {
                    oldest.add(task);
                }
            }
            return oldest;
        }

        static Task of(RunningTask task) {
            return new Task(
                    Engine.nameOf(task),
                    Quoted.shortLine(task.threadName()),
                    millis(task.age()),
                    task.isCancelled(),
                    Frames.thatMatter(task.stackTrace()));
        }
    }

    record Pin(
            @Nullable String domain,
            String frame,
            String reason,
            long count,
            long totalMillis,
            long longestMillis,
            List<String> stack) {
        static List<Pin> worstOf(PinningMonitor monitor) {
            return monitor.worstSites().stream().map(Pin::of).toList();
        }

        static Pin of(PinSite site) {
            return new Pin(
                    site.domain().orElse(null),
                    site.frame(),
                    site.longest().reason(),
                    site.count(),
                    millis(site.totalTime()),
                    millis(site.longest().duration()),
                    Frames.thatMatter(site.longest().stackTrace()));
        }
    }

    record Watchdog(long episodes, @Nullable String current) {
        static Watchdog of(StarvationWatchdog watchdog) {
            return new Watchdog(
                    watchdog.episodes(),
                    watchdog.current().map(Starvation::report).orElse(null));
        }
    }
}
