package io.shenyu.executor.internal.engine;

import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * A task's key or group, as the key of a map. The user's {@code hashCode} has run once, on the submitter, so a key that
 * changes is still found. The user's {@code equals} runs only to look a new task's key up.
 *
 * @param registered whether this is the instance in the map, which differs from all others there
 */
record Key(Object value, int hash, boolean registered) implements Comparable<Key> {
    /** Tasks without a key. They take turns as one key, but are held to no share. */
    static final Key NONE = new Key(new Object(), 0, true);

    /** The same for the tasks of views, which never give way. */
    static final Key VIEWS = new Key(new Object(), 1, true);

    static Key of(Object value) {
        return new Key(value, value.hashCode(), false);
    }

    Key register() {
        return registered ? this : new Key(value, hash, true);
    }

    @SuppressWarnings("ReferenceEquality")
    boolean isUsers() {
        return this != NONE && this != VIEWS;
    }

    @Override
    public boolean equals(@Nullable Object object) {
        return this == object
                || (object instanceof Key other
                        && !(registered && other.registered)
                        && isUsers()
                        && other.isUsers()
                        && value.equals(other.value));
    }

    @Override
    public int hashCode() {
        return hash;
    }

    /** Keeps a map logarithmic when clients choose keys whose hashes collide. */
    @Override
    public int compareTo(Key other) {
        return text().compareTo(other.text());
    }

    private String text() {
        return value instanceof String || value instanceof Long || value instanceof UUID ? value.toString() : "";
    }

    /** A task's group, and its key within that. */
    record Path(Key group, Key key) {
        static final Path NONE = new Path(Key.NONE, Key.NONE);
        static final Path VIEWS = new Path(Key.VIEWS, Key.NONE);

        int hash() {
            return 31 * group.hash + key.hash;
        }
    }
}
