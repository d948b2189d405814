package io.shenyu.executor.spring.configuration;

import static io.shenyu.executor.spring.configuration.BlockingTaskProperties.PREFIX;

import java.util.List;
import org.springframework.boot.autoconfigure.condition.ConditionOutcome;
import org.springframework.boot.autoconfigure.condition.SpringBootCondition;
import org.springframework.context.annotation.ConditionContext;
import org.springframework.core.type.AnnotatedTypeMetadata;

/** Matches once any of our properties is set. A misspelt one counts, so that it is reported instead of ignored. */
public final class OnBlockingPropertiesCondition extends SpringBootCondition {

    @Override
    public ConditionOutcome getMatchOutcome(ConditionContext context, AnnotatedTypeMetadata metadata) {
        return Settings.typedIn(context.getEnvironment()).stream().allMatch(List::isEmpty)
                ? ConditionOutcome.noMatch("no property under " + PREFIX + " is set")
                : ConditionOutcome.match("a property under " + PREFIX + " is set");
    }
}
