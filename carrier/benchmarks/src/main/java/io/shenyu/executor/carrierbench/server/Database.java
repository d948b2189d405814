package io.shenyu.executor.carrierbench.server;

import com.zaxxer.hikari.HikariDataSource;
import io.netty.channel.EventLoop;
import io.r2dbc.pool.ConnectionPool;
import io.r2dbc.pool.ConnectionPoolConfiguration;
import io.r2dbc.postgresql.PostgresqlConnectionConfiguration;
import io.r2dbc.postgresql.PostgresqlConnectionFactory;
import io.r2dbc.spi.Connection;
import java.sql.SQLException;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/** One prepared query, through JDBC or R2DBC. Neither pool connects before its first use. */
final class Database {
    private static final int CONNECTIONS_PER_LOOP = 4;
    private static final String QUERY = "select 'order ' || %s::int || ' has shipped'";
    private static final String JDBC_QUERY = QUERY.formatted("?");
    private static final String R2DBC_QUERY = QUERY.formatted("$1");
    private static final int ORDER = 42;

    private final int port = Integer.parseInt(System.getenv("PGPORT"));
    private final String user = System.getenv("PGUSER");
    private final String password = System.getenv("PGPASSWORD");
    private final HikariDataSource jdbc = new HikariDataSource();
    private final Map<EventLoop, ConnectionPool> r2dbc = new ConcurrentHashMap<>();

    Database() {
        jdbc.setJdbcUrl("jdbc:postgresql://" + Serving.HOST + ":" + port + "/postgres");
        jdbc.setUsername(user);
        jdbc.setPassword(password);
        jdbc.setMaximumPoolSize(CONNECTIONS_PER_LOOP * Serving.LOOPS);
    }

    String queryBlocking() throws SQLException {
        try (var connection = jdbc.getConnection();
                var statement = connection.prepareStatement(JDBC_QUERY)) {
            statement.setInt(1, ORDER);
            try (var rows = statement.executeQuery()) {
                return Serving.verified(rows.next() ? rows.getString(1) : "no row");
            }
        }
    }

    Mono<String> queryOn(EventLoop loop) {
        return Mono.usingWhen(r2dbc.computeIfAbsent(loop, this::poolOn).create(), Database::query, Connection::close);
    }

    private static Mono<String> query(Connection connection) {
        return Flux.from(connection.createStatement(R2DBC_QUERY).bind(0, ORDER).execute())
                .concatMap(result -> result.map(row -> Serving.verified(row.get(0, String.class))))
                .single();
    }

    private ConnectionPool poolOn(EventLoop loop) {
        var connections = new PostgresqlConnectionFactory(PostgresqlConnectionConfiguration.builder()
                .host(Serving.HOST)
                .port(port)
                .database("postgres")
                .username(user)
                .password(password)
                .loopResources(preferNative -> loop)
                .build());
        return new ConnectionPool(ConnectionPoolConfiguration.builder(connections)
                .initialSize(CONNECTIONS_PER_LOOP)
                .maxSize(CONNECTIONS_PER_LOOP)
                .customizer(pool -> pool.acquisitionScheduler(Schedulers.immediate()))
                .build());
    }
}
