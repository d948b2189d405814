package io.shenyu.executor.spring.configuration;

import io.shenyu.executor.BlockingTaskExecutor;
import io.shenyu.executor.internal.Log;
import io.shenyu.executor.internal.engine.Engine;
import org.apache.commons.logging.LogFactory;
import org.springframework.context.ApplicationListener;
import org.springframework.context.SmartLifecycle;
import org.springframework.context.event.ContextClosedEvent;

/**
 * Drains the executor when the context stops, and reopens it when the context starts again, as cached test contexts and
 * checkpoints do. It runs from construction on, so that other beans can submit while they initialise.
 */
final class ExecutorLifecycle implements SmartLifecycle, ApplicationListener<ContextClosedEvent>, AutoCloseable {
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

    /**
     * On SIGTERM, java.util.logging drops its handlers in a shutdown hook of its own, and with them Boot's bridge. What
     * the shutdown has to say would be lost, so from here on it goes to Spring's logger.
     */
    @Override
    public void onApplicationEvent(ContextClosedEvent event) {
        var logger = LogFactory.getLog("io.shenyu.executor");
        Log.divertTo((level, message, cause) -> {
            switch (level) {
                case INFO -> logger.info(message, cause);
                case ERROR -> logger.error(message, cause);
                default -> logger.warn(message, cause);
            }
        });
    }

    @Override
    public void close() {
        engine.close();
        Log.divertTo(null);
    }
}
