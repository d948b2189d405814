package io.shenyu.executor.internal.admission;

import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The order in which admitted tasks get their slots. Any thread may call any method at any time, event loops and the
 * timer among them. The ledger does the counting.
 */
interface WaitQueue<T> {
    void add(Ticket<T> ticket);

    /** Removes and returns the ticket whose turn it is. It may have been cut off a moment ago. */
    @Nullable
    Ticket<T> next();

    /** Lets go of a ticket that was cut off, now or before the dead ones outnumber the {@code live}. */
    void remove(Ticket<T> ticket, long live);

    /** Returns whether {@link #next()} is sure to find nothing. */
    boolean isEmpty();

    /** Shows, in their turn, at least the tickets that wait throughout the call. There are at most {@code live}. */
    void forEach(long live, Consumer<Ticket<T>> visitor);
}
