package io.shenyu.executor.spring.http;

import io.shenyu.executor.TaskContext;
import io.shenyu.executor.internal.Log;
import java.lang.reflect.Field;
import java.lang.reflect.InaccessibleObjectException;
import java.net.HttpURLConnection;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiFunction;
import org.springframework.http.client.ClientHttpRequest;
import org.springframework.http.client.ClientHttpRequestFactory;
import org.springframework.http.client.ClientHttpRequestInitializer;

/**
 * Ties a request that is made inside a task to that task's cancellation. It leaves any other request alone.
 *
 * <p>Spring has no way to abort a request, and its two ways to step in would both be noticed: an interceptor makes every
 * upload buffer, and a wrapped factory is lost when the application sets its own, or fails the cast when it reads it back.
 * So this decorates the client inside the one request, which no other thread has seen yet.
 */
final class RequestGuard implements ClientHttpRequestInitializer {
    private static final String SPRING = "org.springframework.http.client.";

    /** By name, since these classes are not public. With lambdas, which do not load a client that is absent. */
    static final Map<String, Decoration> BY_REQUEST_CLASS = Map.of(
            SPRING + "InterceptingClientHttpRequest",
                    new Decoration(
                            "requestFactory", (factory, task) -> guarding((ClientHttpRequestFactory) factory, task)),
            SPRING + "BufferingClientHttpRequestWrapper",
                    new Decoration("request", (request, task) -> guard((ClientHttpRequest) request, task)),
            SPRING + "HttpComponentsClientHttpRequest",
                    new Decoration("httpClient", (client, task) -> GuardedApacheClient.of(client, task)),
            SPRING + "JdkClientHttpRequest",
                    new Decoration("httpClient", (client, task) -> GuardedJdkClient.of(client, task)),
            SPRING + "ReactorClientHttpRequest",
                    new Decoration("httpClient", (client, task) -> GuardedReactorClient.of(client, task)),
            SPRING + "ReactorNettyClientRequest",
                    new Decoration("httpClient", (client, task) -> GuardedReactorClient.of(client, task)),
            SPRING + "SimpleClientHttpRequest",
                    new Decoration(
                            "connection", (real, task) -> new GuardedUrlConnection((HttpURLConnection) real, task)));

    private static final Set<Class<?>> REPORTED = ConcurrentHashMap.newKeySet();

    @Override
    public void initialize(ClientHttpRequest request) {
        TaskContext.find().ifPresent(task -> guard(request, task));
    }

    static ClientHttpRequest guard(ClientHttpRequest request, TaskContext task) {
        Class<?> type = request.getClass();
        Decoration decoration = BY_REQUEST_CLASS.get(type.getName());
        if (decoration != null) {
            try {
                Field field = type.getDeclaredField(decoration.field());
                field.setAccessible(true);
                field.set(request, decoration.decorator().apply(field.get(request), task));
            } catch (ReflectiveOperationException | InaccessibleObjectException unknownVersion) {
                if (REPORTED.add(type)) {
                    Log.warn("A cancelled task cannot stop its HTTP calls through " + type.getName(), unknownVersion);
                }
            }
        }
        return request;
    }

    private static ClientHttpRequestFactory guarding(ClientHttpRequestFactory factory, TaskContext task) {
        return (uri, method) -> guard(factory.createRequest(uri, method), task);
    }

    /** The field through which a request reaches the network, and what takes the place of its value. */
    record Decoration(String field, BiFunction<Object, TaskContext, Object> decorator) {}
}
