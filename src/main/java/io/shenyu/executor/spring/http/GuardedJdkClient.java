package io.shenyu.executor.spring.http;

import io.shenyu.executor.Registration;
import io.shenyu.executor.TaskContext;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.Authenticator;
import java.net.CookieHandler;
import java.net.ProxySelector;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandler;
import java.net.http.HttpResponse.BodySubscribers;
import java.net.http.HttpResponse.PushPromiseHandler;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicBoolean;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLParameters;
import org.jspecify.annotations.Nullable;

/**
 * Cancels an exchange of the JDK's client: its future until the headers have come, and then its body. An interrupt is not
 * enough, since Java 17 ignores one in a body, and Spring 6.1 abandons the future without cancelling it.
 *
 * <p>After the headers the future is left alone. The connection can be back in the pool before the future completes, and
 * a cancel would close it under its next user.
 */
@SuppressWarnings("FutureReturnValueIgnored") // the derived stages only pass a signal on
final class GuardedJdkClient extends HttpClient {
    private final HttpClient client;
    private final TaskContext task;

    private GuardedJdkClient(HttpClient client, TaskContext task) {
        this.client = client;
        this.task = task;
    }

    static Object of(Object client, TaskContext task) {
        return new GuardedJdkClient((HttpClient) client, task);
    }

    @Override
    public <T> HttpResponse<T> send(HttpRequest request, BodyHandler<T> handler)
            throws IOException, InterruptedException {
        CompletableFuture<HttpResponse<T>> response = sendAsync(request, handler);
        try {
            return response.get();
        } catch (InterruptedException e) {
            response.cancel(true);
            throw e;
        } catch (CancellationException e) {
            throw new ExchangeCancelledException(e);
        } catch (ExecutionException e) {
            if (e.getCause() instanceof IllegalArgumentException refused) {
                throw refused;
            }
            throw e.getCause() instanceof IOException failure ? failure : new IOException(e.getCause());
        }
    }

    @Override
    public <T> CompletableFuture<HttpResponse<T>> sendAsync(HttpRequest request, BodyHandler<T> handler) {
        var cancelled = new CompletableFuture<Boolean>();
        Registration hook = task.onCancel(() -> cancelled.complete(true));
        if (cancelled.isDone()) {
            return CompletableFuture.failedFuture(new ExchangeCancelledException(null));
        }
        var beforeHeaders = new AtomicBoolean(true);
        BodyHandler<T> stoppable = head -> {
            if (!beforeHeaders.getAndSet(false)) {
                throw new CancellationException(); // unread, the connection stays out of the pool until it is closed
            }
            return BodySubscribers.mapping(
                    new StoppableBody<>(handler.apply(head), cancelled), body -> closing(hook, body));
        };
        try {
            CompletableFuture<HttpResponse<T>> exchange = client.sendAsync(request, stoppable);
            cancelled.thenRun(() -> {
                if (beforeHeaders.getAndSet(false)) {
                    exchange.cancel(true);
                }
            });
            // Callers cancel this one when they are interrupted, and must not reach the exchange's own.
            var response = new CompletableFuture<HttpResponse<T>>();
            response.exceptionally(failure -> {
                if (response.isCancelled()) {
                    cancelled.complete(true);
                }
                return null;
            });
            exchange.whenComplete((answer, failure) -> {
                if (answer == null || !(answer.body() instanceof InputStream)) {
                    hook.close();
                }
                if (failure == null) {
                    response.complete(answer);
                } else {
                    response.completeExceptionally(failure);
                }
            });
            return response;
        } catch (RuntimeException refused) {
            hook.close();
            throw refused;
        }
    }

    @SuppressWarnings("unchecked") // Spring asks for an InputStream, and for no subclass of it
    private static <T> T closing(Registration hook, T body) {
        if (!(body instanceof InputStream stream)) {
            return body;
        }
        return (T) new FilterInputStream(stream) {
            @Override
            public void close() throws IOException {
                try (hook) {
                    super.close();
                }
            }
        };
    }

    @Override
    public <T> CompletableFuture<HttpResponse<T>> sendAsync(
            HttpRequest request, BodyHandler<T> handler, @Nullable PushPromiseHandler<T> pushes) {
        return pushes == null ? sendAsync(request, handler) : client.sendAsync(request, handler, pushes);
    }

    @Override
    public Optional<CookieHandler> cookieHandler() {
        return client.cookieHandler();
    }

    @Override
    public Optional<Duration> connectTimeout() {
        return client.connectTimeout();
    }

    @Override
    public Redirect followRedirects() {
        return client.followRedirects();
    }

    @Override
    public Optional<ProxySelector> proxy() {
        return client.proxy();
    }

    @Override
    public SSLContext sslContext() {
        return client.sslContext();
    }

    @Override
    public SSLParameters sslParameters() {
        return client.sslParameters();
    }

    @Override
    public Optional<Authenticator> authenticator() {
        return client.authenticator();
    }

    @Override
    public Version version() {
        return client.version();
    }

    @Override
    public Optional<Executor> executor() {
        return client.executor();
    }
}
