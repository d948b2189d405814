package io.shenyu.executor.spring.configuration;

import io.shenyu.executor.ContextPropagator;
import java.lang.reflect.Method;
import java.util.Objects;
import org.springframework.util.ClassUtils;
import org.springframework.util.ReflectionUtils;

/**
 * Carries the OpenTelemetry agent's context, as the agent itself does for the JDK's pools. It uses the agent's own copy
 * of the API, on the boot class path, because most applications under the agent have none.
 */
final class AgentTrace implements ContextPropagator {
    static final String CONTEXT = "io.opentelemetry.javaagent.shaded.io.opentelemetry.context.Context";

    private final Class<?> type = ClassUtils.resolveClassName(CONTEXT, AgentTrace.class.getClassLoader());
    private final Method current = ClassUtils.getMethod(type, "current");
    private final Method wrap = ClassUtils.getMethod(type, "wrap", Runnable.class);

    @Override
    public Runnable wrap(Runnable task) {
        Object context = ReflectionUtils.invokeMethod(current, null);
        return (Runnable) Objects.requireNonNull(ReflectionUtils.invokeMethod(wrap, context, task));
    }
}
