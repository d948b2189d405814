package io.shenyu.executor.starter;

import io.shenyu.executor.TaskCancelledException;
import io.shenyu.executor.TaskRejectedException;
import io.shenyu.executor.TaskTimeoutException;
import org.springframework.http.HttpStatus;
import org.springframework.web.server.ResponseStatusException;

/** A 503 or 504. It travels up the chain as an error, so that plugins which log, count or break circuits see it. */
final class Refusal extends ResponseStatusException {
    private static final long serialVersionUID = 1L;

    private Refusal(HttpStatus status, String reason, Throwable cause) {
        super(status, reason, cause);
    }

    /** The reason goes to the client, so it names no domain and no limit. */
    static Throwable ifOurs(Throwable failure, boolean stopping) {
        if (failure instanceof TaskTimeoutException) {
            return new Refusal(HttpStatus.GATEWAY_TIMEOUT, "The backend did not answer in time", failure);
        }
        if (failure instanceof TaskRejectedException rejected
                && rejected.reason() != TaskRejectedException.Reason.CLOSED) {
            return new Refusal(HttpStatus.SERVICE_UNAVAILABLE, "The service is overloaded", failure);
        }
        if (failure instanceof TaskRejectedException
                || (failure instanceof TaskCancelledException cancelled && (stopping || cancelled.byShutdown()))) {
            return new Refusal(HttpStatus.SERVICE_UNAVAILABLE, "The service is shutting down", failure);
        }
        return failure;
    }

    @Override
    @SuppressWarnings("UnsynchronizedOverridesSynchronized") // touches no state
    public Throwable fillInStackTrace() {
        return this;
    }
}
