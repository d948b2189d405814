package io.shenyu.executor.jdbc.internal;

import java.sql.Statement;
import org.jspecify.annotations.Nullable;

/**
 * What a task is doing in the driver, and so what its cancellation means.
 *
 * @param statement the statement that runs it, if there is one
 */
record Activity(Kind kind, @Nullable Statement statement, SqlEffect sql) {
    /** How long a cancelled task may clean up, and how long a call has to stop. */
    static final long GRACE_MILLIS = 2000;

    private static final long NEVER = Long.MAX_VALUE;

    static final Activity CLEAN_UP = new Activity(Kind.CLEAN_UP, null, SqlEffect.SETTING);
    static final Activity COMMIT = new Activity(Kind.COMMIT, null, SqlEffect.UNKNOWN);
    static final Activity UNWRAPPED = new Activity(Kind.UNWRAPPED, null, SqlEffect.UNKNOWN);

    /** The times count from the cancellation, or from the start of a call that comes after it. */
    enum Kind {
        STATEMENT(0, GRACE_MILLIS),
        BATCH(0, GRACE_MILLIS),
        /** Reading the next rows. */
        FETCH(0, GRACE_MILLIS),
        /** Whatever the application may be doing with an object of the driver's own. */
        UNWRAPPED(0, GRACE_MILLIS),
        /** Usually local, as a getter or closing a result is. It is cancelled if it turns out to be slow. */
        ACCESS(20, GRACE_MILLIS),
        /** A statement or fetch that a cancelled task was allowed to start. */
        LATE_STATEMENT(GRACE_MILLIS, GRACE_MILLIS + 500),
        /** A rollback, a setter, or giving the connection back. */
        CLEAN_UP(NEVER, GRACE_MILLIS),
        /** The task's hooks have waited for it already. PostgreSQL would answer a cancel with a success. */
        COMMIT(NEVER, 0);

        final long cancelAfterMillis;
        final long abortAfterMillis;

        Kind(long cancelAfterMillis, long abortAfterMillis) {
            this.cancelAfterMillis = cancelAfterMillis;
            this.abortAfterMillis = abortAfterMillis;
        }
    }

    /** Returns whether this asks the server for more, which a cancelled task may do only to clean up. */
    boolean isWork() {
        return kind == Kind.STATEMENT || kind == Kind.BATCH || kind == Kind.FETCH;
    }

    Activity as(Kind other) {
        return new Activity(other, statement, sql);
    }
}
