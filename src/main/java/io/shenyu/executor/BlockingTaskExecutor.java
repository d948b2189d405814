package io.shenyu.executor;

import static java.util.Objects.requireNonNull;

import io.shenyu.executor.internal.engine.DomainSettings;
import io.shenyu.executor.internal.engine.Engine;
import io.shenyu.executor.internal.engine.ExecutorSettings;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletionStage;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Runs blocking calls in named {@linkplain Domain domains}, each with a budget of its own.
 *
 * <pre>{@code
 * try (var executor = BlockingTaskExecutor.builder()
 *         .mode(ExecutionMode.VIRTUAL)
 *         .domain("orders", domain -> domain.maxConcurrency(32).taskTimeout(Duration.ofSeconds(2)))
 *         .build()) {
 *     executor.submit("orders", orders::findOpen).completion().thenAccept(System.out::println);
 * }
 * }</pre>
 *
 * <p>The rules are the same on virtual and platform threads. Tasks run on daemon threads named {@code
 * shenyu-blocking-<domain>-<sequence>}, which inherit no thread-locals. Each task starts with the context class loader
 * of the thread that called {@link Builder#build()}. A platform thread retires after ten idle seconds.
 *
 * <p>A thread inherits no subject, trace, class loader, group or priority from whoever starts or wakes it. Between
 * tasks, a platform worker's interrupt flag, name, priority and context class loader are reset. No object of yours,
 * such as an exception, is ever changed.
 *
 * <p>While the JVM can start no thread, hooks and callbacks share the threads that there are, so a slow one delays the
 * others. While the heap is full, the JDK can lose a virtual thread that is woken, and a wait that begins on one of its
 * locks or latches ignores interrupts.
 */
public interface BlockingTaskExecutor extends AutoCloseable {

    /** Returns a builder with the default settings and no domain. */
    static Builder builder() {
        return new Builder();
    }

    /**
     * Submits a task under its domain's timeout; see {@link Domain#submit(Callable, TaskOptions)}.
     *
     * @throws IllegalArgumentException if there is no such domain
     */
    <T extends @Nullable Object> TaskHandle<T> submit(String domain, Callable<T> task);

    /**
     * Submits a task with a timeout that replaces its domain's; see {@link TaskOptions#withTimeout}.
     *
     * @throws IllegalArgumentException if there is no such domain
     */
    <T extends @Nullable Object> TaskHandle<T> submit(String domain, Callable<T> task, Duration timeout);

    /**
     * Returns the domain with this name. Letter case, hyphens, underscores and dots do not matter.
     *
     * @throws IllegalArgumentException if there is none
     */
    Domain domain(String name);

    /** Returns the domains in the order in which they were registered. */
    List<Domain> domains();

    /** Returns which kind of thread was asked for, which is in use, and why. */
    Resolution resolution();

    /** Adds a listener for the tasks of all domains, until the registration is closed. */
    Registration addListener(TaskListener listener);

    /**
     * Begins to shut down, and returns without blocking. Later calls return the same result.
     *
     * <p>New tasks are rejected, unless a running task submits them. Accepted tasks, queued ones too, get the {@linkplain
     * Builder#shutdownGracePeriod grace period}, and are then cancelled. The stage completes once they and their
     * callbacks have ended, or two seconds later if they have not. It cannot be completed from outside.
     *
     * <p>The log warns of tasks that never started, that were cancelled as they ran, and that still run. A logger or
     * listener that blocks holds the report back for one second at most.
     */
    CompletionStage<ShutdownReport> shutdown();

    /**
     * Calls {@link #shutdown()} and waits for it. On one of this executor's own threads it does not wait. If it is
     * interrupted, it skips the rest of the grace period and returns with the interrupt flag set.
     */
    @Override
    void close();

    /** Collects an executor's settings. Each method refuses a null or invalid value at once. Not thread-safe. */
    final class Builder {
        private ExecutionMode mode = ExecutionMode.PLATFORM;
        private Fallback fallback = Fallback.PLATFORM;
        private Duration shutdownGracePeriod = Duration.ofSeconds(30);
        private final List<ContextPropagator> propagators = new ArrayList<>();
        private final Map<String, DomainSettings> domains = new LinkedHashMap<>();

        private Builder() {}

        /** Sets the kind of thread for domains that choose none. The default is {@link ExecutionMode#PLATFORM}. */
        public Builder mode(ExecutionMode mode) {
            this.mode = requireNonNull(mode, "mode must not be null");
            return this;
        }

        /** Sets what happens if virtual threads are unavailable. The default is {@link Fallback#PLATFORM}. */
        public Builder fallback(Fallback fallback) {
            this.fallback = requireNonNull(fallback, "fallback must not be null");
            return this;
        }

        /** Sets how long accepted tasks may take to finish at shutdown: zero or more, by default 30 seconds. */
        public Builder shutdownGracePeriod(Duration period) {
            if (requireNonNull(period, "shutdownGracePeriod must not be null").isNegative()) {
                throw new IllegalArgumentException("shutdownGracePeriod must be zero or more, but was " + period);
            }
            this.shutdownGracePeriod = period;
            return this;
        }

        /** Carries context from the submitter to every task. The first propagator added is the outermost. */
        public Builder addPropagator(ContextPropagator propagator) {
            propagators.add(requireNonNull(propagator, "propagator must not be null"));
            return this;
        }

        /**
         * Registers a domain.
         *
         * @param name a name that matches {@code [a-z][a-z0-9-]{0,62}}, and is new even without its hyphens
         * @param settings called once, before this method returns
         */
        public Builder domain(String name, Consumer<? super Domain.Builder> settings) {
            requireNonNull(name, "domain name must not be null");
            requireNonNull(settings, "domain settings must not be null");
            DomainSettings.checkName(name, domains);
            var domain = new Domain.Builder(name);
            settings.accept(domain);
            domains.put(DomainSettings.bareName(name), domain.settings());
            return this;
        }

        /**
         * Resolves the mode, logs it, and starts the executor.
         *
         * @throws IllegalStateException if virtual threads are unavailable and the fallback is {@link Fallback#FAIL}
         */
        public BlockingTaskExecutor build() {
            return Engine.start(settings());
        }

        /** The test kit looks this method up by its name. */
        private ExecutorSettings settings() {
            return new ExecutorSettings(mode, fallback, shutdownGracePeriod, propagators, domains.values());
        }
    }
}
