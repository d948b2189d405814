package io.shenyu.executor.internal;

import static java.util.Map.entry;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Hashtable;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.LinkedList;
import java.util.Map;
import java.util.Properties;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.Vector;
import java.util.WeakHashMap;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Keeps a task from sharing a collection that its submitter refills for the next request. */
public final class PlainCopy {
    /** By exact class, since a subclass may have state of its own. A clone keeps the order and the comparator. */
    private static final Map<Class<?>, UnaryOperator<Object>> COPIERS = Map.ofEntries(
            entry(HashMap.class, map -> ((HashMap<?, ?>) map).clone()),
            entry(LinkedHashMap.class, map -> ((LinkedHashMap<?, ?>) map).clone()),
            entry(TreeMap.class, map -> ((TreeMap<?, ?>) map).clone()),
            entry(EnumMap.class, map -> ((EnumMap<?, ?>) map).clone()),
            entry(IdentityHashMap.class, map -> ((IdentityHashMap<?, ?>) map).clone()),
            entry(Hashtable.class, map -> ((Hashtable<?, ?>) map).clone()),
            entry(Properties.class, map -> ((Properties) map).clone()),
            entry(WeakHashMap.class, map -> new WeakHashMap<>((Map<?, ?>) map)),
            entry(ArrayList.class, list -> ((ArrayList<?>) list).clone()),
            entry(LinkedList.class, list -> ((LinkedList<?>) list).clone()),
            entry(Vector.class, list -> ((Vector<?>) list).clone()),
            entry(HashSet.class, set -> ((HashSet<?>) set).clone()),
            entry(LinkedHashSet.class, set -> ((LinkedHashSet<?>) set).clone()),
            entry(TreeSet.class, set -> ((TreeSet<?>) set).clone()));

    private PlainCopy() {}

    /** Returns a shallow copy of one of {@code java.util}'s plain maps, lists or sets, and any other value as it is. */
    @SuppressWarnings("unchecked") // a clone has the class of its original
    public static <T extends @Nullable Object> T of(T value) {
        if (value instanceof EnumSet<?> set) { // its classes are the JDK's alone
            return (T) set.clone();
        }
        UnaryOperator<Object> copier = value == null ? null : COPIERS.get(value.getClass());
        return value == null || copier == null ? value : (T) copier.apply(value);
    }
}
