package io.shenyu.executor.agent;

import static io.shenyu.executor.agent.Rig.readLine;
import static io.shenyu.executor.agent.Rig.write;
import static java.lang.Integer.parseInt;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import docs.ClientExamples;
import feign.Feign;
import feign.Param;
import feign.RequestLine;
import java.io.IOException;
import java.io.InputStream;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse.BodyHandlers;
import java.util.function.IntFunction;
import okhttp3.OkHttpClient;
import okhttp3.Request;
import okhttp3.Response;
import org.apache.hc.client5.http.classic.methods.HttpGet;
import org.apache.hc.client5.http.impl.classic.BasicHttpClientResponseHandler;
import org.apache.hc.client5.http.impl.classic.CloseableHttpClient;
import org.apache.hc.client5.http.impl.classic.HttpClientBuilder;
import org.apache.hc.client5.http.impl.io.PoolingHttpClientConnectionManager;
import org.apache.hc.client5.http.impl.io.PoolingHttpClientConnectionManagerBuilder;
import org.apache.http.client.methods.HttpUriRequest;
import org.apache.http.client.methods.RequestBuilder;
import org.apache.http.impl.client.BasicResponseHandler;
import software.amazon.awssdk.auth.credentials.AnonymousCredentialsProvider;
import software.amazon.awssdk.http.apache.ApacheHttpClient;
import software.amazon.awssdk.http.apache.ProxyConfiguration;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.s3.S3Client;

/** Clients of HTTP/1.1. The number is the last part of the path, and under {@code /body/} the stall comes after the head. */
final class HttpClients {
    private HttpClients() {}

    static Client urlConnection(Rig rig) throws IOException {
        String url = serve(rig);
        return number -> read(URI.create(url + number).toURL().openStream());
    }

    /** Both of Apache's clients retry, so they get a second, idle connection to do that on. */
    static Client apache4(Rig rig) throws IOException {
        String url = serve(rig);
        var pool = new org.apache.http.impl.conn.PoolingHttpClientConnectionManager();
        var client = rig.closing(org.apache.http.impl.client.HttpClients.custom()
                .setConnectionManager(pool)
                .build());
        IntFunction<HttpUriRequest> get =
                number -> RequestBuilder.get(url + number).build();
        client.execute(get.apply(0), first -> client.execute(get.apply(0), new BasicResponseHandler()));
        return number -> {
            assertThat(pool.getTotalStats().getLeased()).isZero();
            return parseInt(client.execute(get.apply(number), new BasicResponseHandler()));
        };
    }

    static Client apache5(Rig rig) throws IOException {
        String url = serve(rig);
        var pool = new PoolingHttpClientConnectionManager();
        CloseableHttpClient client = rig.closing(
                HttpClientBuilder.create().setConnectionManager(pool).build());
        var text = new BasicHttpClientResponseHandler();
        client.execute(new HttpGet(url + 0), first -> client.execute(new HttpGet(url + 0), text));
        return number -> {
            assertThat(pool.getTotalStats().getLeased()).isZero();
            return parseInt(client.execute(new HttpGet(url + number), text));
        };
    }

    static Client apache5WithHook(Rig rig) throws IOException {
        String url = serve(rig);
        CloseableHttpClient client = rig.closing(HttpClientBuilder.create()
                .setConnectionManager(PoolingHttpClientConnectionManagerBuilder.create()
                        .setMaxConnTotal(1)
                        .build())
                .build());
        return number -> parseInt(ClientExamples.apache(client, url + number));
    }

    static Client okHttp(Rig rig) throws IOException {
        String url = serve(rig);
        var client = new OkHttpClient();
        return number -> {
            try (Response response = client.newCall(
                            new Request.Builder().url(url + number).build())
                    .execute()) {
                return parseInt(response.body().string());
            }
        };
    }

    static Client feign(Rig rig) throws IOException {
        EchoApi api = Feign.builder().target(EchoApi.class, serve(rig));
        return number -> parseInt(api.echo(number));
    }

    static Client s3(Rig rig) throws IOException {
        S3Client s3 = rig.closing(S3Client.builder()
                .endpointOverride(URI.create(serve(rig)))
                .forcePathStyle(true)
                .region(Region.US_EAST_1)
                .credentialsProvider(AnonymousCredentialsProvider.create())
                .httpClientBuilder(ApacheHttpClient.builder()
                        .maxConnections(1)
                        .proxyConfiguration(ProxyConfiguration.builder()
                                .useEnvironmentVariableValues(false)
                                .build()))
                .build());
        return number ->
                parseInt(s3.getObjectAsBytes(get -> get.bucket("bucket").key(String.valueOf(number)))
                        .asUtf8String());
    }

    static Client jdk(Rig rig) throws IOException {
        String url = serve(rig);
        HttpClient client = HttpClient.newHttpClient();
        return number ->
                parseInt(client.send(get(url + number), BodyHandlers.ofString()).body());
    }

    static Client jdkStreamed(Rig rig) throws IOException {
        String url = serve(rig) + "body/";
        HttpClient client = HttpClient.newHttpClient();
        return number -> read(
                client.send(get(url + number), BodyHandlers.ofInputStream()).body());
    }

    static Client jdkStreamedWithHook(Rig rig) throws IOException {
        String url = serve(rig) + "body/";
        HttpClient client = HttpClient.newHttpClient();
        return number -> parseInt(new String(ClientExamples.streamed(client, get(url + number)), UTF_8));
    }

    /** Returns the request line. */
    static String readHead(Socket connection) throws IOException {
        String request = readLine(connection);
        while (!readLine(connection).isEmpty()) {}
        return request;
    }

    static String serve(Rig rig) throws IOException {
        int port = rig.serve(connection -> {
            while (true) {
                String path = readHead(connection).split(" ", -1)[1];
                String number = path.substring(path.lastIndexOf('/') + 1);
                String head = "HTTP/1.1 200 OK\r\nContent-Length: " + number.length() + "\r\n\r\n";
                boolean headFirst = path.startsWith("/body/");
                write(connection, headFirst ? head : "");
                rig.stall.holdIfAsked(parseInt(number), connection);
                write(connection, headFirst ? number : head + number);
            }
        });
        return "http://" + Rig.HOST + ":" + port + "/";
    }

    private static HttpRequest get(String url) {
        return HttpRequest.newBuilder(URI.create(url)).build();
    }

    private static int read(InputStream body) throws IOException {
        try (body) {
            return parseInt(new String(body.readAllBytes(), UTF_8));
        }
    }

    interface EchoApi {
        @RequestLine("GET /{number}")
        String echo(@Param("number") int number);
    }
}
