package io.shenyu.executor.internal.engine;

import io.shenyu.executor.internal.Quoted;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;

/** What a key held at one moment. It keeps the key itself, which is turned into text only by whoever asks for that. */
record Holding(Object key, int active, int pending, long bytes) implements Serializable {

    /** Returns so many of the largest, by tasks or by bytes. */
    static List<Holding> largest(Collection<Holding> candidates, boolean inBytes, int count) {
        List<Holding> largest = new ArrayList<>();
        for (Holding holding : candidates) {
            int rank = largest.size();
            while (rank > 0 && largest.get(rank - 1).size(inBytes) < holding.size(inBytes)) {
                rank--;
            }
            if (rank < count && holding.size(inBytes) > 0) {
                largest.add(rank, holding);
                if (largest.size() > count) {
                    largest.remove(count);
                }
            }
        }
        return largest;
    }

    Holding plus(Holding other) {
        return new Holding(key, active + other.active, pending + other.pending, bytes + other.bytes);
    }

    private long size(boolean inBytes) {
        return inBytes ? bytes : active + pending;
    }

    /** Returns the key as one short line. This runs the key's {@code toString}. */
    String keyText() {
        try {
            return Quoted.shortLine(key.toString());
        } catch (Throwable unprintable) {
            return "an unprintable " + key.getClass().getName();
        }
    }

    /** A key need not be serializable. */
    private Object writeReplace() {
        return new Holding(keyText(), active, pending, bytes);
    }

    @Override
    public String toString() {
        return "'" + keyText() + "' (" + active + " active, " + pending + " pending"
                + (bytes == 0 ? "" : ", " + bytes + " bytes") + ")";
    }
}
