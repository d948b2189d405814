package io.shenyu.executor.internal.engine;

import io.shenyu.executor.TaskOptions;
import io.shenyu.executor.internal.Quoted;
import io.shenyu.executor.internal.WrappedCode;
import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/** What messages call a task: the name in its options, or else the class that its code came from. */
record TaskName(String text, boolean isClass) implements Serializable {
    static TaskName of(TaskOptions<?> options, @Nullable Object code) {
        String given = options.name().orElse(null);
        if (given != null) {
            return new TaskName(given, false);
        }
        Object own = code;
        while (own instanceof WrappedCode wrapper) {
            own = wrapper.wrapped();
        }
        return new TaskName(own == null ? "" : own.getClass().getName(), true);
    }

    @Override
    public String toString() {
        int lambda = isClass ? text.indexOf("$$Lambda") : -1;
        return Quoted.text(lambda < 0 ? text : text.substring(0, lambda));
    }
}
