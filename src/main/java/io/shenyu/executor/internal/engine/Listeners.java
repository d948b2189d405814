package io.shenyu.executor.internal.engine;

import static java.util.Objects.requireNonNull;

import io.shenyu.executor.Registration;
import io.shenyu.executor.ShutdownReport;
import io.shenyu.executor.TaskEvent;
import io.shenyu.executor.TaskEvent.Outcome;
import io.shenyu.executor.TaskListener;
import io.shenyu.executor.internal.Log;
import io.shenyu.executor.internal.engine.State.Phase;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An executor's listeners, each guarded so that it cannot throw and hears nothing once it is removed. */
final class Listeners {
    private final AtomicReference<List<TaskListener>> current = new AtomicReference<>(List.of());

    Registration add(TaskListener listener) {
        var guarded = new Guarded(requireNonNull(listener, "listener must not be null"));
        current.updateAndGet(
                all -> Stream.concat(all.stream(), Stream.of(guarded)).toList());
        return guarded;
    }

    /** Fixes, as a task is decided, who will hear of it and what. Returns null if nobody listens. */
    @Nullable
    TaskReport prepareReport(
            Task<?> task, State state, Outcome outcome, @Nullable Throwable cause, boolean aborted, long now) {
        List<TaskListener> listeners = requireNonNull(current.get());
        if (listeners.isEmpty()) {
            return null;
        }
        boolean started = state.phase() == Phase.RUNNING;
        var event = new DecidedTask(
                task.domain.name(),
                outcome,
                started,
                task.nested,
                task.submittedAt(),
                started ? task.takenAt() : now,
                now,
                cause,
                null);
        return new TaskReport(listeners, event, aborted && state.isTaken());
    }

    /** Tells of a task that was never admitted, on its submitter. */
    void reportRefusal(String domain, Outcome outcome, Throwable cause) {
        List<TaskListener> listeners = requireNonNull(current.get());
        if (!listeners.isEmpty()) {
            var event = new DecidedTask(domain, outcome, false, false, 0, 0, 0, cause, null);
            Interruption.shield(new TaskReport(listeners, event, false)::reportCompletion);
        }
    }

    void reportShutdown(ShutdownReport report) {
        requireNonNull(current.get()).forEach(listener -> listener.onShutdown(report));
    }

    private final class Guarded implements TaskListener, Registration {
        private final TaskListener listener;
        private volatile boolean removed;

        Guarded(TaskListener listener) {
            this.listener = listener;
        }

        @Override
        public void onCompletion(TaskEvent event) {
            call(TaskListener::onCompletion, event);
        }

        @Override
        public void onTermination(TaskEvent event) {
            call(TaskListener::onTermination, event);
        }

        @Override
        public void onShutdown(ShutdownReport report) {
            call(TaskListener::onShutdown, report);
        }

        private <E> void call(BiConsumer<TaskListener, E> method, E event) {
            try {
                if (!removed) {
                    method.accept(listener, event);
                }
            } catch (Throwable e) {
                Log.warn("Listener " + listener.getClass().getName() + " failed", e);
            }
        }

        @Override
        public void close() {
            removed = true;
            current.updateAndGet(
                    all -> all.stream().filter(other -> !equals(other)).toList());
        }
    }
}
