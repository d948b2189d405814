package io.shenyu.executor.spring.configuration;

import static java.util.Objects.requireNonNull;

import io.shenyu.executor.BlockingTaskExecutor;
import io.shenyu.executor.Domain;
import io.shenyu.executor.Registration;
import io.shenyu.executor.Resolution;
import io.shenyu.executor.ShutdownReport;
import io.shenyu.executor.TaskHandle;
import io.shenyu.executor.TaskListener;
import io.shenyu.executor.TaskOptions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletionStage;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.context.SmartLifecycle;

/**
 * The executor bean. An executor that has shut down stays so, but Spring stops and starts beans: for cached test
 * contexts, and around a checkpoint. So each start builds a new executor, a generation, behind the same references.
 *
 * <p>It runs from construction on, so that other beans can submit while they initialise.
 */
public final class RestartableExecutor implements BlockingTaskExecutor, SmartLifecycle {
    /**
     * Higher phases stop first. The web server and Spring's own executors, whose work submits to us, are far above;
     * connection factories and Reactor's resources, which our tasks use, are at 0.
     */
    private static final int PHASE = 1024;

    private final Supplier<BlockingTaskExecutor> generations;
    private final Map<String, RestartableDomain> domains = new LinkedHashMap<>();
    private volatile BlockingTaskExecutor current;

    // Guarded by this.
    private final List<Subscription> subscriptions = new ArrayList<>();
    private State state = State.RUNNING;

    RestartableExecutor(Supplier<BlockingTaskExecutor> generations) {
        this.generations = generations;
        this.current = generations.get();
        current.domains().forEach(domain -> domains.put(domain.name(), new RestartableDomain(domain)));
    }

    @Override
    public <T extends @Nullable Object> TaskHandle<T> submit(String domain, Callable<T> task) {
        return domain(domain).submit(task);
    }

    @Override
    public <T extends @Nullable Object> TaskHandle<T> submit(String domain, Callable<T> task, Duration timeout) {
        return domain(domain).submit(task, TaskOptions.defaults().withTimeout(timeout));
    }

    @Override
    public Domain domain(String name) {
        Domain domain = domains.get(requireNonNull(name, "domain name must not be null"));
        if (domain == null) {
            domain = Spelling.match(name, domains.keySet()).map(domains::get).orElse(null);
        }
        if (domain == null) {
            throw InvalidSettingException.unknownDomain(
                    "The domain '" + name + "' is unknown.", name, domains.keySet());
        }
        return domain;
    }

    @Override
    public List<Domain> domains() {
        return List.copyOf(domains.values());
    }

    @Override
    public Resolution resolution() {
        return current.resolution();
    }

    @Override
    public synchronized Registration addListener(TaskListener listener) {
        var subscription = new Subscription(listener);
        subscription.extendTo(current);
        subscriptions.add(subscription);
        return subscription;
    }

    @Override
    public synchronized void start() {
        if (state == State.STOPPED) {
            BlockingTaskExecutor next = generations.get();
            // Listeners first, so that they miss no task of the new generation.
            subscriptions.forEach(subscription -> subscription.extendTo(next));
            domains.forEach((name, domain) -> domain.continueIn(next.domain(name)));
            current = next;
            state = State.RUNNING;
        }
    }

    @Override
    public void stop(Runnable callback) {
        var unused = leave(State.STOPPED).shutdown().whenComplete((report, failure) -> callback.run());
    }

    @Override
    public void stop() {
        leave(State.STOPPED).close();
    }

    @Override
    public CompletionStage<ShutdownReport> shutdown() {
        return leave(State.CLOSED).shutdown();
    }

    @Override
    public void close() {
        leave(State.CLOSED).close();
    }

    @Override
    public synchronized boolean isRunning() {
        return state == State.RUNNING;
    }

    @Override
    public int getPhase() {
        return PHASE;
    }

    /** Returns the generation to shut down. That runs callbacks, so the caller does it outside the lock. */
    private synchronized BlockingTaskExecutor leave(State next) {
        if (state != State.CLOSED) {
            state = next;
        }
        return current;
    }

    private enum State {
        RUNNING,
        STOPPED,
        CLOSED
    }

    /** A listener's registrations with every generation, since a stopped one may still have a task to report. */
    private final class Subscription implements Registration {
        private final TaskListener listener;
        private final List<Registration> registrations = new ArrayList<>();

        Subscription(TaskListener listener) {
            this.listener = listener;
        }

        void extendTo(BlockingTaskExecutor generation) {
            registrations.add(generation.addListener(listener));
        }

        @Override
        public void close() {
            synchronized (RestartableExecutor.this) {
                subscriptions.remove(this);
                registrations.forEach(Registration::close);
            }
        }
    }
}
