package io.shenyu.executor;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Settings for a single task. Immutable, so one instance can serve many submissions.
 *
 * @param <T> the type of result that the disposer accepts
 */
public final class TaskOptions<T extends @Nullable Object> {
    private static final TaskOptions<Object> DEFAULTS = new TaskOptions<>(null, 0, null, null, null, null);

    private final @Nullable Duration timeout;
    private final long retainedBytes;
    private final @Nullable String name;
    private final @Nullable Object group;
    private final @Nullable Object key;
    private final @Nullable Disposer<? super T> disposer;

    private TaskOptions(
            @Nullable Duration timeout,
            long retainedBytes,
            @Nullable Disposer<? super T> disposer,
            @Nullable String name,
            @Nullable Object group,
            @Nullable Object key) {
        this.group = group;
        this.key = key;
        this.name = name;
        this.timeout = timeout;
        this.retainedBytes = retainedBytes;
        this.disposer = disposer;
    }

    /** Returns options with the domain's timeout, no retained bytes and no disposer. */
    public static TaskOptions<Object> defaults() {
        return DEFAULTS;
    }

    /** Replaces the domain's timeout, even with a longer one. With zero or less, the task times out unstarted. */
    public TaskOptions<T> withTimeout(Duration timeout) {
        return new TaskOptions<>(
                requireNonNull(timeout, "timeout must not be null"), retainedBytes, disposer, name, group, key);
    }

    /** Names the task in its timeout and in the log. By default it is named after the class that its code came from. */
    public TaskOptions<T> withName(String name) {
        return new TaskOptions<>(
                timeout, retainedBytes, disposer, requireNonNull(name, "name must not be null"), group, key);
    }

    /**
     * Says whose task this is: a tenant's, a route's or a provider's. Tasks with equal keys share one turn and one share of
     * the domain, so that a key which floods it or hangs cannot shut out the others.
     *
     * <p>A cancelled task counts against its key until it has really stopped, and an asynchronous one until its stage
     * has ended. A key that has used up its share of the bytes is rejected with {@code MEMORY_LIMIT}. No task is
     * evicted for bytes, and a running one never is.
     *
     * <p>The key's {@code hashCode} runs on the submitter. Its {@code equals} may run on any thread that uses the
     * domain, except the timer, and holds up the domain's other tasks while it runs. If either throws, that task fails
     * with the exception. Its {@code toString} runs only when someone reads a message or the actuator's endpoint. A key
     * with no live task takes no memory.
     */
    public TaskOptions<T> withKey(Object key) {
        return new TaskOptions<>(
                timeout, retainedBytes, disposer, name, null, requireNonNull(key, "key must not be null"));
    }

    /**
     * Says whose task this is on two levels, such as an application and one of its methods. Groups share the domain as
     * {@linkplain #withKey(Object) keys} do, and the keys of a group share its part in the same way.
     *
     * <p>A plain key that equals a group counts as part of that group. {@link Domain.Builder#maxConcurrencyPerKey}, the
     * messages and the actuator's endpoint all concern groups.
     */
    public TaskOptions<T> withKey(Object group, Object key) {
        requireNonNull(group, "group must not be null");
        return new TaskOptions<>(
                timeout, retainedBytes, disposer, name, group, requireNonNull(key, "key must not be null"));
    }

    /**
     * Charges an estimate of the memory that the task holds, such as a request body, to the domain's {@linkplain
     * Domain.Builder#maxRetainedBytes budget} from admission to termination.
     *
     * @throws IllegalArgumentException if {@code bytes} is negative
     */
    public TaskOptions<T> withRetainedBytes(long bytes) {
        if (bytes < 0) {
            throw new IllegalArgumentException("retainedBytes must be at least 0, but was " + bytes);
        }
        return new TaskOptions<>(timeout, bytes, disposer, name, group, key);
    }

    /**
     * Sets who releases a result that came too late to be delivered. A non-null result is either delivered or disposed
     * of, never both; without a disposer a late one is dropped unclosed, since it may be shared. Call this last in a
     * chain, so that the result type is inferred.
     *
     * <p>The first {@link AutoCloseable} that is dropped is logged.
     */
    public <U extends @Nullable Object> TaskOptions<U> withDisposer(Disposer<? super U> disposer) {
        return new TaskOptions<U>(
                timeout, retainedBytes, requireNonNull(disposer, "disposer must not be null"), name, group, key);
    }

    /** Returns the timeout, if it replaces the domain's. */
    public Optional<Duration> timeout() {
        return Optional.ofNullable(timeout);
    }

    /** Returns the bytes that are charged to the domain. */
    public long retainedBytes() {
        return retainedBytes;
    }

    /** Returns the disposer, if there is one. */
    public Optional<Disposer<? super T>> disposer() {
        return Optional.ofNullable(disposer);
    }

    /** Returns the name, if one was given. */
    public Optional<String> name() {
        return Optional.ofNullable(name);
    }

    /** Returns the group of the key, if one was given. */
    public Optional<Object> group() {
        return Optional.ofNullable(group);
    }

    /** Returns the key, if one was given. */
    public Optional<Object> key() {
        return Optional.ofNullable(key);
    }

    /**
     * Releases a result that nobody will receive.
     *
     * @param <T> the type of the result
     */
    @FunctionalInterface
    public interface Disposer<T extends @Nullable Object> {

        /**
         * Releases a non-null result. Runs on one of the executor's threads, with the interrupt flag clear.
         *
         * @throws Exception which is logged and harms nothing
         */
        void dispose(T result) throws Exception;
    }
}
