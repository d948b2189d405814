package io.shenyu.executor.study.plan;

import io.shenyu.executor.ExecutionMode;
import java.util.List;

/** A JDK and a way to run the blocking route. Everything else is equal among configurations. */
public enum Configuration {
    A(17, "unchanged", "", "platform", ExecutionMode.PLATFORM),
    B(21, "unchanged", "", "platform", ExecutionMode.PLATFORM),
    C(21, "platform", "dubbo,stubborn", "platform", ExecutionMode.PLATFORM),
    D(21, "virtual", "dubbo,stubborn", "virtual", ExecutionMode.VIRTUAL),
    D25(25, "virtual", "dubbo,stubborn", "virtual", ExecutionMode.VIRTUAL),
    F(17, "virtual, falling back", "dubbo,stubborn", "virtual", ExecutionMode.PLATFORM);

    /** The grid's highest concurrency and a quarter more, so that a gateway which keeps up never meets the limit. */
    public static final int MAX_CONCURRENCY = 1280;

    public static final int MAX_PENDING = 256;

    private final int java;
    private final String backend;
    private final String plugins;
    private final String requestedMode;
    private final ExecutionMode resolvedMode;

    Configuration(int java, String backend, String plugins, String requestedMode, ExecutionMode resolvedMode) {
        this.java = java;
        this.backend = backend;
        this.plugins = plugins;
        this.requestedMode = requestedMode;
        this.resolvedMode = resolvedMode;
    }

    public int java() {
        return java;
    }

    public ExecutionMode resolvedMode() {
        return resolvedMode;
    }

    public boolean usesExecutor() {
        return !plugins.isEmpty();
    }

    public String label() {
        return "%s: Java %d, %s".formatted(name(), java, backend);
    }

    /** The heap is touched at start, so that RSS does not depend on how far the collector has got through it. */
    public List<String> flags() {
        return List.of(
                "-Xms256m",
                "-Xmx256m",
                "-XX:+AlwaysPreTouch",
                "-XX:+UseG1GC",
                "-Dspring.threads.virtual.enabled=false",
                "-Dreactor.schedulers.defaultBoundedElasticOnVirtualThreads=false",
                // Reactor's default of ten threads a core would be beaten by the limit alone.
                "-Dreactor.schedulers.defaultBoundedElasticSize=" + MAX_CONCURRENCY,
                "-Dshenyu.execution.blocking.plugins=" + plugins,
                "-Dshenyu.execution.blocking.mode=" + requestedMode,
                "-Dshenyu.execution.blocking.domains.dubbo.max-concurrency=" + MAX_CONCURRENCY,
                "-Dshenyu.execution.blocking.domains.dubbo.max-pending-tasks=" + MAX_PENDING,
                "-Dshenyu.execution.blocking.domains.dubbo.task-timeout=3s",
                "-Dshenyu.execution.blocking.domains.stubborn.max-concurrency=" + MAX_CONCURRENCY,
                "-Dshenyu.execution.blocking.domains.stubborn.max-pending-tasks=" + MAX_PENDING);
    }
}
