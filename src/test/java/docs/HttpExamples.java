package docs;

import io.grpc.Context;
import io.shenyu.executor.Domain;
import io.shenyu.executor.Registration;
import io.shenyu.executor.TaskContext;
import io.shenyu.executor.TaskHandle;
import java.io.IOException;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.util.concurrent.CompletableFuture;
import okhttp3.Call;
import okhttp3.OkHttpClient;
import okhttp3.Request;
import okhttp3.Response;
import org.springframework.web.client.RestClient;

/** Code of docs/http.md and docs/clients.md. */
public final class HttpExamples {
    private HttpExamples() {}

    public static TaskHandle<String> restClient(RestClient.Builder builder, Domain prices, String url) {
        RestClient client = builder.baseUrl(url).build();
        TaskHandle<String> price =
                prices.submit(() -> client.get().uri("/prices/7").retrieve().body(String.class));
        return price;
    }

    public static String jdk(HttpClient client, HttpRequest request) throws Exception {
        CompletableFuture<HttpResponse<String>> response = client.sendAsync(request, BodyHandlers.ofString());
        try (Registration hook = TaskContext.current().onCancel(() -> response.cancel(true))) {
            return response.get().body();
        }
    }

    public static String okHttp(OkHttpClient client, Request request) throws IOException {
        Call call = client.newCall(request);
        try (Registration hook = TaskContext.current().onCancel(call::cancel);
                Response response = call.execute()) {
            return response.body().string();
        }
    }

    public static String grpc(PricesStub stub, String request) throws Exception {
        try (Context.CancellableContext scope = Context.current().withCancellation();
                Registration hook = TaskContext.current().onCancel(scope)) {
            return scope.call(() -> stub.getPrice(request));
        }
    }

    /** Stands for a generated blocking stub. */
    public interface PricesStub {
        String getPrice(String request);
    }
}
