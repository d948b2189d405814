package io.shenyu.executor.spring.jdbc;

import javax.sql.DataSource;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.boot.jdbc.metadata.DataSourcePoolMetadataProvider;
import org.springframework.core.InfrastructureProxy;

/** Shows the real pool to Boot's {@code jdbc.connections} meters. They read a private field, which no proxy can forward. */
final class PoolMetadata implements BeanPostProcessor {

    @Override
    public Object postProcessAfterInitialization(Object bean, String name) {
        // Boot's providers are lambdas. One that has a class of its own may be injected by that class.
        if (bean instanceof DataSourcePoolMetadataProvider provider
                && bean.getClass().isHidden()) {
            return (DataSourcePoolMetadataProvider) dataSource -> provider.getDataSourcePoolMetadata(
                    dataSource instanceof InfrastructureProxy proxy
                                    && proxy.getWrappedObject() instanceof DataSource pool
                            ? pool
                            : dataSource);
        }
        return bean;
    }
}
