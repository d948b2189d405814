package io.shenyu.executor.internal.engine;

import io.shenyu.executor.TaskOptions;
import io.shenyu.executor.internal.Quoted;
import io.shenyu.executor.internal.WrappedCode;
import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/** What messages call a task: the name in its options, or else the class that its code came from. */
record TaskName(String text, boolean isClass) implements Serializable {
    static TaskName of(TaskOptions<?> options, Class<?> origin) {
        String given = options.name().orElse(null);
        return given != null ? new TaskName(given, false) : new TaskName(origin.getName(), true);
    }

    /** Returns the class of the user's own code, under our wrappers. A task that has ended has no code. */
    static Class<?> origin(@Nullable Object code) {
        Object own = code;
        while (own instanceof WrappedCode wrapper) {
            own = wrapper.wrapped();
        }
        return own == null ? Object.class : own.getClass();
    }

    String plain() {
        int lambda = isClass ? text.indexOf("$$Lambda") : -1;
        return Quoted.shortLine(lambda < 0 ? text : text.substring(0, lambda));
    }

    @Override
    public String toString() {
        return "'" + plain() + "'";
    }
}
