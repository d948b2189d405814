package io.shenyu.executor.spring.requests;

import static java.util.Objects.requireNonNull;

import io.shenyu.executor.Registration;
import io.shenyu.executor.TaskContext;
import io.shenyu.executor.internal.OngoingTask;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.EOFException;
import java.io.IOException;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;

/**
 * One request's task, and the race between its response and its deadline.
 *
 * <p>Only the container knows which write commits the response, so the clock is stopped during each. If the response is then
 * committed, the clock never starts again. If the deadline came first, the write is dropped. So no interrupt lands in a write,
 * and a response is either the application's or ours.
 */
final class RequestTask implements Callable<@Nullable Void> {
    /** An error handler's output fits. Code that writes on and on is told, as after a lost connection. */
    private static final int MOST_DROPPED = 64 * 1024;

    private final HttpServletRequest request;
    private final HttpServletResponse response;
    private final FilterChain chain;

    /** Set before the application can see this object. */
    private @Nullable OngoingTask task;

    private @Nullable Exception thrown;
    private volatile boolean lifted;
    private long dropped;

    RequestTask(HttpServletRequest request, HttpServletResponse response, FilterChain chain) {
        this.request = request;
        this.response = response;
        this.chain = chain;
    }

    @Override
    public @Nullable Void call() throws IOException, ServletException {
        task = (OngoingTask) TaskContext.current();
        task.shareCommitted();
        try {
            chain.doFilter(TimedRequest.of(request, this), new TimedResponse(response, this));
            return null;
        } catch (IOException | ServletException | RuntimeException e) {
            thrown = e;
            throw e;
        }
    }

    /** Throws exactly what the application did, if it failed in time. */
    void rethrowOwnFailure() throws IOException, ServletException {
        if (thrown == null || isCutOff()) {
            return;
        }
        if (thrown instanceof IOException io) {
            throw io;
        }
        if (thrown instanceof ServletException servlet) {
            throw servlet;
        }
        throw (RuntimeException) thrown;
    }

    boolean isCutOff() {
        return !lifted && requireNonNull(task).isCancelled();
    }

    boolean isLifted() {
        return lifted;
    }

    /** Lifts the deadline, or returns false if it has passed. */
    boolean tryLift() {
        if (pause() != null) {
            lifted = true;
        }
        return lifted;
    }

    /** Stops the clock until the result is closed. Returns null if the request is cut off. */
    @Nullable
    Registration pause() {
        if (lifted) {
            return () -> {};
        }
        Registration pause = requireNonNull(task).pauseDeadline();
        return pause == null
                ? null
                : () -> {
                    if (response.isCommitted()) {
                        lifted = true;
                    } else if (!lifted) {
                        pause.close();
                    }
                };
    }

    /** Takes a step that may commit the response, and returns false instead if the request is cut off. */
    <E extends Exception> boolean send(Step<E> step) throws E {
        try (Registration pause = pause()) {
            if (pause != null) {
                step.take();
            }
            return pause != null;
        }
    }

    void write(int length, Step<IOException> write) throws IOException {
        if (!send(write)) {
            dropped += length;
            if (dropped > MOST_DROPPED) {
                throw new EOFException("The request has timed out, and its response is discarded");
            }
        }
    }

    interface Step<E extends Exception> {
        void take() throws E;
    }
}
