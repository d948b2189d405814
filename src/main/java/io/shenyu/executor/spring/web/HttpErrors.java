package io.shenyu.executor.spring.web;

import io.shenyu.executor.TaskCancelledException;
import io.shenyu.executor.TaskRejectedException;
import io.shenyu.executor.TaskTimeoutException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.springframework.http.HttpStatus;
import org.springframework.web.server.ResponseStatusException;

/** Says which failures are the executor's, and which HTTP status each deserves. */
public final class HttpErrors {
    /** Exceptions that only carry another across a thread or an API. */
    private static final Set<String> CARRIERS = Set.of(
            "java.util.concurrent.CompletionException",
            "java.util.concurrent.ExecutionException",
            "java.util.concurrent.CancellationException",
            "java.lang.reflect.InvocationTargetException",
            "java.lang.reflect.UndeclaredThrowableException",
            "jakarta.servlet.ServletException",
            "org.springframework.core.task.TaskRejectedException",
            "reactor.core.Exceptions$ReactorRejectedExecutionException",
            "reactor.core.Exceptions$RetryExhaustedException",
            "reactor.core.Exceptions$ReactiveException");

    /** These wrap whatever the application's callbacks throw. A wrapper that other code makes is the application's choice. */
    private static final List<String> FRAMEWORKS = List.of(
            "org.springframework.", "org.hibernate.", "org.thymeleaf.", "com.fasterxml.jackson.", "tools.jackson.");

    // Named, since an MVC application need not have Reactor.
    private static final String COMPOSITE = "reactor.core.Exceptions$CompositeException";
    private static final String TRACEBACK = "reactor.core.publisher.FluxOnAssembly$OnAssemblyException";

    private HttpErrors() {}

    /** Returns the rejection, timeout or cancellation by shutdown that this failure is or carries. */
    static Optional<Exception> find(Throwable failure) {
        List<Throwable> carried = carriedBy(failure);
        return carried.stream().allMatch(HttpErrors::isOurs)
                ? carried.stream().findFirst().map(Exception.class::cast)
                : Optional.empty();
    }

    /**
     * Translates what {@link #find} found. Error handlers show clients the reason and often the cause, so neither names a
     * method, a domain or a limit. The original is suppressed, where a log still prints it.
     */
    public static ResponseStatusException withStatus(Exception ours) {
        var error = ours instanceof TaskTimeoutException
                ? new ResponseStatusException(HttpStatus.GATEWAY_TIMEOUT, "The backend did not answer in time")
                : new ResponseStatusException(
                        HttpStatus.SERVICE_UNAVAILABLE,
                        ours instanceof TaskRejectedException rejected
                                        && rejected.reason() != TaskRejectedException.Reason.CLOSED
                                ? "The service is overloaded"
                                : "The service is shutting down");
        error.addSuppressed(ours);
        return error;
    }

    private static boolean isOurs(Throwable failure) {
        return failure instanceof TaskRejectedException
                || failure instanceof TaskTimeoutException
                || (failure instanceof TaskCancelledException cancelled && cancelled.byShutdown());
    }

    /** Unpacks carriers and Reactor's composites. Causes can form a cycle, and a composite nests once for each source. */
    private static List<Throwable> carriedBy(Throwable failure) {
        List<Throwable> carried = new ArrayList<>();
        Set<Throwable> seen = Collections.newSetFromMap(new IdentityHashMap<>());
        for (Deque<Throwable> rest = new ArrayDeque<>(List.of(failure)); !rest.isEmpty(); ) {
            Throwable next = rest.remove();
            if (seen.add(next)) {
                List<Throwable> inside = inside(next);
                rest.addAll(inside);
                if (inside.isEmpty()) {
                    carried.add(next);
                }
            }
        }
        return carried;
    }

    private static List<Throwable> inside(Throwable failure) {
        if (is(COMPOSITE, failure)) {
            return Stream.of(failure.getSuppressed())
                    .filter(member -> !is(TRACEBACK, member))
                    .toList();
        }
        Throwable cause = failure.getCause();
        if (cause == null) {
            return List.of();
        }
        if (failure instanceof NoSuchElementException && is(COMPOSITE, cause)) {
            // From firstWithValue, which also lists each source that was merely empty.
            return inside(cause).stream()
                    .filter(member -> !(member instanceof NoSuchElementException) || member.getCause() != null)
                    .toList();
        }
        return CARRIERS.contains(failure.getClass().getName()) || isMadeByAFramework(failure)
                ? List.of(cause)
                : List.of();
    }

    private static boolean isMadeByAFramework(Throwable failure) {
        StackTraceElement[] trace = failure.getStackTrace();
        return trace.length > 0 && FRAMEWORKS.stream().anyMatch(trace[0].getClassName()::startsWith);
    }

    private static boolean is(String className, Throwable failure) {
        return failure.getClass().getName().equals(className);
    }
}
