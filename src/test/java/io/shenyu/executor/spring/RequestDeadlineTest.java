package io.shenyu.executor.spring;

import static io.shenyu.executor.reactor.Fixtures.awaitIdle;
import static io.shenyu.executor.reactor.Fixtures.awaitThat;
import static org.assertj.core.api.Assertions.assertThat;

import com.zaxxer.hikari.HikariDataSource;
import io.shenyu.executor.BlockingTaskExecutor;
import io.shenyu.executor.Domain;
import io.shenyu.executor.TaskContext;
import io.shenyu.executor.TaskEvent;
import io.shenyu.executor.TaskListener;
import io.shenyu.executor.TaskOptions;
import io.shenyu.executor.TaskTimeoutException;
import io.shenyu.executor.jdbc.Postgres;
import jakarta.servlet.http.HttpServletResponse;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import javax.sql.DataSource;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.autoconfigure.orm.jpa.HibernateJpaAutoConfiguration;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.web.bind.annotation.ExceptionHandler;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

/** Requests that share one deadline with their queries. The servlet containers' side of it is in matrix/boot. */
@Timeout(60)
class RequestDeadlineTest {
    private static final String HEADER = "x-envoy-expected-rq-timeout-ms";
    private static final HttpClient CLIENT =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    private static Postgres postgres;
    private static ConfigurableApplicationContext context;
    private static BlockingTaskExecutor executor;
    private static Domain requests;

    @BeforeAll
    static void start(@TempDir Path folder) throws Exception {
        postgres = Postgres.start(folder);
        try (Connection setUp = DriverManager.getConnection(postgres.url())) {
            execute(setUp, "CREATE TABLE stock (id int, n int); INSERT INTO stock VALUES (1, 0), (2, 0), (3, 0)");
        }
        context = Applications.application(WebApplicationType.SERVLET, Shop.class)
                .properties(
                        Applications.prefixed("requests.timeout=3s", "max-concurrency=5", "domains.db.task-timeout=1h"))
                .run();
        executor = context.getBean(BlockingTaskExecutor.class);
        requests = executor.domain("requests");
        get("/left").get();
    }

    @AfterAll
    static void stop() throws Exception {
        if (context != null) {
            context.close();
        }
        if (postgres != null) {
            postgres.stop();
        }
    }

    /** The task's own timeout is an hour and the pool's 30 s, so only the request's deadline gives these answers. */
    @Test
    void requestsOnALockedRowAreAllAnsweredAndLeaveNothingBehind() throws Exception {
        try (Connection locker = DriverManager.getConnection(postgres.url());
                Connection observer = DriverManager.getConnection(postgres.url())) {
            locker.setAutoCommit(false);
            execute(locker, "SELECT * FROM stock WHERE id = 1 FOR UPDATE");

            var answers =
                    IntStream.range(0, 100).mapToObj(i -> get("/buy?id=1")).toList();

            assertThat(answers)
                    .allSatisfy(answer -> assertThat(answer.get().statusCode()).isEqualTo(504));
            awaitThat(() -> query(observer, "SELECT count(*) FROM pg_locks WHERE NOT granted") == 0);
            locker.rollback();
            assertThat(get("/buy?id=1").get().statusCode()).isEqualTo(200);
            assertThat(query(observer, "SELECT n FROM stock WHERE id = 1")).isEqualTo(1);
        }
    }

    @Test
    void aRequestThatCommitsInOneTaskAndTimesOutInTheNextSaysSo() throws Exception {
        BlockingQueue<TaskEvent> events = new LinkedBlockingQueue<>();
        awaitIdle(requests);
        try (var listening = executor.addListener(new TaskListener() {
            @Override
            public void onCompletion(TaskEvent event) {
                if (event.domain().equals("requests")) {
                    events.add(event);
                }
            }
        })) {
            assertThat(get("/stall?buy=true&millis=3600000", HEADER, "1500")
                            .get()
                            .statusCode())
                    .isEqualTo(504);
            assertThat(((TaskTimeoutException) events.take().failure().orElseThrow()).committed())
                    .isTrue();
        }

        assertThat(get("/stall?buy=true&millis=20").get().body()).isEqualTo("committed: true");
        assertThat(get("/stall?buy=false&millis=20").get().body()).isEqualTo("committed: false");
    }

    @Test
    void aCallInsideARequestGetsItsOwnTimeBackOnceTheResponseHasBegun() throws Exception {
        assertThat(get("/download").get().body()).isEqualTo("before: true, after: false");
    }

    @Test
    void tinyDeadlinesHarmNobodyElse() throws Exception {
        for (int round = 0; round < 20; round++) {
            List<CompletableFuture<HttpResponse<String>>> tiny = IntStream.rangeClosed(1, 10)
                    .mapToObj(millis -> get("/buy?id=2", HEADER, String.valueOf(millis)))
                    .toList();
            assertThat(get("/buy?id=3").get().statusCode()).isEqualTo(200);
            assertThat(tiny)
                    .allSatisfy(answer -> assertThat(answer.get().statusCode()).isIn(200, 504));
        }
    }

    @Test
    void requestsHaveNoLimitButTheirOwn() throws Exception {
        assertThat(requests.maxConcurrency()).isEqualTo(Integer.MAX_VALUE);
        awaitIdle(requests);
        requests.resize(1, 0);
        var occupant = requests.submit(() -> new CountDownLatch(1).await(1, TimeUnit.HOURS));
        try {
            var rejected = get("/left").get();
            assertThat(rejected.statusCode()).isEqualTo(503);
            assertThat(rejected.body()).contains("The service is overloaded");
        } finally {
            occupant.cancel();
            requests.resize(Integer.MAX_VALUE, 128);
        }
    }

    private static CompletableFuture<HttpResponse<String>> get(String path, String... header) {
        var request = HttpRequest.newBuilder(
                URI.create("http://127.0.0.1:" + context.getEnvironment().getProperty("local.server.port") + path));
        return CLIENT.sendAsync(
                (header.length == 0 ? request : request.headers(header)).build(), HttpResponse.BodyHandlers.ofString());
    }

    private static void execute(Connection connection, String sql) throws SQLException {
        try (var statement = connection.createStatement()) {
            statement.execute(sql);
        }
    }

    private static long query(Connection connection, String sql) throws SQLException {
        try (var statement = connection.createStatement();
                var rows = statement.executeQuery(sql)) {
            rows.next();
            return rows.getLong(1);
        }
    }

    @EnableAutoConfiguration(exclude = HibernateJpaAutoConfiguration.class)
    @RestController
    static class Shop {
        private final Domain db;
        private final DataSource pool;

        Shop(BlockingTaskExecutor executor, DataSource pool) {
            this.db = executor.domain("db");
            this.pool = pool;
        }

        @Bean
        static DataSource dataSource() {
            var pool = new HikariDataSource();
            pool.setJdbcUrl(postgres.url());
            return pool;
        }

        @GetMapping("/left")
        long left() {
            return TaskContext.current().remaining().toMillis();
        }

        /** It also queries outside its task, and keeps that connection. */
        @GetMapping("/buy")
        void buy(@RequestParam("id") int id) throws Exception {
            try (Connection connection = pool.getConnection()) {
                query(connection, "SELECT n FROM stock WHERE id = " + id);
                db.callInline(() -> {
                    connection.setAutoCommit(false);
                    execute(connection, "UPDATE stock SET n = n + 1 WHERE id = " + id);
                    connection.commit();
                    return null;
                });
            }
        }

        @GetMapping("/stall")
        void stall(@RequestParam("buy") boolean buy, @RequestParam("millis") long millis) throws Exception {
            if (buy) {
                buy(3);
            }
            db.call(
                    () -> new CountDownLatch(1).await(1, TimeUnit.HOURS),
                    TaskOptions.defaults().withTimeout(Duration.ofMillis(millis)));
        }

        @GetMapping("/download")
        void download(HttpServletResponse response) throws Exception {
            db.callInline(() -> {
                response.getWriter().print("before: ");
                response.getWriter().print(left() <= 10_000);
                response.flushBuffer();
                response.getWriter().print(", after: " + (left() <= 10_000));
                return null;
            });
        }

        @ExceptionHandler
        String timedOut(TaskTimeoutException timeout) {
            return "committed: " + timeout.committed();
        }
    }
}
