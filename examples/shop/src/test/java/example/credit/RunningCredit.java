package example.credit;

import com.zaxxer.hikari.HikariDataSource;
import io.shenyu.executor.BlockingTaskExecutor;
import io.shenyu.executor.Domain;
import io.shenyu.executor.spring.BlockingTaskAutoConfiguration;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.mock.web.MockHttpServletRequest;
import org.springframework.orm.jpa.support.OpenEntityManagerInViewInterceptor;
import org.springframework.web.context.request.ServletWebRequest;

/** The application on fresh tables, with or without the executor. */
final class RunningCredit implements AutoCloseable {
    static final String URL = System.getenv("SPRING_DATASOURCE_URL");
    static final boolean POSTGRESQL = URL.startsWith("jdbc:postgresql:");
    static final String SLEEP = POSTGRESQL ? "SELECT pg_sleep(?)" : "SELECT SLEEP(?)";
    static final String PREFIX = "--shenyu.execution.blocking.";

    /** The server's own view, past the application's pools. */
    static final JdbcTemplate SERVER = new JdbcTemplate(new DriverManagerDataSource(URL));

    private static final List<String> TENANTS = List.of("north", "south");

    private final HttpClient client =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private final ConfigurableApplicationContext context;

    RunningCredit(boolean annotated, String... arguments) {
        createTables();
        context = new SpringApplicationBuilder(CreditApplication.class)
                .profiles("credit")
                .properties(
                        annotated
                                ? Map.of()
                                : Map.of("spring.autoconfigure.exclude", BlockingTaskAutoConfiguration.class.getName()))
                .run(arguments);
    }

    static void createTables() {
        for (String tenant : TENANTS) {
            SERVER.execute("DROP SCHEMA IF EXISTS " + tenant + (POSTGRESQL ? " CASCADE" : ""));
            SERVER.execute("CREATE SCHEMA " + tenant);
            SERVER.execute("CREATE TABLE " + tenant + ".account (owner VARCHAR(20) PRIMARY KEY, password VARCHAR(20),"
                    + " balance BIGINT NOT NULL, changed_by VARCHAR(20))");
            SERVER.execute(
                    "CREATE TABLE " + tenant + ".entry (note VARCHAR(99), tenant VARCHAR(20), created_by VARCHAR(20))");
            SERVER.execute("INSERT INTO " + tenant + ".account (owner, password, balance)"
                    + " VALUES ('ada', 'old', 500), ('bob', 'old', 500), ('cy', 'old', 0), ('di', 'old', 0)");
        }
    }

    <T> T bean(Class<T> type) {
        return context.getBean(type);
    }

    Domain domain(String name) {
        return bean(BlockingTaskExecutor.class).domain(name);
    }

    int borrowedConnections() {
        return context.getBean("north", HikariDataSource.class)
                .getHikariPoolMXBean()
                .getActiveConnections();
    }

    /** Returns the status, a space and the body. Headers come as names and values. */
    CompletableFuture<String> post(String path, String... headers) {
        var request = HttpRequest.newBuilder(URI.create(
                        "http://127.0.0.1:" + context.getEnvironment().getProperty("local.server.port") + path))
                .POST(HttpRequest.BodyPublishers.noBody())
                .timeout(Duration.ofSeconds(60));
        return client.sendAsync(
                        (headers.length == 0 ? request : request.headers(headers)).build(),
                        HttpResponse.BodyHandlers.ofString())
                .thenApply(response -> response.statusCode() + " " + response.body());
    }

    /** Runs code as a controller's body, inside the interceptor that Boot installs by default. */
    void inView(Runnable controller) {
        var openInView = bean(OpenEntityManagerInViewInterceptor.class);
        var request = new ServletWebRequest(new MockHttpServletRequest());
        openInView.preHandle(request);
        try {
            controller.run();
        } finally {
            openInView.afterCompletion(request, null);
        }
    }

    /** Returns every row of every tenant. */
    static List<String> tables() {
        return TENANTS.stream()
                .flatMap(tenant -> Stream.of(tenant + ".account", tenant + ".entry"))
                .flatMap(table -> SERVER.queryForList("SELECT * FROM " + table + " ORDER BY 1").stream()
                        .map(row -> table + row.values()))
                .toList();
    }

    @Override
    public void close() {
        context.close();
    }
}
