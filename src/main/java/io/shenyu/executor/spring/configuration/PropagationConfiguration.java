package io.shenyu.executor.spring.configuration;

import io.micrometer.context.ContextRegistry;
import io.micrometer.context.ThreadLocalAccessor;
import io.micrometer.tracing.Tracer;
import io.shenyu.executor.micrometer.BlockingTaskTracing;
import io.shenyu.executor.reactor.ContextAllowList;
import io.shenyu.executor.spring.BlockingTaskExecutorCustomizer;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingClass;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Lazy;
import org.springframework.core.Ordered;
import org.springframework.core.annotation.Order;
import org.springframework.util.ClassUtils;

/** Carries context to tasks. The allow-list precedes tracing, because it restores the span that tracing takes as parent. */
final class PropagationConfiguration {
    private PropagationConfiguration() {}

    /** Asks at run time, and not by a condition: Spring AOT decides those at build time, where there is no agent. */
    static final class Agent {

        @Bean
        @Order(Ordered.HIGHEST_PRECEDENCE)
        BlockingTaskExecutorCustomizer blockingTaskAgentTrace() {
            return builder -> {
                if (ClassUtils.isPresent(AgentTrace.CONTEXT, AgentTrace.class.getClassLoader())) {
                    builder.addPropagator(new AgentTrace());
                }
            };
        }
    }

    static final class Defaults {

        /** Outside the allow-list, so that an accessor of the application's has the last word. */
        @Bean
        @Order(Ordered.HIGHEST_PRECEDENCE + 1)
        BlockingTaskExecutorCustomizer blockingTaskDefaultPropagator(DefaultContext context) {
            return builder -> builder.addPropagator(context::wrap);
        }

        @Bean
        DefaultContext blockingTaskDefaultContext(Settings settings, BeanFactory beans) {
            return new DefaultContext(settings.properties(), beans);
        }
    }

    @ConditionalOnClass(ContextRegistry.class)
    static final class AllowList {
        private static final String TRACE_KEY = "micrometer.observation";

        @Bean
        ListedAccessors blockingTaskAccessors(Settings settings, ObjectProvider<ThreadLocalAccessor<?>> beans) {
            return new ListedAccessors(
                    beans.orderedStream().toList(), settings.properties().contextKeys());
        }

        @Bean
        @Order(Ordered.HIGHEST_PRECEDENCE + 2)
        BlockingTaskExecutorCustomizer blockingTaskContextAllowList(ListedAccessors accessors) {
            ContextRegistry registry = accessors.registry();
            Set<String> keys = new LinkedHashSet<>(accessors.keys());
            if (registry.getThreadLocalAccessors().stream().anyMatch(accessor -> TRACE_KEY.equals(accessor.key()))) {
                keys.add(TRACE_KEY);
            }
            try {
                var allowList = ContextAllowList.of(registry, keys);
                return builder -> builder.addPropagator(allowList);
            } catch (IllegalArgumentException e) {
                throw new InvalidSettingException(
                        BlockingTaskProperties.PREFIX + ".context-keys is invalid: " + e.getMessage(),
                        "Correct the key, or declare a ThreadLocalAccessor bean that has it.",
                        e);
            }
        }
    }

    @ConditionalOnMissingClass("io.micrometer.context.ContextRegistry")
    @Lazy(false)
    static final class NoAllowList {

        NoAllowList(Settings settings) {
            List<String> keys = settings.properties().contextKeys();
            if (!keys.stream().allMatch(Mdc.KEY::equalsIgnoreCase)) {
                throw new InvalidSettingException(
                        BlockingTaskProperties.PREFIX + ".context-keys is set, but nothing can carry those keys.",
                        "Add the dependency io.micrometer:context-propagation.");
            }
        }
    }

    @ConditionalOnClass(Tracer.class)
    static final class Tracing {

        @Bean
        @Order(Ordered.HIGHEST_PRECEDENCE + 3)
        @ConditionalOnMissingBean(BlockingTaskTracing.class)
        BlockingTaskExecutorCustomizer blockingTaskTracing(ObjectProvider<Tracer> tracers) {
            return builder -> tracers.ifAvailable(tracer -> builder.addPropagator(new BlockingTaskTracing(tracer)));
        }
    }
}
