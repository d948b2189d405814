package io.shenyu.executor.spring;

import static io.shenyu.executor.spring.WebApplicationContract.domain;
import static io.shenyu.executor.spring.WebApplicationContract.get;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.shenyu.executor.BlockingTaskExecutor;
import io.shenyu.executor.Domain;
import io.shenyu.executor.TaskOptions;
import io.shenyu.executor.TaskTimeoutException;
import io.shenyu.executor.internal.Log;
import io.shenyu.executor.testing.ExecutorTestKit;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.context.request.RequestAttributes;
import org.springframework.web.context.request.RequestContextHolder;

/** Tomcat has eight threads, and the domain one slot. So the sixth call is the one that would make three quarters. */
class RequestThreadsTest {
    private static final TaskOptions<Object> BRIEF = TaskOptions.defaults().withTimeout(Duration.ofSeconds(1));

    private final List<CompletableFuture<HttpResponse<String>>> held = new ArrayList<>();
    private ConfigurableApplicationContext context;

    @AfterEach
    void close() {
        context.getBean(Server.class).answers.release(100);
        try (var closing = context) {
            assertThat(held).map(CompletableFuture::join).allMatch(response -> response.statusCode() == 200);
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aStalledDomainLeavesAQuarterOfTheThreadsToOthers(boolean inline) throws Exception {
        start(1);
        assertThatThrownBy(() -> mail().callInline(this::outlast, BRIEF)).isInstanceOf(TaskTimeoutException.class);
        hold(5);

        assertThat(get(context, "/mail/" + inline).get().statusCode()).isEqualTo(503);
        assertThat(get(context, "/probe").get().statusCode()).isEqualTo(200);
    }

    @Test
    void aRequestThatIsATaskItselfCountsOnceItMakesACall() throws Exception {
        start(1, "domains.requests.task-timeout=1h");
        assertThatThrownBy(() -> mail().callInline(this::outlast, BRIEF)).isInstanceOf(TaskTimeoutException.class);
        hold(5, "/in-request");

        assertThat(get(context, "/in-request").get(20, TimeUnit.SECONDS).statusCode())
                .isEqualTo(503);
    }

    @Test
    void oneCallThatEndsInTimeEndsTheStall() throws Exception {
        start(1);
        assertThatThrownBy(() -> mail().callInline(this::outlast, BRIEF)).isInstanceOf(TaskTimeoutException.class);
        mail().callInline(() -> "sent");

        hold(8);
    }

    @Test
    void anInheritedDeadlineIsNoStall() {
        start(1);
        assertThatThrownBy(() -> domain(context, "outer").callInline(() -> mail().callInline(this::outlast), BRIEF))
                .isInstanceOf(TaskTimeoutException.class);

        hold(8);
    }

    @ParameterizedTest
    @CsvSource({"6, false", "7, true"})
    void theStartSaysIfTheSlotsCanTakeAllThreads(int slots, boolean warns) {
        List<String> log = new CopyOnWriteArrayList<>();
        Log.divertTo((level, text, cause) -> log.add(text)); // until the context closes
        start(slots);

        assertThat(log.toString().contains("slots together, and the web server only 8 threads"))
                .isEqualTo(warns);
    }

    private void start(int slots, String... settings) {
        context = Applications.application(WebApplicationType.SERVLET, Server.class)
                .properties("server.tomcat.threads.max=8", "server.tomcat.threads.min-spare=8")
                .properties(Applications.prefixed(
                        "test-kit=true", "domains.outer.max-concurrency=1", "domains.mail.max-concurrency=" + slots))
                .properties(Applications.prefixed(settings))
                .run();
    }

    private void hold(int calls) {
        hold(calls, "/mail/true");
    }

    /** Each of these calls must get the slot or a place. */
    private void hold(int calls, String path) {
        for (int i = 0; i < calls; i++) {
            held.add(get(context, path));
        }
        await().until(() -> mail().stats().pending() == calls - 1);
    }

    private Domain mail() {
        return domain(context, "mail");
    }

    private String outlast() {
        context.getBean(ExecutorTestKit.class).advance(Duration.ofSeconds(1));
        return "late";
    }

    @EnableAutoConfiguration
    @RestController
    static class Server {
        final Semaphore answers = new Semaphore(0);
        private final BlockingTaskExecutor executor;

        Server(BlockingTaskExecutor executor) {
            this.executor = executor;
        }

        @GetMapping("/mail/{inline}")
        String mail(@PathVariable boolean inline) throws Exception {
            Domain mail = executor.domain("mail");
            return inline ? mail.callInline(this::send) : mail.call(this::send);
        }

        /** As under the request filter, the request's own task begins before Spring knows the thread. */
        @GetMapping("/in-request")
        String inRequest() throws Exception {
            RequestAttributes request = RequestContextHolder.getRequestAttributes();
            RequestContextHolder.resetRequestAttributes();
            return executor.domain("requests").callInline(() -> {
                RequestContextHolder.setRequestAttributes(request);
                return mail(true);
            });
        }

        @GetMapping("/probe")
        void probe() {}

        private String send() throws InterruptedException {
            answers.acquire();
            return "sent";
        }
    }
}
