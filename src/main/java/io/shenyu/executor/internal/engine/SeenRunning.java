package io.shenyu.executor.internal.engine;

import io.shenyu.executor.Domain;
import io.shenyu.executor.RunningTask;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A task as {@link Domain#runningTasks()} saw it. */
record SeenRunning(
        Task<?> task, TaskName name, @Nullable Thread thread, long takenAt, Duration age, boolean isCancelled)
        implements RunningTask {
    static Optional<SeenRunning> of(Task<?> task) {
        TaskName name = task.name(); // first, since a task that ends lets go of its code
        Thread thread = task.holder();
        if (!task.wasTaken() || task.released || task.nested || (thread == null && !task.awaitsReply())) {
            return Optional.empty();
        }
        Duration age = Duration.ofNanos(task.domain.now() - task.takenAt());
        return Optional.of(new SeenRunning(task, name, thread, task.takenAt(), age, task.isAbortedOnThread()));
    }

    @Override
    public String threadName() {
        return thread == null ? "(no thread)" : thread.getName();
    }

    @Override
    public List<StackTraceElement> stackTrace() {
        if (thread == null) {
            return List.of();
        }
        StackTraceElement[] frames = thread.getStackTrace();
        // Checked afterwards, or the frames could be those of the thread's next job.
        return thread.equals(task.holder()) ? List.of(frames) : List.of();
    }

    @Override
    public String toString() {
        return threadName() + " for " + age.toMillis() + " ms" + (isCancelled ? ", cancelled" : "");
    }
}
