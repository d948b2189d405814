package io.shenyu.executor.spring.http;

import static java.util.Objects.requireNonNull;
import static org.springframework.aop.support.AopUtils.invokeJoinpointUsingReflection;

import io.shenyu.executor.Registration;
import io.shenyu.executor.TaskContext;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import org.apache.hc.client5.http.classic.HttpClient;
import org.apache.hc.core5.concurrent.CancellableDependency;
import org.apache.hc.core5.http.ClassicHttpResponse;

/** Cancels a request of HttpClient 5. That ends its wait for the pool, or closes the connection if it still has one. */
final class GuardedApacheClient {
    private GuardedApacheClient() {}

    static Object of(Object client, TaskContext task) {
        return proxy(HttpClient.class, (self, method, arguments) -> {
            if (!method.getName().equals("executeOpen") || !(arguments[1] instanceof CancellableDependency request)) {
                return invokeJoinpointUsingReflection(client, method, arguments);
            }
            Registration hook = task.onCancel(request::cancel);
            try {
                return closing(hook, requireNonNull(invokeJoinpointUsingReflection(client, method, arguments)));
            } catch (Throwable failure) {
                hook.close();
                // Depending on the step that it was in, a cancelled request fails with an unchecked exception.
                throw failure instanceof RuntimeException && request.isCancelled()
                        ? new ExchangeCancelledException(failure)
                        : failure;
            }
        });
    }

    private static Object closing(Registration hook, Object response) {
        return proxy(ClassicHttpResponse.class, (self, method, arguments) -> {
            try (Registration ending = method.getName().equals("close") ? hook : null) {
                return invokeJoinpointUsingReflection(response, method, arguments);
            }
        });
    }

    private static Object proxy(Class<?> type, InvocationHandler handler) {
        return Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, handler);
    }
}
