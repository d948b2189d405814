package io.shenyu.executor.internal.engine;

import io.shenyu.executor.TaskEvent.Outcome;
import org.jspecify.annotations.Nullable;

/**
 * A task's outcome, and what its receiver gets: the failure if there is one, and else the value.
 *
 * @param aborted whether it was decided from outside, and not by the task's code
 * @param report null if nobody was listening
 */
record Ending(
        Outcome outcome,
        @Nullable Object value,
        @Nullable Throwable failure,
        boolean aborted,
        long time,
        @Nullable TaskReport report) {

    /** Returns the value, or throws the very failure. */
    @SuppressWarnings({"unchecked", "NullAway", "TypeParameterUnusedInFormals"}) // the task's code returned a T
    <T extends @Nullable Object> T get() throws Exception {
        if (failure != null) {
            throw Ending.<Exception>rethrow(failure);
        }
        return (T) value;
    }

    /** Throws any throwable, which {@code Callable} cannot declare. */
    @SuppressWarnings("unchecked")
    static <X extends Throwable> RuntimeException rethrow(Throwable failure) throws X {
        throw (X) failure;
    }
}
