package io.shenyu.executor;

import static java.util.Objects.requireNonNull;

import io.shenyu.executor.AttachedFuture.Failure;
import io.shenyu.executor.Task.Phase;
import io.shenyu.executor.internal.Log;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BiConsumer;
import java.util.stream.Stream;

/** An executor's listeners, each guarded so that it cannot throw and hears nothing once it is removed. */
final class Listeners {
    private final AtomicReference<List<TaskListener>> current = new AtomicReference<>(List.of());

    Registration add(TaskListener listener) {
        var guarded = new Guarded(requireNonNull(listener, "listener must not be null"));
        current.updateAndGet(
                all -> Stream.concat(all.stream(), Stream.of(guarded)).toList());
        return guarded;
    }

    /** Records a task's event as it is decided, if anyone listens. Call with the domain's lock held. */
    void prepareEvents(Task<?> task, long now) {
        List<TaskListener> listeners = requireNonNull(current.get());
        if (listeners.isEmpty()) {
            return;
        }
        var event = new DecidedTask(
                task.domain.name(),
                requireNonNull(task.outcome),
                task.started,
                task.deadline - task.timeoutNanos(),
                task.started ? task.takenAt : now,
                now,
                task.verdict instanceof Failure failure ? failure.cause() : null);
        task.observers().prepareReport(listeners, event, task.phase == Phase.RUNNING && task.isCutShort());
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
