package io.shenyu.executor.starter;

import io.micrometer.core.instrument.binder.MeterBinder;
import io.prometheus.client.CollectorRegistry;
import io.shenyu.executor.spring.BlockingPlugins;
import io.shenyu.executor.spring.BlockingTaskAutoConfiguration;
import java.util.List;
import org.apache.shenyu.web.handler.ShenyuWebHandler;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnProperty;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Lazy;

/** Moves plugins in a ShenYu gateway once a property under {@code shenyu.execution.blocking} is set. */
@AutoConfiguration(after = BlockingTaskAutoConfiguration.class)
@ConditionalOnClass(ShenyuWebHandler.class)
public final class ShenyuStarterAutoConfiguration {
    ShenyuStarterAutoConfiguration() {}

    @Bean
    static ExtLibExemption blockingPluginExtLibExemption() {
        return new ExtLibExemption();
    }

    @Bean
    @ConditionalOnBean(BlockingPlugins.class)
    static PluginMover blockingPluginMover(ObjectProvider<BlockingPlugins> plugins) {
        return new PluginMover(plugins);
    }

    @Bean
    static RpcDefaults blockingPluginDefaults() {
        return new RpcDefaults(Runtime.getRuntime().maxMemory());
    }

    @Bean
    @ConditionalOnBean(BlockingPlugins.class)
    RefusalWriter blockingPluginRefusalWriter() {
        return new RefusalWriter();
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(CollectorRegistry.class)
    @ConditionalOnProperty(name = "shenyu.metrics.enabled", havingValue = "true")
    static final class Metrics {

        @Bean
        @Lazy(false)
        @ConditionalOnBean(BlockingPlugins.class)
        MeterExport blockingPluginMeterExport(List<MeterBinder> binders) {
            return new MeterExport(binders).register();
        }
    }
}
