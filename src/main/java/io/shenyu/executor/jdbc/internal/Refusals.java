package io.shenyu.executor.jdbc.internal;

import java.sql.SQLException;

/** Makes the exception that the application gets instead of reaching the server. */
final class Refusals {
    /** What PostgreSQL and DB2 report for a cancelled statement. Pools do not take it for a broken connection. */
    private static final String CANCELLED = "57014";

    private Refusals() {}

    static SQLException ofCancelledTask(String consequence) {
        return new SQLException("The task was cancelled or has timed out, so " + consequence, CANCELLED);
    }

    static SQLException ofAbortedTransaction(String consequence) {
        return new SQLException(
                "A task that took part in the transaction was cancelled or has timed out, so " + consequence,
                CANCELLED);
    }
}
