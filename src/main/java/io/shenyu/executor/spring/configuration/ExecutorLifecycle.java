package io.shenyu.executor.spring.configuration;

import io.shenyu.executor.BlockingTaskExecutor;
import io.shenyu.executor.internal.engine.Engine;
import org.springframework.context.SmartLifecycle;

/**
 * Drains the executor when the context stops, and reopens it when the context starts again, as cached test contexts and
 * checkpoints do. It runs from construction on, so that other beans can submit while they initialise.
 */
final class ExecutorLifecycle implements SmartLifecycle, AutoCloseable {
    /**
     * Higher phases stop first. The web server and Spring's own executors, whose work submits to us, are far above;
     * connection factories and Reactor's resources, which our tasks use, are at 0.
     */
    private static final int PHASE = 1024;

    private final Engine engine;

    ExecutorLifecycle(Engine engine) {
        this.engine = engine;
    }

    BlockingTaskExecutor executor() {
        return engine;
    }

    @Override
    public void start() {
        engine.start();
    }

    @Override
    public void stop(Runnable callback) {
        var unused = engine.stop().whenComplete((report, failure) -> callback.run());
    }

    @Override
    public void stop() {
        engine.stop().toCompletableFuture().join();
    }

    @Override
    public boolean isRunning() {
        return engine.isRunning();
    }

    @Override
    public int getPhase() {
        return PHASE;
    }

    @Override
    public void close() {
        engine.close();
    }
}
