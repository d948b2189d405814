package io.shenyu.executor.jdbc;

import static io.shenyu.executor.carrier.Loops.CARRIER;
import static io.shenyu.executor.carrier.Loops.PATIENCE;
import static io.shenyu.executor.carrier.Loops.await;
import static io.shenyu.executor.carrier.Loops.eventually;
import static io.shenyu.executor.carrier.Loops.on;
import static io.shenyu.executor.carrier.Loops.resultOf;
import static io.shenyu.executor.carrier.Loops.submitFrom;
import static org.assertj.core.api.Assertions.assertThat;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import io.shenyu.executor.BlockingTaskExecutor;
import io.shenyu.executor.Domain;
import io.shenyu.executor.Fallback;
import io.shenyu.executor.TaskHandle;
import io.shenyu.executor.carrier.EventLoopCarrier;
import io.shenyu.executor.carrier.Loops;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** HikariCP and a real PostgreSQL on the carrier. There are more slots than connections, so tasks wait in the pool too. */
class CarrierJdbcTest {
    private static final String SLEEPERS = "SELECT count(*) FROM pg_stat_activity WHERE wait_event = 'PgSleep'";

    private static Postgres postgres;

    private final EventLoopCarrier carrier = EventLoopCarrier.start(2);
    private final BlockingTaskExecutor executor = BlockingTaskExecutor.builder()
            .fallback(Fallback.FAIL)
            .domain(
                    "db",
                    domain -> domain.virtualThreads(carrier)
                            .maxConcurrency(16)
                            .maxPendingTasks(500)
                            .taskTimeout(PATIENCE))
            .build();
    private final Domain db = executor.domain("db");
    private final HikariDataSource pool;

    CarrierJdbcTest() {
        var config = new HikariConfig();
        config.setJdbcUrl(postgres.url());
        config.setMaximumPoolSize(4);
        pool = new HikariDataSource(config);
    }

    @BeforeAll
    static void startServer(@TempDir Path folder) throws Exception {
        postgres = Postgres.start(folder);
    }

    @AfterAll
    static void stopServer() throws Exception {
        if (postgres != null) {
            postgres.stop();
        }
    }

    @AfterEach
    void close() {
        executor.close();
        pool.close();
        carrier.close();
    }

    @Test
    void eachQueryGetsItsOwnAnswerOnItsCarrier() {
        var tasks = IntStream.range(0, 500)
                .mapToObj(number -> submitFrom(carrier.group().next(), db, () -> {
                    int answer = query("SELECT " + number);
                    assertThat(Loops.carrierName()).startsWith(CARRIER);
                    return answer;
                }))
                .toList();

        assertThat(resultOf(TaskHandle.all(tasks)))
                .isEqualTo(IntStream.range(0, 500).boxed().toList());
    }

    @Test
    void aSlowQueryLeavesTheLoopFreeAndCancellingReachesTheServer() {
        var loop = carrier.group().next();
        var slow = submitFrom(loop, db, () -> {
            try (var connection = GuardedDataSource.of(pool).getConnection();
                    var statement = connection.prepareStatement("SELECT pg_sleep(60)")) {
                statement.execute();
                return null;
            }
        });
        eventually(() -> assertThat(resultOf(submitFrom(loop, db, () -> query(SLEEPERS))))
                .isOne());

        on(loop, () -> {
            slow.cancel();
            return null;
        });

        await(slow.termination().toCompletableFuture());
        assertThat(resultOf(submitFrom(loop, db, () -> query(SLEEPERS)))).isZero();
    }

    private int query(String sql) throws SQLException {
        try (var connection = pool.getConnection();
                var statement = connection.createStatement();
                var rows = statement.executeQuery(sql)) {
            rows.next();
            return rows.getInt(1);
        }
    }
}
