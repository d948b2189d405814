package io.shenyu.executor.carrier.spring;

import io.shenyu.executor.BlockingTaskExecutor;
import io.shenyu.executor.carrier.EventLoopCarrier;
import io.shenyu.executor.carrier.reactor.CarrierLoopResources;
import org.springframework.aot.hint.annotation.RegisterReflectionForBinding;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Conditional;
import org.springframework.core.env.Environment;
import org.springframework.http.client.ReactorResourceFactory;
import reactor.netty.resources.LoopResources;

/**
 * Once {@code shenyu.execution.carrier.domains} lists a domain, provides an {@link EventLoopCarrier}, moves Boot's Reactor
 * Netty server and clients onto its loops, and makes it the source of those domains' threads.
 */
@AutoConfiguration
@Conditional(OnCarriedDomainsCondition.class)
public final class EventLoopCarrierAutoConfiguration {

    EventLoopCarrierAutoConfiguration() {}

    @Bean
    @ConditionalOnMissingBean
    EventLoopCarrier eventLoopCarrier() {
        return EventLoopCarrier.start(LoopResources.DEFAULT_IO_WORKER_COUNT);
    }

    @Bean
    @RegisterReflectionForBinding(CarrierProperties.class)
    CarriedDomains carriedDomains(Environment environment, EventLoopCarrier carrier) {
        return new CarriedDomains(environment, carrier);
    }

    @Bean
    SmartInitializingSingleton carriedDomainsCheck(
            CarriedDomains domains, ObjectProvider<BlockingTaskExecutor> executor) {
        return () -> {
            var unused = executor.getIfAvailable(); // builds it, in a lazy application
            domains.checkAllAreDeclared();
            domains.announce();
        };
    }

    /** Where the carrier is unavailable, Reactor keeps its own loops. */
    @Bean
    static BeanPostProcessor carrierLoopsForReactor(ObjectProvider<EventLoopCarrier> carrier) {
        return new BeanPostProcessor() {
            @Override
            public Object postProcessBeforeInitialization(Object bean, String name) {
                if (bean instanceof ReactorResourceFactory resources
                        && carrier.getObject().unavailableReason().isEmpty()) {
                    resources.setUseGlobalResources(false);
                    resources.setLoopResources(new CarrierLoopResources(carrier.getObject()));
                }
                return bean;
            }
        };
    }
}
