package io.shenyu.executor.carrier.spring;

import static io.shenyu.executor.carrier.spring.CarrierProperties.DOMAINS;

import org.springframework.boot.autoconfigure.condition.ConditionOutcome;
import org.springframework.boot.autoconfigure.condition.SpringBootCondition;
import org.springframework.context.annotation.ConditionContext;
import org.springframework.core.type.AnnotatedTypeMetadata;
import org.springframework.util.ClassUtils;

/** Matches if the property lists a domain. {@code ConditionalOnProperty} would miss a YAML list and match an empty value. */
final class OnCarriedDomainsCondition extends SpringBootCondition {
    static final String NEW_IN_NETTY_4_2 = "io.netty.channel.IoEventLoopGroup";

    @Override
    public ConditionOutcome getMatchOutcome(ConditionContext context, AnnotatedTypeMetadata metadata) {
        if (CarrierProperties.domainsIn(context.getEnvironment()).isEmpty()) {
            return ConditionOutcome.noMatch(DOMAINS + " lists no domain");
        }
        // Checked here, because the configuration class would fail to link.
        if (!ClassUtils.isPresent(NEW_IN_NETTY_4_2, context.getClassLoader())) {
            throw new IllegalStateException("The event-loop carrier needs Netty 4.2, as Spring Boot 4 has it, and this"
                    + " application has an older one. Upgrade, or remove " + DOMAINS + ".");
        }
        return ConditionOutcome.match(DOMAINS + " lists a domain");
    }
}
