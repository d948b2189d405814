package io.shenyu.executor.contract;

import static io.shenyu.executor.contract.Outcomes.eventually;
import static io.shenyu.executor.contract.Outcomes.timeoutOf;
import static org.assertj.core.api.Assertions.assertThat;

import io.shenyu.executor.TaskCancelledException;
import io.shenyu.executor.TaskContext;
import io.shenyu.executor.TaskHandle;
import io.shenyu.executor.TaskOptions;
import io.shenyu.executor.TaskTimeoutException;
import java.time.Duration;

/** One of the two ways to cut a task off, which the contract treats alike: a cancel, or its deadline. */
record Cutoff(Duration timeout, boolean byCancel) {

    TaskOptions<Object> options() {
        return TaskOptions.defaults().withTimeout(timeout);
    }

    /** Cuts off a task that was submitted with {@link #options()}, and returns once its handle has completed. */
    void strike(TaskHandle<?> task) {
        if (byCancel) {
            task.cancel();
            assertThat(task.completion()).isCancelled();
        } else {
            ShortDeadline.stillAhead(task);
            timeoutOf(task);
        }
    }

    /** For a task that has no handle. Returns once the task knows. */
    void strike(TaskContext task) {
        if (byCancel) {
            task.cancel();
        }
        eventually(() -> assertThat(task.isCancelled()).isTrue());
    }

    Class<? extends Exception> exception() {
        return byCancel ? TaskCancelledException.class : TaskTimeoutException.class;
    }
}
