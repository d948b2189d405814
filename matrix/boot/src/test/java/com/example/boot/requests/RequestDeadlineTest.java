package com.example.boot.requests;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.net.Socket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;

/** One application with {@code requests.timeout} and without, on the container that {@code -Dserver} names. */
@Timeout(60)
class RequestDeadlineTest {
    private static final String HEADER = "x-envoy-expected-rq-timeout-ms";
    private static final String SOON = "200";
    private static final String DEADLINE = "1500";
    private static final long LONGER = 1800;
    private static final HttpClient CLIENT =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    private static ConfigurableApplicationContext with;
    private static ConfigurableApplicationContext without;

    @BeforeAll
    static void start() throws Exception {
        with = run(
                "--shenyu.execution.blocking.requests.timeout=10m",
                "--shenyu.execution.blocking.requests.exclude=/exports/**");
        without = run();
        assertThat(with.getClass()
                        .getMethod("getWebServer")
                        .invoke(with)
                        .getClass()
                        .getSimpleName())
                .startsWithIgnoringCase(System.getProperty("server"));
        // So that no deadline is spent on loading classes.
        for (String path : List.of("/download", "/stream", "/events", "/future")) {
            get(with, path + "?dawdle=0").get();
        }
        upload(with, "", "60000", 0);
    }

    @AfterAll
    static void stop() {
        with.close();
        without.close();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "/json",
                "/text",
                "/redirect",
                "/forward",
                "/teapot",
                "/bug",
                "/missing",
                "/json?early",
                "/%C3%28;a=b",
                "/download?dawdle=0",
                "/stream?dawdle=0",
                "/events?dawdle=0",
                "/future?dawdle=0"
            })
    void withinTheDeadlineTheAnswersAreTheSame(String path) throws Exception {
        assertThat(essence(get(with, path).get()))
                .isEqualTo(essence(get(without, path).get()));
    }

    @Test
    void soAreARefusalAnUploadAndAFiltersFailure() throws Exception {
        var refused = get(with, "/json", "Authorization", "none").get();
        assertThat(refused.statusCode()).isEqualTo(401);
        assertThat(essence(refused))
                .isEqualTo(
                        essence(get(without, "/json", "Authorization", "none").get()));

        assertThat(upload(with, "", "60000", 0))
                .isEqualTo(upload(without, "", "60000", 0))
                .isEqualTo("200 contents");
        assertThat(upload(with, "?early", "60000", 0, "fail").substring(0, 3))
                .isEqualTo(upload(without, "?early", "60000", 0, "fail").substring(0, 3))
                .isNotIn("200", "504");
    }

    @Test
    void aRequestIsATaskUnlessItIsExcluded() throws Exception {
        assertThat(Long.valueOf(get(with, "/left").get().body())).isBetween(540_000L, 600_000L);
        assertThat(Long.valueOf(get(with, "/left", HEADER, "60000").get().body()))
                .isBetween(1L, 60_000L);
        assertThat(get(with, "/exports/left", HEADER, "1").get().body()).isEqualTo("no task");
        assertThat(get(with, "/actuator/intask", HEADER, "1").get().body()).isEqualTo("false");
        assertThat(get(without, "/left", HEADER, "1").get().body()).isEqualTo("no task");
    }

    @Test
    void a504KeepsTheHeadersOfCorsAndSecurityAndNothingOfTheAnswer() throws Exception {
        var answer = get(with, "/stall", HEADER, DEADLINE).get();

        assertIsOurs(answer);
        assertThat(answer.headers().map())
                .containsEntry("access-control-allow-origin", List.of("*"))
                .containsEntry("x-frame-options", List.of("DENY"))
                .containsEntry("cache-control", List.of("no-store"))
                .doesNotContainKey("content-disposition");
    }

    @Test
    void aTimeoutInsideSpringSecurityIsA504() throws Exception {
        assertIsOurs(
                get(with, "/json", HEADER, SOON, "Authorization", basic("slow")).get());
    }

    @ParameterizedTest
    @ValueSource(strings = {"return", "insert", "flush", "redirect", "forward", "error", "async", "endless"})
    void nothingThatTheApplicationDoesAfterTheDeadlineCounts(String then) throws Exception {
        assertIsOurs(get(with, "/stubborn?then=" + then, HEADER, SOON).get());
        assertThat(get(with, "/orders").get().body()).isEqualTo("0");
    }

    @Test
    void norDoesAForwardThatEndsLate() throws Exception {
        assertIsOurs(
                get(with, "/forward?to=/stubborn&then=return", HEADER, SOON).get());
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aBodyThatNeverEndsIsCutOff(boolean text) throws Exception {
        try (var socket = new Socket("127.0.0.1", portOf(with))) {
            String head = "POST /site/count?text=" + text + " HTTP/1.0\r\nAuthorization: " + basic("ada") + "\r\n"
                    + HEADER + ": " + SOON + "\r\nContent-Length: 1000000\r\n\r\n";
            socket.getOutputStream().write(head.getBytes(UTF_8));
            while (socket.getInputStream().available() == 0) {
                socket.getOutputStream().write('a');
                Thread.sleep(100);
            }

            assertThat(new String(socket.getInputStream().readNBytes(12), UTF_8))
                    .endsWith(" 504");
        }
    }

    @Test
    void aResponseThatHasBegunAndAsynchronousWorkOutlastTheDeadline() throws Exception {
        var answers = Stream.of("/download", "/stream", "/events", "/future")
                .map(path -> get(with, path + "?dawdle=" + LONGER, HEADER, DEADLINE))
                .toList();

        assertThat(answers.get(0).get().body().length()).isEqualTo(Site.DOWNLOAD);
        assertThat(answers.get(1).get().body()).isEqualTo("later");
        assertThat(answers.get(2).get().body()).matches("data: ?first\n\ndata: ?second\n\n");
        assertThat(answers.get(3).get().body()).isEqualTo("later");
    }

    @Test
    void theClockStandsStillWhileAnUploadArrives() throws Exception {
        assertThat(upload(with, "", DEADLINE, LONGER)).isEqualTo("200 contents");
        assertThat(upload(with, "?early", DEADLINE, LONGER)).isEqualTo("200 contents");
        assertThat(upload(with, "?stall", SOON, 0)).startsWith("504");
    }

    /** Deadlines of a few milliseconds land before, in and after the writes. */
    @Test
    void anAnswerThatRacesItsDeadlineIsWholeOrOurs() throws Exception {
        for (int round = 0; round < 25; round++) {
            List<CompletableFuture<HttpResponse<String>>> downloads = new ArrayList<>();
            List<CompletableFuture<HttpResponse<String>>> texts = new ArrayList<>();
            for (int millis = 1; millis <= 16; millis *= 2) {
                downloads.add(get(with, "/download?dawdle=1", HEADER, "" + millis));
                texts.add(get(with, "/text", HEADER, "" + millis));
            }
            for (var answer : downloads) {
                if (answer.get().body().length() != Site.DOWNLOAD) {
                    assertIsOurs(answer.get());
                }
            }
            for (var answer : texts) {
                if (!answer.get().body().equals("caf\u00e9 7\n")) {
                    assertIsOurs(answer.get());
                }
            }
        }
    }

    private static void assertIsOurs(HttpResponse<String> answer) {
        assertThat(answer.statusCode()).isEqualTo(504);
        assertThat(answer.headers().firstValue("Content-Type").orElseThrow()).startsWith("application/problem+json");
        assertThat(answer.body())
                .isEqualTo("{\"type\":\"about:blank\",\"title\":\"Gateway Timeout\",\"status\":504,"
                        + "\"detail\":\"The backend did not answer in time\"}");
    }

    /** All but times, ports and session ids. */
    private static List<Object> essence(HttpResponse<String> answer) {
        Map<String, String> headers = new TreeMap<>();
        answer.headers().map().forEach((name, values) -> headers.put(name, unvarying(values.toString())));
        headers.remove("date");
        return List.of(answer.statusCode(), headers, unvarying(answer.body()));
    }

    private static String unvarying(String text) {
        return text.replaceAll("\"timestamp\":\"[^\"]*\"|127.0.0.1:\\d+|JSESSIONID=[^;]*", "");
    }

    private static ConfigurableApplicationContext run(String... arguments) {
        return new SpringApplicationBuilder(Site.class)
                .properties("server.servlet.context-path=/site", "server.shutdown=immediate")
                .run(Stream.concat(
                                Stream.of(arguments), Stream.of("--management.endpoints.web.exposure.include=intask"))
                        .toArray(String[]::new));
    }

    private static int portOf(ConfigurableApplicationContext site) {
        return site.getEnvironment().getProperty("local.server.port", Integer.class);
    }

    private static String basic(String user) {
        return "Basic " + Base64.getEncoder().encodeToString((user + ":secret").getBytes(UTF_8));
    }

    private static CompletableFuture<HttpResponse<String>> get(
            ConfigurableApplicationContext site, String path, String... headers) {
        var request = HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + portOf(site) + "/site" + path))
                .header("Origin", "http://localhost")
                .header("Authorization", basic("ada"));
        for (int i = 0; i < headers.length; i += 2) {
            request.setHeader(headers[i], headers[i + 1]);
        }
        return CLIENT.sendAsync(request.build(), HttpResponse.BodyHandlers.ofString());
    }

    /** Sends a form in two halves, and returns the status and the body. */
    private static String upload(
            ConfigurableApplicationContext site, String query, String deadline, long pause, String... fields)
            throws Exception {
        var form = new StringBuilder();
        for (String field : fields) {
            form.append("--b\r\nContent-Disposition: form-data; name=\"" + field + "\"\r\n\r\nyes\r\n");
        }
        form.append("--b\r\nContent-Disposition: form-data; name=\"file\"; filename=\"a\"\r\n\r\ncont");
        String rest = "ents\r\n--b--\r\n";
        try (var socket = new Socket("127.0.0.1", portOf(site))) {
            String head = "POST /site/upload" + query + " HTTP/1.0\r\nAuthorization: " + basic("ada") + "\r\n" + HEADER
                    + ": " + deadline + "\r\nContent-Type: multipart/form-data; boundary=b\r\nContent-Length: "
                    + (form.length() + rest.length()) + "\r\n\r\n";
            socket.getOutputStream().write((head + form).getBytes(UTF_8));
            Thread.sleep(pause);
            socket.getOutputStream().write(rest.getBytes(UTF_8));
            String answer = new String(socket.getInputStream().readAllBytes(), UTF_8);
            return answer.substring(9, 13) + answer.substring(answer.indexOf("\r\n\r\n") + 4);
        }
    }
}
