package docs;

import io.lettuce.core.RedisClient;
import io.lettuce.core.api.StatefulRedisConnection;
import io.shenyu.executor.Registration;
import io.shenyu.executor.TaskContext;
import java.io.IOException;
import java.io.InputStream;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse.BodyHandlers;
import org.apache.hc.client5.http.classic.methods.HttpGet;
import org.apache.hc.client5.http.impl.classic.BasicHttpClientResponseHandler;
import org.apache.hc.client5.http.impl.classic.CloseableHttpClient;

/** Hooks of docs/clients.md. */
public final class ClientExamples {
    private ClientExamples() {}

    public static String apache(CloseableHttpClient client, String url) throws IOException {
        HttpGet request = new HttpGet(url);
        try (Registration hook = TaskContext.current().onCancel(request::cancel)) {
            return client.execute(request, new BasicHttpClientResponseHandler());
        }
    }

    public static byte[] streamed(HttpClient client, HttpRequest request) throws IOException, InterruptedException {
        try (InputStream body =
                        client.send(request, BodyHandlers.ofInputStream()).body();
                Registration hook = TaskContext.current().onCancel(body)) {
            return body.readAllBytes();
        }
    }

    public static String lettuce(RedisClient client, String queue) {
        try (StatefulRedisConnection<String, String> connection = client.connect();
                Registration hook = TaskContext.current().onCancel(connection::closeAsync)) {
            return connection.sync().blpop(0, queue).getValue();
        }
    }

    public static int process(Process process) throws InterruptedException {
        try (Registration hook = TaskContext.current().onCancel(process::destroyForcibly)) {
            return process.waitFor();
        }
    }
}
