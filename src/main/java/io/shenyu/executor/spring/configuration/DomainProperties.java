package io.shenyu.executor.spring.configuration;

import io.shenyu.executor.ExecutionMode;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.util.unit.DataSize;

/**
 * The keys of one domain. At the top, the same keys are the default of every domain. A null means that a key is not set.
 *
 * @param mode Kind of thread that tasks run on. By default platform.
 * @param maxConcurrency Number of slots in a domain, by default 64. Never a shared budget.
 * @param maxPendingTasks Number of tasks that may wait for a slot, by default 128.
 * @param maxRetainedBytes Limit on the bytes that a domain's queued and running tasks hold. None by default, except 64MB
 *     for dubbo. The ShenYu starter has its own limits for the plugins dubbo and grpc.
 * @param taskTimeout Time from submission to the deadline, by default 3s.
 * @param maxQueueWait Time after which a task that still waits for a slot is rejected. None by default.
 * @param maxConcurrencyPerKey Fixed cap on the slots of each key. By default keys get a fair share.
 * @param interruptOnCancel Whether a cancelled task is interrupted. On by default, except in the domain dubbo.
 * @param shedLateTasks Whether an overloaded domain rejects queued tasks with little time left. On by default.
 * @param drainOnShutdown Whether queued tasks still run at shutdown. On by default, except in a listed plugin's domain.
 */
@ConfigurationProperties(BlockingTaskProperties.PREFIX)
public record DomainProperties(
        @Nullable ExecutionMode mode,
        @Nullable Integer maxConcurrency,
        @Nullable Integer maxPendingTasks,
        @Nullable DataSize maxRetainedBytes,
        @Nullable Duration taskTimeout,
        @Nullable Duration maxQueueWait,
        @Nullable Integer maxConcurrencyPerKey,
        @Nullable Boolean interruptOnCancel,
        @Nullable Boolean shedLateTasks,
        @Nullable Boolean drainOnShutdown) {}
