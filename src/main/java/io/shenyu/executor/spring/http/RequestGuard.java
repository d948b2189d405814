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
import java.util.function.UnaryOperator;
import org.springframework.http.HttpMethod;
import org.springframework.http.client.ClientHttpRequest;
import org.springframework.http.client.ClientHttpRequestFactory;

/**
 * Ties a request that is made inside a task to that task's cancellation. It leaves any other request alone.
 *
 * <p>Spring has no way to abort a request, and an interceptor would make every upload buffer. So this swaps the factory's new
 * request for a copy whose client is decorated.
 */
record RequestGuard(ClientHttpRequestFactory factory, DeadlineHeader header) implements ClientHttpRequestFactory {
    private static final String SPRING = "org.springframework.http.client.";

    static final String INTERCEPTING = SPRING + "InterceptingClientHttpRequest";
    static final String BUFFERING = SPRING + "BufferingClientHttpRequestWrapper";

    /** By name, since these classes are not public. With lambdas, which do not load a client that is absent. */
    static final Map<String, Decoration> BY_REQUEST_CLASS = Map.of(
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

    ClientHttpRequestFactory guarding(ClientHttpRequestFactory inner, TaskContext task) {
        return (uri, method) -> guard(inner.createRequest(uri, method), task);
    }

    /** The header goes on the innermost request. Its host is the one that a load balancer has chosen, and a retry makes a new one. */
    private ClientHttpRequest guard(ClientHttpRequest request, TaskContext task) {
        String type = request.getClass().getName();
        if (type.equals(INTERCEPTING)) {
            return copy(request, "requestFactory", inner -> guarding((ClientHttpRequestFactory) inner, task));
        }
        if (type.equals(BUFFERING)) {
            return copy(request, "request", inner -> guard((ClientHttpRequest) inner, task));
        }
        if (header.isSentTo(request.getURI())) {
            header.set(request.getHeaders(), task.remaining().toMillis());
        }
        Decoration decoration = BY_REQUEST_CLASS.get(type);
        return decoration == null
                ? request
                : copy(
                        request,
                        decoration.field(),
                        client -> decoration.decorator().apply(client, task));
    }

    private static ClientHttpRequest copy(ClientHttpRequest request, String field, UnaryOperator<Object> replacement) {
        return COPIERS.computeIfAbsent(request.getClass(), type -> copierOf(type, field))
                .map(copier -> copier.copy(request, replacement))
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
