package io.shenyu.executor.carrier.spring;

import org.springframework.boot.autoconfigure.condition.ConditionOutcome;
import org.springframework.boot.autoconfigure.condition.SpringBootCondition;
import org.springframework.context.annotation.ConditionContext;
import org.springframework.core.type.AnnotatedTypeMetadata;

/** Matches if the property lists a domain. {@code ConditionalOnProperty} would miss a YAML list and match an empty value. */
final class OnCarriedDomainsCondition extends SpringBootCondition {

    @Override
    public ConditionOutcome getMatchOutcome(ConditionContext context, AnnotatedTypeMetadata metadata) {
        return CarriedDomains.listedIn(context.getEnvironment()).isEmpty()
                ? ConditionOutcome.noMatch(CarriedDomains.PROPERTY + " lists no domain")
                : ConditionOutcome.match(CarriedDomains.PROPERTY + " lists a domain");
    }
}
