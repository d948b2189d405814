package io.shenyu.executor.spring.web;

import io.shenyu.executor.TaskCancelledException;
import io.shenyu.executor.TaskRejectedException;
import io.shenyu.executor.TaskTimeoutException;
import java.util.Optional;
import java.util.Set;
import org.springframework.http.HttpStatus;
import org.springframework.web.server.ResponseStatusException;

/** Says which failures are the executor's, and which HTTP status each deserves. */
final class HttpErrors {
    /** Exceptions that only carry another across a thread or an API. Any other wrapper is the application's choice. */
    private static final Set<String> CARRIERS = Set.of(
            "java.util.concurrent.CompletionException",
            "java.util.concurrent.ExecutionException",
            "java.util.concurrent.CancellationException",
            "java.lang.reflect.UndeclaredThrowableException",
            "jakarta.servlet.ServletException",
            "org.springframework.core.task.TaskRejectedException",
            "reactor.core.Exceptions$ReactorRejectedExecutionException",
            "reactor.core.Exceptions$ReactiveException");

    private HttpErrors() {}

    /** Returns the rejection, timeout or cancellation by shutdown that this failure is or carries. */
    static Optional<Exception> find(Throwable failure) {
        Throwable carried = failure;
        while (CARRIERS.contains(carried.getClass().getName()) && carried.getCause() != null) {
            carried = carried.getCause();
        }
        boolean ours = carried instanceof TaskRejectedException
                || carried instanceof TaskTimeoutException
                || (carried instanceof TaskCancelledException cancelled && cancelled.byShutdown());
        return ours ? Optional.of((Exception) carried) : Optional.empty();
    }

    /** Translates what {@link #find} found. The reason goes to the client, so it names no domain and no limit. */
    static ResponseStatusException withStatus(Exception ours) {
        if (ours instanceof TaskTimeoutException) {
            return new ResponseStatusException(HttpStatus.GATEWAY_TIMEOUT, "The backend did not answer in time", ours);
        }
        if (ours instanceof TaskRejectedException rejected
                && rejected.reason() != TaskRejectedException.Reason.CLOSED) {
            return new ResponseStatusException(HttpStatus.SERVICE_UNAVAILABLE, "The service is overloaded", ours);
        }
        // No cause: a cancellation is an IllegalStateException, and Spring also matches handlers against causes.
        return new ResponseStatusException(HttpStatus.SERVICE_UNAVAILABLE, "The service is shutting down");
    }
}
