package io.shenyu.executor.spring.http;

import io.shenyu.executor.TaskContext;
import io.shenyu.executor.internal.Log;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.URI;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiFunction;
import org.springframework.http.HttpMethod;
import org.springframework.http.client.ClientHttpRequest;
import org.springframework.http.client.ClientHttpRequestFactory;

/**
 * Ties a request that is made inside a task to that task's cancellation. It leaves any other request alone.
 *
 * <p>Spring has no way to abort a request, and an interceptor would make every upload buffer. So this swaps the factory's new
 * request for a copy whose client is decorated.
 */
record RequestGuard(ClientHttpRequestFactory factory) implements ClientHttpRequestFactory {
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

    private static final Map<Class<?>, Optional<RequestCopier>> COPIERS = new ConcurrentHashMap<>();

    @Override
    public ClientHttpRequest createRequest(URI uri, HttpMethod method) throws IOException {
        ClientHttpRequest request = factory.createRequest(uri, method);
        return TaskContext.find().map(task -> guard(request, task)).orElse(request);
    }

    static ClientHttpRequestFactory guarding(ClientHttpRequestFactory factory, TaskContext task) {
        return (uri, method) -> guard(factory.createRequest(uri, method), task);
    }

    private static ClientHttpRequest guard(ClientHttpRequest request, TaskContext task) {
        Decoration decoration = BY_REQUEST_CLASS.get(request.getClass().getName());
        if (decoration == null) {
            return request;
        }
        return COPIERS.computeIfAbsent(request.getClass(), type -> copierOf(type, decoration.field()))
                .map(copier ->
                        copier.copy(request, client -> decoration.decorator().apply(client, task)))
                .orElse(request);
    }

    private static Optional<RequestCopier> copierOf(Class<?> type, String field) {
        try {
            return Optional.of(RequestCopier.of(type, field));
        } catch (ReflectiveOperationException | RuntimeException unknownVersion) {
            Log.warn("A cancelled task cannot stop its HTTP calls through " + type.getName(), unknownVersion);
            return Optional.empty();
        }
    }

    /** The field through which a request reaches the network, and what takes the place of its value. */
    record Decoration(String field, BiFunction<Object, TaskContext, Object> decorator) {}
}
