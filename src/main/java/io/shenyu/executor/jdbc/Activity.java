package io.shenyu.executor.jdbc;

import java.sql.Statement;
import org.jspecify.annotations.Nullable;

/**
 * What a task is doing in the driver, and so what its cancellation means.
 *
 * @param statement the statement that runs it, if there is one
 */
record Activity(Kind kind, @Nullable Statement statement) {
    static final Activity HOUSEKEEPING = new Activity(Kind.HOUSEKEEPING, null);

    enum Kind {
        /** A statement or a fetch: cancelled at once, and never started by a cancelled task. */
        WORK,
        /** A commit that has been allowed: always started, and cancelled at once. */
        COMMIT,
        /** Closing a statement or its result: cancelled if it is slow, as when a streaming driver reads on to the end. */
        CLOSE,
        /** A rollback, or anything else that must succeed after a cancellation: never cancelled. */
        HOUSEKEEPING
    }
}
