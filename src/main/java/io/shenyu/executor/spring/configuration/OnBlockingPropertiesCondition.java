package io.shenyu.executor.spring.configuration;

import static io.shenyu.executor.spring.configuration.BlockingTaskProperties.PREFIX;

import org.springframework.boot.SpringBootVersion;
import org.springframework.boot.autoconfigure.condition.ConditionOutcome;
import org.springframework.boot.autoconfigure.condition.SpringBootCondition;
import org.springframework.context.annotation.ConditionContext;
import org.springframework.core.SpringVersion;
import org.springframework.core.type.AnnotatedTypeMetadata;

/** Matches once any of our properties is set. It is the only code of ours that runs on a Spring that is too old. */
public final class OnBlockingPropertiesCondition extends SpringBootCondition {

    @Override
    public ConditionOutcome getMatchOutcome(ConditionContext context, AnnotatedTypeMetadata metadata) {
        if (!Settings.existIn(context.getEnvironment())) {
            return ConditionOutcome.noMatch("no property under " + PREFIX + " is set");
        }
        SupportedVersions.check(SpringBootVersion.getVersion(), SpringVersion.getVersion());
        return ConditionOutcome.match("a property under " + PREFIX + " is set");
    }
}
