package io.shenyu.executor.jdbc.internal;

import java.io.InputStream;
import java.io.OutputStream;
import java.io.Reader;
import java.io.Writer;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Wrapper;
import java.util.Date;
import org.jspecify.annotations.Nullable;

/** Stands between the application and one JDBC object of the pool, and guards what that object hands out. */
abstract class Guard<T> implements Wrapper {
    final Lease lease;
    final T target;

    Guard(Lease lease, T target) {
        this.lease = lease;
        this.target = target;
    }

    @Override
    public <U> U unwrap(Class<U> type) throws SQLException {
        if (type.isInstance(this)) {
            return type.cast(this);
        }
        U unguarded =
                type.isInstance(target) || !(target instanceof Wrapper inner) ? type.cast(target) : inner.unwrap(type);
        lease.unwrap();
        return unguarded;
    }

    @Override
    public boolean isWrapperFor(Class<?> type) throws SQLException {
        return type.isInstance(target) || (target instanceof Wrapper inner && inner.isWrapperFor(type));
    }

    @Override
    public String toString() {
        return String.valueOf(target);
    }

    /** Returns a guard around a value that can reach the database, if the guard is of the type that was asked for. */
    final <V> @Nullable V guard(Class<V> type, @Nullable V value) {
        if (value == null || value instanceof String || value instanceof Number || value instanceof Date) {
            return value; // far quicker than to test for each interface
        }
        Object guarded = guardOf(value);
        return type.isInstance(guarded) ? type.cast(guarded) : value;
    }

    /** Drivers cast the large objects that they are given to their own classes. */
    @SuppressWarnings("unchecked")
    static <V> @Nullable V unguard(@Nullable V value) {
        return (V) ProxyGuard.targetOf(value);
    }

    ResultSet guardRows(ResultSet rows) {
        return new GuardedResultSet(lease, rows);
    }

    private Object guardOf(Object value) {
        if (value instanceof ResultSet rows) {
            return guardRows(rows);
        } else if (value instanceof InputStream stream) {
            return new StreamGuards(lease).around(stream);
        } else if (value instanceof Reader reader) {
            return new StreamGuards(lease).around(reader);
        } else if (value instanceof OutputStream stream) {
            return new StreamGuards(lease).around(stream, writeEffect());
        } else if (value instanceof Writer writer) {
            return new StreamGuards(lease).around(writer, writeEffect());
        }
        return ProxyGuard.around(lease, value, this instanceof ConnectionGuard ? SqlEffect.READ : SqlEffect.WRITE);
    }

    /** Returns what it means to change this object, if it is a large one. */
    SqlEffect writeEffect() {
        return SqlEffect.WRITE;
    }
}
