package io.shenyu.executor.contract;

import io.shenyu.executor.BlockingTaskExecutor;
import io.shenyu.executor.Domain;
import io.shenyu.executor.TaskContext;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.atomic.LongAdder;

/**
 * Counts the tasks that a test hands to each domain, so that the statistics can be held to a figure that is not their own.
 * The count is a range, since a submission may be under way, and a call may run as a part of its caller's task.
 */
final class Submissions implements InvocationHandler {
    private final Domain domain;
    private final LongAdder certain = new LongAdder();
    private final LongAdder possible = new LongAdder();
    private volatile boolean hasView;

    private Submissions(Domain domain) {
        this.domain = domain;
    }

    /** Returns the executor with domains that count. */
    static BlockingTaskExecutor countedIn(BlockingTaskExecutor executor) {
        Map<String, Domain> counting = new HashMap<>();
        executor.domains().forEach(domain -> counting.put(domain.name(), proxy(Domain.class, new Submissions(domain))));
        return proxy(BlockingTaskExecutor.class, (self, method, arguments) -> {
            Submissions target = method.getName().equals("submit")
                    ? to(counting.get(executor.domain((String) arguments[0]).name()))
                    : null;
            Object result = target == null
                    ? forward(executor, method, arguments)
                    : target.invokeOn(executor, method, arguments);
            return switch (method.getName()) {
                case "domain" -> counting.get(((Domain) result).name());
                case "domains" ->
                    executor.domains().stream()
                            .map(domain -> counting.get(domain.name()))
                            .toList();
                default -> result;
            };
        });
    }

    static Submissions to(Domain domain) {
        return (Submissions) Proxy.getInvocationHandler(domain);
    }

    long atLeast() {
        return certain.sum();
    }

    /** The tasks of a view are not counted here. {@link RandomCallsIT} counts them. */
    long atMost() {
        return hasView ? Long.MAX_VALUE : possible.sum();
    }

    @Override
    @SuppressWarnings("ReferenceEquality") // this is the proxy's equals
    public Object invoke(Object self, Method method, Object[] arguments) throws Throwable {
        return method.getName().equals("equals") ? self == arguments[0] : invokeOn(domain, method, arguments);
    }

    private Object invokeOn(Object target, Method method, Object[] arguments) throws Throwable {
        boolean submits = method.getName().startsWith("submit");
        boolean calls = method.getName().startsWith("call");
        if (submits || calls) {
            possible.increment();
        } else if (method.getName().equals("newExecutorService")) {
            hasView = true;
        }
        Object result = forward(target, method, arguments);
        if (submits || (calls && TaskContext.find().isEmpty())) {
            certain.increment();
        }
        return result;
    }

    private static Object forward(Object target, Method method, Object[] arguments) throws Throwable {
        try {
            return method.invoke(target, arguments);
        } catch (InvocationTargetException e) {
            throw e.getCause();
        }
    }

    private static <T> T proxy(Class<T> type, InvocationHandler handler) {
        return type.cast(Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, handler));
    }
}
