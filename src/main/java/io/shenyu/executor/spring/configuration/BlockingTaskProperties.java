package io.shenyu.executor.spring.configuration;

import io.shenyu.executor.ExecutionMode;
import io.shenyu.executor.Fallback;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.util.unit.DataSize;

/**
 * Every key that exists. The IDE metadata and the check for misspelt keys are both derived from these records.
 *
 * @param mode Kind of thread that tasks run on.
 * @param fallback What to do when virtual threads are asked for but this JVM has none.
 * @param plugins Plugins that are moved onto the executor. Each is the name of a domain, or dubbo.
 * @param maxConcurrency Slots of each domain that sets none. Not a shared budget.
 * @param maxPendingTasks Queue length of each domain that sets none. With 0, a task that finds no slot is rejected.
 * @param taskTimeout Time from submission to the deadline, in each domain that sets none.
 * @param shutdownGracePeriod Time that running tasks get at shutdown. Shortened to fit
 *     spring.lifecycle.timeout-per-shutdown-phase.
 * @param contextKeys Keys of the context-propagation accessors whose values reach tasks, besides the trace.
 * @param domains Domains by name, each with a budget of its own.
 * @param diagnostics Watches for stuck virtual threads.
 */
@ConfigurationProperties(BlockingTaskProperties.PREFIX)
public record BlockingTaskProperties(
        @DefaultValue("platform") ExecutionMode mode,
        @DefaultValue("platform") Fallback fallback,
        @DefaultValue List<String> plugins,
        @DefaultValue("64") int maxConcurrency,
        @DefaultValue("128") int maxPendingTasks,
        @DefaultValue("3s") Duration taskTimeout,
        @DefaultValue("30s") Duration shutdownGracePeriod,
        @DefaultValue List<String> contextKeys,
        @DefaultValue Map<String, DomainProperties> domains,
        @DefaultValue Diagnostics diagnostics) {

    public static final String PREFIX = "shenyu.execution.blocking";

    /**
     * One domain. A null means that the key is not set.
     *
     * @param maxConcurrency Number of slots.
     * @param maxPendingTasks Number of tasks that may wait for a slot.
     * @param maxRetainedBytes Limit on the bytes that queued and running tasks hold. None by default, except 64MB in the
     *     domain dubbo.
     * @param taskTimeout Time from submission to the deadline.
     * @param mode Kind of thread, in place of the executor's.
     * @param interruptOnCancel Whether a cancelled task is interrupted. On by default, except in the domain dubbo.
     * @param shedLateTasks Whether a queued task that can no longer meet its deadline is rejected. Off by default.
     */
    record DomainProperties(
            @Nullable Integer maxConcurrency,
            @Nullable Integer maxPendingTasks,
            @Nullable DataSize maxRetainedBytes,
            @Nullable Duration taskTimeout,
            @Nullable ExecutionMode mode,
            @Nullable Boolean interruptOnCancel,
            @Nullable Boolean shedLateTasks) {

        static final DomainProperties UNSET = new DomainProperties(null, null, null, null, null, null, null);
    }

    /**
     * The watches for stuck virtual threads.
     *
     * @param pinningMonitor Whether to record where virtual threads are pinned to their carriers.
     * @param pinningThreshold Shortest pin that is recorded.
     * @param starvationWatchdog Whether to report when virtual threads are no longer scheduled.
     */
    public record Diagnostics(
            @DefaultValue("false") boolean pinningMonitor,
            @DefaultValue("20ms") Duration pinningThreshold,
            @DefaultValue("false") boolean starvationWatchdog) {}
}
