package io.shenyu.executor.internal.engine;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * What a domain, one of its groups, or one of a group's keys holds. Only keys have tasks; a task that was given one key
 * is in the group of that name. For the {@link FairQueue}'s writer alone.
 */
final class Share {
    /**
     * A share may grow while it holds less than this many times what is free. Alone it takes three quarters, and the next
     * one three quarters of the rest.
     */
    private static final int TIMES_FREE = 3;

    private static final long ONE_PLACE = 1L << Integer.SIZE;
    private static final Comparator<Task<?>> BY_ARRIVAL = Comparator.comparingLong(task -> task.position);
    private static final Comparator<Share> BY_WEIGHT =
            Comparator.comparingLong(Share::weight).thenComparingLong(share -> -share.id);

    final @Nullable Share parent;
    final Key key;
    private final long id;

    private final NavigableSet<Task<?>> waiting;
    private final Map<Key, Share> children;

    // The children that have waiting tasks: in their turn, and by how many places they take.
    private final Set<Share> turns;
    private final NavigableSet<Share> byWeight;

    private long childrenMade;
    private int active;
    private int pending;
    private long bytes;

    /** Creates the share of a whole domain. */
    Share() {
        this(null, Key.NONE, 0);
    }

    private Share(@Nullable Share parent, Key key, long id) {
        this.parent = parent;
        this.key = key;
        this.id = id;
        boolean hasTasks = parent != null && parent.parent != null;
        waiting = hasTasks ? new TreeSet<>(BY_ARRIVAL) : Collections.emptyNavigableSet();
        children = hasTasks ? Map.of() : new LinkedHashMap<>(2);
        turns = hasTasks ? Set.of() : new LinkedHashSet<>(2);
        byWeight = hasTasks ? Collections.emptyNavigableSet() : new TreeSet<>(BY_WEIGHT);
    }

    /** Returns a key's share, or a new one that is not kept until it holds something. Runs the keys' code. */
    Share of(Key.Path keys) {
        return child(keys.group()).child(keys.key());
    }

    private Share child(Key childKey) {
        Share child = children.get(childKey);
        return child != null ? child : new Share(this, childKey.register(), childrenMade++);
    }

    void enqueue(Task<?> task) {
        waiting.add(task);
        add(0, 1, task.retainedBytes());
    }

    /** Notes that a task has a slot, whether or not it has waited. */
    void activate(Task<?> task) {
        if (waiting.remove(task)) {
            add(1, -1, 0);
        } else {
            add(1, 0, task.retainedBytes());
        }
    }

    void remove(Task<?> task) {
        boolean waited = waiting.remove(task);
        add(waited ? 0 : -1, waited ? -1 : 0, -task.retainedBytes());
    }

    private void add(int slots, int places, long moreBytes) {
        if (parent != null && pending > 0) {
            parent.byWeight.remove(this);
            // After its last task too, or with few slots a key that came meanwhile would wait for one more of them.
            if (pending + places == 0 || slots > 0 || (slots < 0 && active == 1)) {
                parent.turns.remove(this);
            }
        } else if (parent != null && active == 0) {
            parent.children.put(key, this);
        }
        active += slots;
        pending += places;
        bytes += moreBytes;
        if (parent == null) {
            return;
        }
        if (pending > 0) {
            parent.turns.add(this);
            if (!key.equals(Key.VIEWS)) {
                parent.byWeight.add(this);
            }
        } else if (active == 0) {
            parent.children.remove(key);
        }
        parent.add(slots, places, moreBytes);
    }

    /** Returns how many more slots this share may take. */
    long freeSlots(Limits limits) {
        return parent == null ? limits.maxConcurrency() - active : slotsOf(parent.freeSlots(limits), limits);
    }

    private long slotsOf(long free, Limits limits) {
        if (free <= 0 || !key.isUsers()) {
            return free;
        }
        return limits.maxConcurrencyPerKey() > 0 && requireNonNull(parent).parent == null
                ? Math.min(free, limits.maxConcurrencyPerKey() - active)
                : (TIMES_FREE * free - active + TIMES_FREE) / (TIMES_FREE + 1);
    }

    /** Returns how many of the domain's free bytes this share may take. Its last task may go beyond that. */
    long freeBytes(long ofDomain) {
        long free = parent == null ? ofDomain : parent.freeBytes(ofDomain);
        return key.isUsers() && free > 0 ? free - (free + bytes) / (TIMES_FREE + 1) : free;
    }

    /** Returns the waiting task whose turn it is, of those that may have one of so many free slots. */
    @Nullable
    Task<?> next(long free, Limits limits) {
        if (free <= 0 || pending == 0) {
            return null;
        }
        for (Share child : turns) {
            Task<?> task = child.next(child.slotsOf(free, limits), limits);
            if (task != null) {
                return task;
            }
        }
        return waiting.isEmpty() ? null : waiting.first();
    }

    /** Returns the task that must give its place to a new one of this share: of another group, or else of a sibling. */
    @Nullable
    Task<?> victim() {
        if (parent == null) {
            return null;
        }
        Task<?> victim = parent.victim();
        Share heaviest = parent.heaviest();
        return victim == null && heaviest != null && heaviest.weight() > weight() + ONE_PLACE
                ? heaviest.newest()
                : victim;
    }

    private Task<?> newest() {
        Share heaviest = heaviest();
        return heaviest == null ? waiting.last() : heaviest.newest();
    }

    private @Nullable Share heaviest() {
        return byWeight.isEmpty() ? null : byWeight.last();
    }

    /** Orders shares by the places that they take, and then by their slots. */
    private long weight() {
        return pending * ONE_PLACE + active;
    }

    /** Returns what the heaviest child holds, and so many others. */
    List<Holding> sampleChildren(int count) {
        List<Holding> sample = new ArrayList<>();
        Share heaviest = heaviest();
        if (heaviest != null) {
            heaviest.addTo(sample);
        }
        for (Iterator<Share> all = children.values().iterator(); all.hasNext() && sample.size() < count; ) {
            Share child = all.next();
            if (!child.equals(heaviest)) {
                child.addTo(sample);
            }
        }
        return sample;
    }

    private void addTo(List<Holding> holdings) {
        if (key.isUsers()) {
            holdings.add(new Holding(key.value(), active, pending, bytes));
        }
    }

    int pending() {
        return pending;
    }

    /** Any thread may read this as an estimate. */
    int tasks() {
        return active + pending;
    }
}
