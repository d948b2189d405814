package io.shenyu.executor.internal.admission;

import static java.util.Objects.requireNonNull;

import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The tickets that hold a slot, where the timer can find them. Adding and removing one is a compare-and-set on a cell.
 * The table is at most half full; it grows by putting a larger array in front, so that no ticket ever moves.
 */
final class SlotTable<T> {
    private static final int GOLDEN_RATIO = 0x9E3779B9;

    private final AtomicReference<Cells<T>> newest = new AtomicReference<>(new Cells<>(4, null));

    /** Makes sure that {@link #add} needs no memory while there are so many tickets. */
    void makeRoomFor(long tickets) {
        for (Cells<T> cells = newest(); cells.length() < 2 * tickets; cells = newest()) {
            newest.compareAndSet(cells, new Cells<>(2 * cells.length(), cells));
        }
    }

    void add(Ticket<T> ticket) {
        // Scattered, or tasks that run for long would form one run of cells that later ones must cross.
        for (int probe = Integer.reverse(ticket.place * GOLDEN_RATIO); ; probe++) {
            Cells<T> cells = newest();
            int cell = probe & (cells.length() - 1);
            ticket.place = cell;
            if (cells.compareAndSet(cell, null, ticket)) {
                return;
            }
        }
    }

    /** Returns whether this call removed the ticket. */
    boolean remove(Ticket<T> ticket) {
        int cell = ticket.place;
        for (Cells<T> cells = newest(); cells != null && cell >= 0 && cell < cells.length(); cells = cells.older) {
            if (cells.compareAndSet(cell, ticket, null)) {
                return true;
            }
        }
        return false;
    }

    void forEach(Consumer<Ticket<T>> visitor) {
        for (Cells<T> cells = newest(); cells != null; cells = cells.older) {
            for (int cell = 0; cell < cells.length(); cell++) {
                Ticket<T> ticket = cells.get(cell);
                if (ticket != null) {
                    visitor.accept(ticket);
                }
            }
        }
    }

    int capacity() {
        return newest().length() / 2;
    }

    private Cells<T> newest() {
        return requireNonNull(newest.get());
    }

    private static final class Cells<T> extends AtomicReferenceArray<@Nullable Ticket<T>> {
        final @Nullable Cells<T> older;

        Cells(int length, @Nullable Cells<T> older) {
            super(length);
            this.older = older;
        }
    }
}
