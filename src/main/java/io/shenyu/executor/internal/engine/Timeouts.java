package io.shenyu.executor.internal.engine;

import static java.time.temporal.ChronoUnit.MILLIS;

import io.shenyu.executor.TaskRejectedException;
import io.shenyu.executor.TaskRejectedException.Reason;
import io.shenyu.executor.TaskTimeoutException;
import io.shenyu.executor.internal.Durations;
import java.io.Serializable;
import java.time.Duration;
import java.util.function.Supplier;

/** Makes the exceptions of tasks that run out of time. Most are never printed, so the words come later. */
final class Timeouts {
    private Timeouts() {}

    static TaskTimeoutException of(Task<?> task, boolean started, boolean committed, long now) {
        long waitEnd = started ? task.takenAt() : now;
        var story = new Story(
                task.name(),
                Duration.ofNanos(task.timeout()),
                Duration.ofNanos(Math.max(0, waitEnd - task.submittedAt())),
                Math.max(0, now - waitEnd),
                started,
                committed,
                task.domain.name());
        return story.exception();
    }

    static TaskRejectedException outwaited(String domain, long maxQueueWait) {
        return new TaskRejectedException(domain, Reason.TOO_LATE, new Outwaited(maxQueueWait));
    }

    /** For a task that was submitted with no time at all. */
    static TaskTimeoutException atOnce(String domain, TaskName task, Duration timeout) {
        return new Story(task, timeout, Duration.ZERO, 0, false, false, domain).exception();
    }

    private record Outwaited(long nanos) implements Supplier<String>, Serializable {
        @Override
        public String get() {
            return "it got no slot within maxQueueWait, " + Durations.format(Duration.ofNanos(nanos));
        }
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
            // An inherited timeout is whatever was left, to the nanosecond.
            Duration shown = timeout.compareTo(Duration.ofMillis(10)) < 0
                    ? timeout
                    : timeout.plusNanos(500_000).truncatedTo(MILLIS);
            return "Task " + task + " in domain '" + domain + "' timed out after " + Durations.format(shown)
                    + (started ? " while running" : " before it started") + ": it queued for " + queueWait.toMillis()
                    + " ms"
                    + (started ? " and ran for " + Duration.ofNanos(ranNanos).toMillis() + " ms" : "")
                    + (committed ? ", and may have committed" : "");
        }
    }
}
