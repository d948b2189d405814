package io.shenyu.executor.jdbc;

import static io.shenyu.executor.reactor.Fixtures.PATIENCE;

import com.alibaba.druid.pool.DruidDataSource;
import com.zaxxer.hikari.HikariDataSource;
import io.agroal.api.AgroalDataSource;
import io.agroal.api.configuration.supplier.AgroalDataSourceConfigurationSupplier;
import java.sql.SQLException;
import javax.sql.DataSource;
import org.apache.commons.dbcp2.BasicDataSource;

/** The pools that the guard is tested on. Each has one connection, so a lost place or a dirty session shows at once. */
enum Pool {
    HIKARI,
    TOMCAT,
    DBCP2,
    DRUID,
    AGROAL;

    DataSource open(String url) throws SQLException {
        return switch (this) {
            case HIKARI -> {
                var pool = new HikariDataSource();
                pool.setJdbcUrl(url);
                pool.setMaximumPoolSize(1);
                yield pool;
            }
            case TOMCAT -> {
                var pool = new ClosingTomcatPool();
                pool.setUrl(url);
                pool.setDriverClassName("org.postgresql.Driver");
                pool.setInitialSize(1);
                pool.setMinIdle(1);
                pool.setMaxIdle(1);
                pool.setMaxActive(1);
                yield pool;
            }
            case DBCP2 -> {
                var pool = new BasicDataSource();
                pool.setUrl(url);
                pool.setMaxTotal(1);
                pool.setMaxWait(PATIENCE);
                yield pool;
            }
            case DRUID -> {
                var pool = new DruidDataSource();
                pool.setUrl(url);
                pool.setMaxActive(1);
                pool.setMaxWait(PATIENCE.toMillis());
                pool.setTestWhileIdle(false);
                pool.setFilters("stat");
                yield pool;
            }
            case AGROAL ->
                AgroalDataSource.from(new AgroalDataSourceConfigurationSupplier()
                        .connectionPoolConfiguration(pool -> pool.maxSize(1)
                                .acquisitionTimeout(PATIENCE)
                                .connectionFactoryConfiguration(factory -> factory.jdbcUrl(url))));
        };
    }

    private static final class ClosingTomcatPool extends org.apache.tomcat.jdbc.pool.DataSource
            implements AutoCloseable {}
}
