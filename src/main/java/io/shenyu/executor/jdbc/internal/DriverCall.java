package io.shenyu.executor.jdbc.internal;

import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** A call into the pool or the driver, which may wait for the network. */
public interface DriverCall<T extends @Nullable Object> {
    /** Makes the call. */
    T run() throws SQLException;

    /** Adapts a call that has no result. */
    static DriverCall<Boolean> of(Action action) {
        return () -> {
            action.run();
            return true;
        };
    }

    /** A call that has no result. */
    interface Action {
        /** Makes the call. */
        void run() throws SQLException;
    }
}
