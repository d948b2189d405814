package io.shenyu.executor.jdbc;

import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** A call into the pool or the driver, which may wait for the network. */
interface DriverCall<T extends @Nullable Object> {
    T run() throws SQLException;
}
