package io.shenyu.executor.internal.engine;

import io.shenyu.executor.TaskTimeoutException;
import io.shenyu.executor.internal.Durations;
import io.shenyu.executor.internal.admission.Ticket;
import io.shenyu.executor.internal.admission.Ticket.Phase;
import java.io.Serializable;
import java.time.Duration;
import java.util.function.Supplier;

/** Makes the exceptions of tasks that time out. Most are never printed, so the words come later. */
final class Timeouts {
    private Timeouts() {}

    static boolean hasStarted(Phase phase) {
        return phase != Phase.QUEUED && phase != Phase.TAKEN;
    }

    static TaskTimeoutException of(String domain, TaskName task, Ticket<?> ticket, Phase phase, long now) {
        boolean started = hasStarted(phase);
        long waitEnd = started ? ticket.takenAt() : now;
        var story = new Story(
                task,
                Duration.ofNanos(ticket.timeout()),
                Duration.ofNanos(Math.max(0, waitEnd - ticket.submittedAt())),
                Math.max(0, now - waitEnd),
                started,
                phase == Phase.COMMITTED,
                domain);
        return story.exception();
    }

    /** For a task that was submitted with no time at all. */
    static TaskTimeoutException atOnce(String domain, TaskName task, Duration timeout) {
        return new Story(task, timeout, Duration.ZERO, 0, false, false, domain).exception();
    }

    private record Story(
            TaskName task,
            Duration timeout,
            Duration queueWait,
            long ranNanos,
            boolean started,
            boolean committed,
            String domain)
            implements Supplier<String>, Serializable {
        TaskTimeoutException exception() {
            return new TaskTimeoutException(domain, timeout, started, queueWait, committed, this);
        }

        @Override
        public String get() {
            return "Task " + task + " in domain '" + domain + "' timed out after " + Durations.format(timeout)
                    + (started ? " while running" : " before it started") + ": it queued for " + queueWait.toMillis()
                    + " ms"
                    + (started ? " and ran for " + Duration.ofNanos(ranNanos).toMillis() + " ms" : "")
                    + (committed ? ", and may have committed" : "");
        }
    }
}
