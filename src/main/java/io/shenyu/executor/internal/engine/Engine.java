package io.shenyu.executor.internal.engine;

import static java.util.Objects.requireNonNull;

import io.shenyu.executor.BlockingTaskExecutor;
import io.shenyu.executor.ContextPropagator;
import io.shenyu.executor.Domain;
import io.shenyu.executor.ExecutionMode;
import io.shenyu.executor.Registration;
import io.shenyu.executor.Resolution;
import io.shenyu.executor.RunningTask;
import io.shenyu.executor.ShutdownReport;
import io.shenyu.executor.TaskCancelledException;
import io.shenyu.executor.TaskContext;
import io.shenyu.executor.TaskEvent;
import io.shenyu.executor.TaskHandle;
import io.shenyu.executor.TaskListener;
import io.shenyu.executor.TaskOptions;
import io.shenyu.executor.TaskRejectedException;
import io.shenyu.executor.TaskTimeoutException;
import io.shenyu.executor.internal.CallerPolicy;
import io.shenyu.executor.internal.CancellationEcho;
import io.shenyu.executor.internal.GuardedBy;
import io.shenyu.executor.internal.Log;
import io.shenyu.executor.internal.PlainCopy;
import io.shenyu.executor.internal.StackRoom;
import io.shenyu.executor.internal.Timer;
import io.shenyu.executor.internal.Timer.Alarm;
import io.shenyu.executor.internal.shedding.Sample;
import io.shenyu.executor.internal.shedding.Shedding;
import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ExecutionException;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The executor itself: it puts domains, threads and shutdown together, and is the API's one way into the machinery.
 *
 * <p>Beyond the API, it can be {@linkplain #stop() stopped} and {@linkplain #start() started} again, as Spring does to
 * its beans. Its domains, views, listeners and counters carry over.
 */
public final class Engine implements BlockingTaskExecutor {
    static {
        // These are first used on the timer or on event loops, where reading a JAR would hold up deadlines and
        // requests.
        // They may also be first used without memory, and a class whose initialiser fails stays broken.
        for (Class<?> host : List.of(
                AfterCommit.class,
                AsyncCall.class,
                AsyncFuture.class,
                Callbacks.class,
                Cancellation.class,
                CancellationEcho.class,
                Commits.class,
                Counters.class,
                CurrentTask.class,
                DeadlineTimer.class,
                DecidedTask.class,
                Ending.class,
                Explanations.class,
                FairQueue.class,
                Holding.class,
                InlineCall.class,
                Interruption.class,
                Key.class,
                Occupancy.class,
                Sample.class,
                Share.class,
                Shedding.class,
                Shutdown.class,
                StackRoom.class,
                State.class,
                Task.class,
                TaskCancelledException.class,
                TaskEvent.class,
                TaskFuture.class,
                TaskName.class,
                TaskOptions.class,
                TaskRejectedException.class,
                TaskReport.class,
                TaskTimeoutException.class,
                Timeouts.class,
                Timer.class,
                ViewFuture.class,
                ViewTask.class)) {
            for (Class<?> type : host.getNestMembers()) {
                try {
                    Class.forName(type.getName(), true, type.getClassLoader());
                } catch (ClassNotFoundException e) {
                    throw new AssertionError(e);
                }
            }
        }
        // The same holds for the lambdas of the futures, and for the JDK's classes behind keys and a timeout's message.
        var timeout = Timeouts.atOnce("", new TaskName("", false), Duration.ZERO);
        String unusedText =
                timeout.getMessage() + Log.frames(List.of(Thread.currentThread().getStackTrace()));
        Share unusedShare = new Share().of(Key.Path.NONE);
        var unusedStage = new AsyncFuture<>(null).wakeUp();
        var unused = all(List.of(firstSuccess(List.of(TaskFuture.<Object>refused(timeout)))));
    }

    private final ResolvedMode resolution;
    private final Duration gracePeriod;
    private final ExecutorThreads threads;
    private final Services services;
    private final Map<String, DefaultDomain> domains = new LinkedHashMap<>();
    private final Map<String, DefaultDomain> byBareName = new HashMap<>();
    private final Alarm shutdownAlarm;

    /** Null while the executor runs. Written under this monitor. */
    private volatile @Nullable Shutdown shutdown;

    private volatile boolean closed;

    @GuardedBy("this")
    private Registration flightRecording = () -> {};

    private Engine(ExecutorSettings settings, ExecutorThreads threads) {
        this.threads = threads;
        shutdownAlarm = threads.timer().newAlarm(this::checkShutdown);
        resolution = ResolvedMode.resolve(settings.mode(), settings.fallback(), settings.domains());
        gracePeriod = settings.shutdownGracePeriod();
        services = new Services(
                threads.timer(),
                threads.delivery,
                new Listeners(),
                List.copyOf(settings.propagators()),
                new JdbcDrivers(threads.loader));
        for (DomainSettings given : settings.domains()) {
            DomainSettings domain =
                    given.mode() != null ? given : given.revise(false, own -> own.mode(settings.mode()));
            ExecutionMode mode = resolution.forDomain(domain.name());
            domains.put(domain.name(), new DefaultDomain(domain, mode, threads.newWorkers(domain, mode), services));
        }
        domains.forEach((name, domain) -> byBareName.put(DomainSettings.bareName(name), domain));
    }

    /** Builds an executor, starts it, and logs its mode. */
    public static Engine start(ExecutorSettings settings) {
        return start(settings, new ExecutorThreads());
    }

    static Engine start(ExecutorSettings settings, ExecutorThreads threads) {
        var engine = new Engine(settings, threads);
        engine.open();
        engine.resolution.log(engine.domains());
        return engine;
    }

    /** Returns the task that the current thread is running. */
    public static Optional<TaskContext> currentTask() {
        return Optional.ofNullable(CurrentTask.get()).map(CurrentTask::new);
    }

    /** Returns whether {@link Domain#call} would stay on the current thread. */
    public static boolean callsInPlace(Domain domain) {
        return domain instanceof DefaultDomain own && own.holdsSlot(CurrentTask.get());
    }

    /** See {@link TaskHandle#all}. */
    public static <T extends @Nullable Object> TaskHandle<List<T>> all(List<? extends TaskHandle<? extends T>> tasks) {
        return new AllOf<T>(tasks).start();
    }

    /** See {@link TaskHandle#firstSuccess}. */
    public static <T extends @Nullable Object> TaskHandle<T> firstSuccess(
            List<? extends TaskHandle<? extends T>> tasks) {
        return new FirstSuccess<T>(tasks).start();
    }

    /** See {@link ContextPropagator#of(ThreadLocal, UnaryOperator)}. With no {@code copy}, plain collections are copied. */
    public static <V extends @Nullable Object> ContextPropagator propagator(
            ThreadLocal<V> local, @Nullable UnaryOperator<V> copy) {
        return new ThreadLocalPropagator<V>(local, copy != null ? copy : PlainCopy::of);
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
        return find(name);
    }

    private DefaultDomain find(String name) {
        DefaultDomain exact = domains.get(requireNonNull(name, "domain name must not be null"));
        DefaultDomain found = exact != null ? exact : byBareName.get(DomainSettings.bareName(name));
        if (found == null) {
            throw new UnknownDomainException(name, domains.keySet());
        }
        return found;
    }

    @Override
    public List<Domain> domains() {
        return List.copyOf(domains.values());
    }

    @Override
    public Resolution resolution() {
        return resolution;
    }

    @Override
    public Registration addListener(TaskListener listener) {
        return services.listeners().add(listener);
    }

    /** Sets what is done about the threads that call this executor's domains. */
    public void setCallerPolicy(CallerPolicy policy) {
        domains.values().forEach(domain -> domain.callers.policy = policy);
    }

    /** Is {@link Domain#reconfigure}, but starts from the builder's defaults, for settings that have been read again. */
    public void configureAnew(String domain, Consumer<? super Domain.Builder> settings) {
        find(domain).reconfigure(true, anew -> settings.accept(anew.mode(resolution.requested())));
    }

    /** Returns the settings in force. */
    public DomainSettings settingsOf(String domain) {
        return find(domain).settings();
    }

    /** Returns the ten keys that have the most tasks in a domain, if it is ours. This runs their {@code toString}. */
    public static List<KeyUsage> busiestKeys(Domain domain) {
        return domain instanceof DefaultDomain own ? own.busiestKeys() : List.of();
    }

    /** Returns whether the domain is ours, and its last started call used up a timeout of its own, however long ago. */
    public static boolean isStalled(Domain domain) {
        return domain instanceof DefaultDomain own && own.callers.isStalled();
    }

    /** Returns whether the event is of a call that ran in the slot of an enclosing task. */
    public static boolean isNested(TaskEvent event) {
        return event instanceof DecidedTask own && own.nested();
    }

    /** Returns what messages call the task, if it is ours. */
    public static @Nullable String nameOf(RunningTask task) {
        return task instanceof SeenRunning own ? own.name().plain() : null;
    }

    /** Returns the nanoseconds on the clock of the deadlines. */
    public long now() {
        return threads.timer().now();
    }

    /** Returns whether the executor takes tasks from outside. */
    public boolean isRunning() {
        return shutdown == null;
    }

    /** Begins to shut down as {@link #shutdown()} does, but not for good. */
    public CompletionStage<ShutdownReport> stop() {
        CompletionStage<ShutdownReport> report = beginShutdown();
        threads.seeThrough(report.toCompletableFuture());
        return report;
    }

    private synchronized CompletionStage<ShutdownReport> beginShutdown() {
        Shutdown current = shutdown;
        if (current == null) {
            Registration recording = flightRecording;
            current = new Shutdown(List.copyOf(domains.values()), services, shutdownAlarm, gracePeriod, () -> {
                recording.close();
                threads.stop();
            });
            shutdown = current;
        }
        current.begin(); // every time, in case an error cut the first attempt short
        return current.report();
    }

    /** Takes tasks again after {@link #stop()}, whose end it waits for. After a shutdown or close it does nothing. */
    public void start() {
        Shutdown last = shutdown;
        if (last != null && !closed) {
            last.report().toCompletableFuture().join();
            synchronized (this) {
                if (last.equals(shutdown) && !closed) {
                    open();
                }
            }
        }
    }

    private synchronized void open() {
        shutdown = null; // first, or the last shutdown would stop the new timer
        threads.start(!resolution.virtualDomains().isEmpty());
        flightRecording = FlightRecording.attach(this);
        domains.values().forEach(DefaultDomain::reopen);
    }

    @Override
    public CompletionStage<ShutdownReport> shutdown() {
        closed = true;
        return stop();
    }

    @Override
    public void close() {
        CompletableFuture<ShutdownReport> report = shutdown().toCompletableFuture();
        if (threads.ownsCurrentPlatformThread() || CurrentTask.worksFor(services)) {
            return; // it would be waiting for itself
        }
        try {
            if (report.get().stillRunning().isEmpty()) {
                threads.awaitExit();
            }
        } catch (InterruptedException e) {
            requireNonNull(shutdown).skipGracePeriod();
            report.join();
            Thread.currentThread().interrupt();
        } catch (ExecutionException e) {
            throw new AssertionError("A shutdown never fails", e);
        }
    }

    private void checkShutdown() {
        Shutdown current = shutdown;
        if (current != null && !current.check()) {
            threads.stopTimer();
        }
    }

    @Override
    public String toString() {
        return "BlockingTaskExecutor[" + resolution.resolved() + ", domains " + domains.keySet() + "]";
    }
}
