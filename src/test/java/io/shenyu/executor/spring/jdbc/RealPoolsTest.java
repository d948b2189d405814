package io.shenyu.executor.spring.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.alibaba.druid.pool.DruidDataSource;
import com.alibaba.druid.pool.DruidPooledConnection;
import com.zaxxer.hikari.HikariDataSource;
import io.shenyu.executor.BlockingTaskExecutor;
import io.shenyu.executor.Domain;
import io.shenyu.executor.TaskCancelledException;
import io.shenyu.executor.TaskContext;
import io.shenyu.executor.jdbc.internal.PoolUsage;
import io.shenyu.executor.spring.BlockingTask;
import io.shenyu.executor.spring.BlockingTaskAutoConfiguration;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import javax.sql.DataSource;
import org.apache.commons.dbcp2.BasicDataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.beans.BeanUtils;
import org.springframework.beans.BeanWrapperImpl;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.ApplicationContext;
import org.springframework.context.annotation.Bean;

/** Boot guards the pools that people use, and they work as before. */
class RealPoolsTest {
    private static final String URL = "jdbc:h2:mem:pools";

    private final ApplicationContextRunner application = new ApplicationContextRunner()
            .withConfiguration(AutoConfigurations.of(BlockingTaskAutoConfiguration.class))
            .withPropertyValues("shenyu.execution.blocking.domains.db.task-timeout=30s");

    @ParameterizedTest
    @ValueSource(
            classes = {
                HikariDataSource.class,
                org.apache.tomcat.jdbc.pool.DataSource.class,
                BasicDataSource.class,
                DruidDataSource.class
            })
    void aCancelledTaskIsRefused(Class<? extends DataSource> type) {
        DataSource pool = BeanUtils.instantiateClass(type);
        var properties = new BeanWrapperImpl(pool);
        properties.setPropertyValue(pool instanceof HikariDataSource ? "jdbcUrl" : "url", URL);
        properties.setPropertyValue("driverClassName", "org.h2.Driver");

        application
                .withBean(DataSource.class, () -> pool, bean -> bean.setDestroyMethodName("close"))
                .run(context -> assertGuarded(context, context.getBean(type)::getConnection));
    }

    @Test
    void druidKeepsItsPropertiesFiltersStatisticsAndConnectionType() {
        application
                .withUserConfiguration(DruidConfiguration.class)
                .withPropertyValues("druid.url=" + URL, "druid.max-active=3", "druid.filters=stat,wall")
                .run(context -> {
                    DruidDataSource bean = context.getBean(DruidDataSource.class);

                    try (DruidPooledConnection connection = bean.getConnection();
                            Statement statement = connection.createStatement()) {
                        assertThat(value(connection, "SELECT 41 + 1")).isEqualTo(42);
                        assertThatThrownBy(() -> statement.execute("SELECT 1; SELECT 2"))
                                .hasMessageContaining("sql injection violation");
                        assertThat(statement.getConnection()).isSameAs(connection);
                        assertThat(connection.getOwnerThread()).isSameAs(Thread.currentThread());
                        assertThat(bean.getActiveCount()).isEqualTo(1);
                    }

                    assertThat(bean.getActiveCount()).isZero();
                    assertThat(bean.getMaxActive()).isEqualTo(3);
                    assertThat(bean.getSqlStatMap()).containsKey("SELECT 41 + 1");
                    for (Callable<Connection> way : List.<Callable<Connection>>of(
                            bean::getConnection, () -> bean.getConnection(1000), ((DataSource) bean)::getConnection)) {
                        assertGuarded(context, way);
                    }
                });
    }

    @Test
    void hikariEvictsAGuardedConnection() {
        var pool = new HikariDataSource();
        pool.setJdbcUrl(URL);
        pool.setMaximumPoolSize(1);
        application.withBean(HikariDataSource.class, () -> pool).run(context -> {
            HikariDataSource bean = context.getBean(HikariDataSource.class);
            Callable<Integer> evicting = () -> {
                Connection connection = bean.getConnection();
                int tenant = value(connection, "SELECT COALESCE(@tenant, 0)");
                connection.createStatement().execute("SET @tenant = 5");
                bean.evictConnection(connection);
                assertThat(PoolUsage.heldByCurrentThread()).doesNotContain(pool);
                return tenant;
            };

            assertThat(List.of(db(context).call(evicting), evicting.call(), evicting.call()))
                    .containsOnly(0);
        });
    }

    @Test
    void whatAnAnnotatedMethodLeavesToAnotherThreadMayBeStored() {
        var pool = new HikariDataSource();
        pool.setJdbcUrl(URL);
        application
                .withBean(HikariDataSource.class, () -> pool)
                .withBean(Entries.class)
                .run(context -> {
                    DataSource source = context.getBean(DataSource.class);
                    var stored = new CompletableFuture<Integer>();
                    var answer = new CompletableFuture<Void>();

                    Throwable told = context.getBean(Entries.class)
                            .add(source, stored, answer)
                            .handle((nothing, failure) -> failure)
                            .join();
                    answer.complete(null);

                    assertThat(stored).isCompletedWithValue(1);
                    assertThat(told)
                            .isInstanceOfSatisfying(
                                    TaskCancelledException.class,
                                    it -> assertThat(it.committed()).isTrue());
                });
    }

    private static void assertGuarded(ApplicationContext context, Callable<Connection> borrow) {
        assertThatThrownBy(() -> db(context).callInline(() -> {
                    try (Connection connection = borrow.call()) {
                        TaskContext.current().cancel();
                        return value(connection, "SELECT 1");
                    }
                }))
                .isInstanceOf(TaskCancelledException.class)
                .cause()
                .hasFieldOrPropertyWithValue("SQLState", "57014");
    }

    private static Domain db(ApplicationContext context) {
        return context.getBean(BlockingTaskExecutor.class).domain("db");
    }

    private static int value(Connection connection, String sql) throws SQLException {
        try (Statement statement = connection.createStatement();
                ResultSet rows = statement.executeQuery(sql)) {
            rows.next();
            return rows.getInt(1);
        }
    }

    public static class Entries {
        /** Is cancelled between its commit and its answer. */
        @BlockingTask("db")
        public CompletableFuture<Void> add(
                DataSource source, CompletableFuture<Integer> stored, CompletableFuture<Void> answer) {
            TaskContext task = TaskContext.current();
            return CompletableFuture.supplyAsync(() -> {
                try (Connection connection = source.getConnection();
                        Statement statement = connection.createStatement()) {
                    statement.execute("CREATE TABLE entry (id INT)");
                    connection.setAutoCommit(false);
                    int rows = statement.executeUpdate("INSERT INTO entry VALUES (1)");
                    connection.commit();
                    stored.complete(rows);
                } catch (SQLException failure) {
                    stored.completeExceptionally(failure);
                }
                task.cancel();
                return answer.join();
            });
        }
    }

    /** Druid's starter declares its pool in the same way: as a subclass in another package, which is bound and then started. */
    @EnableConfigurationProperties
    static class DruidConfiguration {
        @Bean(initMethod = "init")
        DruidWrapper dataSource() {
            return new DruidWrapper();
        }
    }

    @ConfigurationProperties("druid")
    public static class DruidWrapper extends DruidDataSource {}
}
