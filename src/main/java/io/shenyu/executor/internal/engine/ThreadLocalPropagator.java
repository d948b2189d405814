package io.shenyu.executor.internal.engine;

import io.shenyu.executor.ContextPropagator;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Hashtable;
import java.util.IdentityHashMap;
import java.util.LinkedList;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.Vector;
import java.util.WeakHashMap;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Carries the value of one thread-local. */
record ThreadLocalPropagator<V extends @Nullable Object>(ThreadLocal<V> local, UnaryOperator<V> copy)
        implements ContextPropagator {
    @Override
    public Runnable wrap(Runnable task) {
        V own = local.get();
        V captured = own == null ? own : copy.apply(own);
        return () -> {
            V previous = local.get();
            local.set(captured);
            try {
                task.run();
            } finally {
                local.set(previous);
            }
        };
    }

    /** Copies one of {@code java.util}'s mutable maps, lists and sets. A subclass may hold state that a copy would break. */
    @SuppressWarnings("JdkObsolete")
    static Object copyIfPlain(Object value) {
        if (!value.getClass().getPackageName().equals("java.util")) {
            return value;
        }
        if (value instanceof HashMap<?, ?> map) return map.clone();
        if (value instanceof TreeMap<?, ?> map) return map.clone();
        if (value instanceof EnumMap<?, ?> map) return map.clone();
        if (value instanceof IdentityHashMap<?, ?> map) return map.clone();
        if (value instanceof Hashtable<?, ?> map) return map.clone();
        if (value instanceof WeakHashMap<?, ?> map) return new WeakHashMap<>(map);
        if (value instanceof ArrayList<?> list) return list.clone();
        if (value instanceof LinkedList<?> list) return list.clone();
        if (value instanceof Vector<?> list) return list.clone();
        if (value instanceof HashSet<?> set) return set.clone();
        if (value instanceof TreeSet<?> set) return set.clone();
        return value instanceof EnumSet<?> set ? set.clone() : value;
    }
}
