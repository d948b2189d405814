package io.shenyu.executor.spring.aop;

import io.shenyu.executor.TaskTimeoutException;
import java.lang.reflect.Method;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.aopalliance.aop.Advice;
import org.aopalliance.intercept.MethodInterceptor;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.Advisor;
import org.springframework.aop.PointcutAdvisor;
import org.springframework.aop.support.DefaultPointcutAdvisor;
import org.springframework.aop.support.StaticMethodMatcherPointcutAdvisor;
import org.springframework.beans.factory.config.ConfigurableBeanFactory;

/** Intercepts the covered methods of one class. Its construction refuses any that cannot be covered. */
final class TaskAdvisor extends StaticMethodMatcherPointcutAdvisor implements MethodInterceptor {
    private final Class<?> type;
    private final ConfigurableBeanFactory beans;
    private final Map<Method, Optional<MethodTask>> tasks = new ConcurrentHashMap<>();

    TaskAdvisor(Class<?> type, ConfigurableBeanFactory beans) {
        this.type = type;
        this.beans = beans;
        AnnotatedMethod.candidatesIn(type).forEach(this::taskOf);
    }

    void checkSettings() {
        tasks.values().forEach(task -> task.ifPresent(MethodTask::binding));
    }

    @Override
    public Advice getAdvice() {
        return this;
    }

    @Override
    public boolean matches(Method method, Class<?> targetClass) {
        return taskOf(method).isPresent();
    }

    @Override
    public @Nullable Object invoke(MethodInvocation call) throws Exception {
        MethodTask task = taskOf(call.getMethod()).orElseThrow();
        try {
            return task.run(call);
        } catch (TaskTimeoutException timeout) {
            throw task.asDeclared(timeout, call);
        }
    }

    /** Returns the half of this advisor that runs the task. Advice around it, such as a breaker, sees the timeout itself. */
    Advisor innerHalf() {
        return new DefaultPointcutAdvisor(this, (MethodInterceptor)
                call -> taskOf(call.getMethod()).orElseThrow().run(call));
    }

    /** Returns the other half, which wraps an undeclared timeout for the caller. */
    Advisor outerHalf() {
        return new DefaultPointcutAdvisor(this, (MethodInterceptor) call -> {
            try {
                return call.proceed();
            } catch (TaskTimeoutException timeout) {
                throw taskOf(call.getMethod()).orElseThrow().asDeclared(timeout, call);
            }
        });
    }

    /** Returns the part that keeps the method's own transaction from committing after an abort. */
    Advisor insideTransaction() {
        return new DefaultPointcutAdvisor(this, (MethodInterceptor) call -> {
            try {
                return call.proceed();
            } finally {
                taskOf(call.getMethod()).orElseThrow().beforeItsTransactionEnds();
            }
        });
    }

    static boolean isOneOrItsPart(Advisor advisor) {
        return advisor instanceof PointcutAdvisor some && some.getPointcut() instanceof TaskAdvisor;
    }

    /** Spring reuses a proxy's class if the advisors' texts are equal. */
    @Override
    public String toString() {
        return "@BlockingTask on " + type.getName();
    }

    private Optional<MethodTask> taskOf(Method method) {
        Optional<MethodTask> known = tasks.get(method);
        return known != null
                ? known
                : tasks.computeIfAbsent(
                        method,
                        called -> AnnotatedMethod.find(type, called).map(found -> new MethodTask(found, beans)));
    }
}
