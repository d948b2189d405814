package io.shenyu.executor.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.zaxxer.hikari.HikariDataSource;
import com.zaxxer.hikari.pool.ProxyConnection;
import java.sql.CallableStatement;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.postgresql.PGConnection;

/** The guard passes everything on, and gives out an unguarded object only when asked for one by type. */
class DelegationTest extends OnEachServer {

    @Test
    void theDataSourceStandsInForThePool() throws Exception {
        HikariDataSource pool = pool(1, server.url());
        DataSource source = GuardedDataSource.of(pool);

        try (Connection outsideATask = source.getConnection()) {
            assertThat(outsideATask.isWrapperFor(ProxyConnection.class)).isTrue();
        }
        assertThat(GuardedDataSource.of(source)).isSameAs(source);
        assertThat(source.unwrap(DataSource.class)).isSameAs(source);
        assertThat(source.unwrap(HikariDataSource.class)).isSameAs(pool);
        assertThat(source.isWrapperFor(HikariDataSource.class)).isTrue();
        assertThat(source.isWrapperFor(String.class)).isFalse();
        assertThatThrownBy(() -> GuardedDataSource.of(null)).hasMessage("pool must not be null");
        ((AutoCloseable) source).close();
        assertThat(pool.isClosed()).isTrue();
    }

    @Test
    void everyWayBackLeadsToTheGuardedObjects() throws Exception {
        DataSource source = guardedPool(1);
        inTask(() -> {
            try (Connection connection = source.getConnection();
                    PreparedStatement query = connection.prepareStatement("SELECT id FROM account");
                    Statement insert = connection.createStatement();
                    CallableStatement call = connection.prepareCall("{? = call abs(?)}")) {
                assertThat(query.getConnection()).isSameAs(connection).isEqualTo(connection);
                assertThat(call.getConnection()).isSameAs(connection);
                assertThat(query.executeQuery().getStatement()).isSameAs(query);
                query.execute();
                ResultSet rows = query.getResultSet();
                assertThat(rows.getStatement()).isSameAs(query);
                insert.executeUpdate("INSERT INTO entry VALUES (1)", Statement.RETURN_GENERATED_KEYS);
                assertThat(insert.getGeneratedKeys().getStatement()).isSameAs(insert);

                DatabaseMetaData metaData = connection.getMetaData();
                assertThat(metaData.getConnection()).isSameAs(connection);
                Statement drivers =
                        metaData.getTables(null, null, "entry", null).getStatement();
                assertThat(drivers == null ? connection : drivers.getConnection())
                        .isSameAs(connection);

                assertThat(connection.unwrap(Connection.class)).isSameAs(connection);
                assertThat(query.unwrap(Statement.class)).isSameAs(query);
                assertThat(rows.unwrap(ResultSet.class)).isSameAs(rows);
                return null;
            }
        });
    }

    @Test
    void theDriversOwnTypesAndErrorsComeThrough() throws Exception {
        DataSource source = guardedPool(1);
        Class<?> driverType = product == Product.POSTGRES ? PGConnection.class : org.mariadb.jdbc.Connection.class;
        inTask(() -> {
            Connection connection = source.getConnection();
            assertThat(connection.isWrapperFor(driverType)).isTrue();
            assertThat(connection.unwrap(driverType)).isInstanceOf(driverType);
            assertThatThrownBy(() -> Sql.execute(connection, "INSERT INTO account VALUES (1, 0)"))
                    .isInstanceOfSatisfying(
                            SQLException.class, e -> assertThat(e.getSQLState()).startsWith("23"));
            connection.close();
            connection.close();
            assertThat(connection.isClosed()).isTrue();
            assertThatThrownBy(connection::createStatement).hasMessageContaining("closed");
            return null;
        });
    }
}
