package io.shenyu.executor.jdbc;

import static io.shenyu.executor.jdbc.Sql.countRows;
import static io.shenyu.executor.jdbc.Sql.execute;
import static io.shenyu.executor.jdbc.Sql.query;
import static io.shenyu.executor.jdbc.Sql.stream;
import static io.shenyu.executor.reactor.Fixtures.PATIENCE;
import static io.shenyu.executor.reactor.Fixtures.awaitThat;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import com.zaxxer.hikari.util.DriverDataSource;
import java.io.IOException;
import java.sql.Connection;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import javax.sql.DataSource;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Where a cancel cannot work, the connection is aborted. */
class FrozenNetworkTest extends OnEachServer {
    /** More than a domain has threads for hooks. */
    private static final int QUERIES = 70;

    private static final String UPDATE = "UPDATE account SET balance = 0 WHERE id = 1";

    private FreezingProxy network;
    private String url;

    @BeforeEach
    void startProxy() throws IOException {
        network = closeLater(new FreezingProxy(server.port));
        // A cancel then hangs for longer than a test waits.
        url = server.urlThrough(network.port()) + "&cancelSignalTimeout=120&connectTimeout=120000";
    }

    @Test
    void queriesFetchesRollbacksAndClosesAllEndWhileTheirCancelsHang() throws Exception {
        db.resize(100, 0);
        DataSource pooled = GuardedDataSource.of(pool(3, url));
        DataSource unpooled = GuardedDataSource.of(new DriverDataSource(url, null, new Properties(), null, null));
        List<Long> poolSessions = sessions();
        List<Started<?>> tasks = new ArrayList<>();
        tasks.add(start(() -> {
            try (Connection connection = pooled.getConnection()) {
                return countRows(stream(connection, server.rowsThenStall()));
            }
        }));
        awaitStalledFetch();
        lockAccount(1);
        for (int i = 0; i < QUERIES; i++) {
            tasks.add(start(() -> execute(unpooled, UPDATE)));
        }
        var inserted = new CountDownLatch(2);
        var cancelled = new CompletableFuture<Void>();
        for (int id : List.of(1, 2)) {
            tasks.add(start(() -> {
                try (Connection connection = pooled.getConnection()) {
                    connection.setAutoCommit(false);
                    execute(connection, "INSERT INTO entry VALUES (" + id + ")");
                    inserted.countDown();
                    cancelled.join();
                    if (id == 1) {
                        connection.rollback();
                    }
                    return null;
                }
            }));
        }
        assertThat(inserted.await(PATIENCE.toSeconds(), SECONDS)).isTrue();
        awaitThat(() -> running("balance") == QUERIES);

        network.freezeNewConnections();
        network.freezeOpenConnections();
        tasks.forEach(task -> task.handle().cancel());
        cancelled.complete(null);

        tasks.forEach(Started::awaitEnd);
        network.thaw();
        awaitThat(() -> sessions().stream().noneMatch(poolSessions::contains));
        assertThat(inTask(() -> query(pooled, "SELECT id FROM entry"))).isEmpty();
    }

    @Test
    void aConnectionWhoseCancelIsStillOnItsWayIsNotLentOutAgain() throws Exception {
        DataSource source = GuardedDataSource.of(pool(1, url));
        List<Long> poolSessions = sessions();
        Connection rival = lockAccount(1);
        Started<Void> task = start(() -> execute(source, UPDATE));
        awaitThat(() -> running("balance") == 1);
        network.freezeNewConnections();

        task.handle().cancel();
        awaitThat(network::isHoldingBack);
        rival.rollback();

        task.awaitEnd();
        Started<List<Long>> next = start(() -> query(source, server.sleep(0.1)));
        network.thaw();
        assertThat(next.failure()).isNull();
        assertThat(sessions()).doesNotContainAnyElementsOf(poolSessions);
    }
}
