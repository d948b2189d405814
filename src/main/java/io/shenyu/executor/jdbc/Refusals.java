package io.shenyu.executor.jdbc;

import java.sql.SQLException;

/** Makes the exception that a cancelled task gets instead of reaching the server. */
final class Refusals {
    /** What PostgreSQL and DB2 report for a cancelled statement. Pools do not take it for a broken connection. */
    private static final String CANCELLED = "57014";

    private Refusals() {}

    static SQLException of(String consequence) {
        return new SQLException("The task was cancelled or has timed out, so " + consequence, CANCELLED);
    }
}
