package io.shenyu.executor.reactor;

import static java.util.Objects.requireNonNull;

import io.micrometer.context.ContextAccessor;
import io.micrometer.context.ContextRegistry;
import io.micrometer.context.ThreadLocalAccessor;
import io.shenyu.executor.ContextPropagator;
import io.shenyu.executor.internal.PlainCopy;
import io.shenyu.executor.internal.Quoted;
import io.shenyu.executor.internal.SubscriberContext;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Carries the listed keys of Micrometer's context-propagation into each task's thread-locals, and clears them after it.
 *
 * <p>A task submitted by {@link BlockingTaskMono} gets the values in its subscriber's Reactor context, and none from the
 * subscribing thread, which may be in the middle of another request. Any other task gets the values in its submitter's
 * thread-locals. Reactor need not be present for that.
 *
 * <p>A value that is one of {@code java.util}'s plain maps, lists or sets is copied at submission. Any other is shared.
 */
public final class ContextAllowList implements ContextPropagator {
    private final ContextRegistry registry;
    private final Set<Object> keys;

    private ContextAllowList(ContextRegistry registry, Set<Object> keys) {
        this.registry = registry;
        this.keys = keys;
    }

    /** Is {@link #of(ContextRegistry, Collection)} with the global registry. */
    public static ContextAllowList of(Object... keys) {
        return of(ContextRegistry.getInstance(), Arrays.asList(requireNonNull(keys, "keys must not be null")));
    }

    /**
     * Allows the given {@linkplain ThreadLocalAccessor#key() accessor keys}. A string also stands for a key that is the
     * class of that name, so that any list can come from a configuration file.
     *
     * @throws IllegalArgumentException if {@code registry} has no accessor for one of the keys
     */
    public static ContextAllowList of(ContextRegistry registry, Collection<?> keys) {
        List<Object> registered =
                requireNonNull(registry, "registry must not be null").getThreadLocalAccessors().stream()
                        .map(ThreadLocalAccessor::key)
                        .toList();
        Set<Object> allowed = new HashSet<>();
        for (Object key : requireNonNull(keys, "keys must not be null")) {
            allowed.addAll(matching(requireNonNull(key, "a context key must not be null"), registered));
        }
        return new ContextAllowList(registry, allowed);
    }

    @Override
    public Runnable wrap(Runnable task) {
        Object subscriberContext = SubscriberContext.current();
        List<ThreadLocalAccessor<?>> accessors = registry.getThreadLocalAccessors();
        Runnable wrapped = task;
        for (var backwards = accessors.listIterator(accessors.size()); backwards.hasPrevious(); ) {
            ThreadLocalAccessor<?> accessor = backwards.previous();
            if (keys.contains(accessor.key())) {
                wrapped = carry(accessor, subscriberContext, wrapped);
            }
        }
        return wrapped;
    }

    /** Not a {@code ContextSnapshot}, which shares its values, and leaves some of them set if an accessor throws. */
    private <V> Runnable carry(ThreadLocalAccessor<V> accessor, @Nullable Object subscriberContext, Runnable task) {
        V value = PlainCopy.of(subscriberContext == null ? accessor.getValue() : read(subscriberContext, accessor));
        return () -> {
            V previous = accessor.getValue();
            // Clearing what is missing also removes a value that the task itself leaves on a reused worker.
            if (value == null) {
                accessor.setValue();
            } else {
                accessor.setValue(value);
            }
            try {
                task.run();
            } finally {
                if (previous == null) {
                    accessor.restore();
                } else {
                    accessor.restore(previous);
                }
            }
        };
    }

    @SuppressWarnings("unchecked") // the registry chose the accessor for this context
    private <V> @Nullable V read(Object context, ThreadLocalAccessor<V> accessor) {
        var reader = (ContextAccessor<Object, ?>) registry.getContextAccessorForRead(context);
        return reader.readValue(context, accessor.key());
    }

    private static List<Object> matching(Object key, List<Object> registered) {
        List<Object> matches = registered.stream()
                .filter(candidate -> key.equals(candidate) || key.equals(nameOf(candidate)))
                .toList();
        if (matches.isEmpty()) {
            throw new IllegalArgumentException("The context key " + Quoted.text(nameOf(key))
                    + " has no ThreadLocalAccessor. Register one in the ContextRegistry first, or use one of "
                    + registered.stream()
                            .map(ContextAllowList::nameOf)
                            .distinct()
                            .toList());
        }
        return matches;
    }

    private static String nameOf(Object key) {
        return key instanceof Class<?> type ? type.getName() : key.toString();
    }
}
