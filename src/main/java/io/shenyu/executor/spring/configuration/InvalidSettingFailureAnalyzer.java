package io.shenyu.executor.spring.configuration;

import static io.shenyu.executor.spring.configuration.BlockingTaskProperties.PREFIX;

import io.shenyu.executor.BlockingTaskExecutor;
import io.shenyu.executor.internal.Quoted;
import io.shenyu.executor.internal.engine.UnknownDomainException;
import io.shenyu.executor.spring.BlockingPlugins;
import io.shenyu.executor.testing.ExecutorTestKit;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.NoSuchBeanDefinitionException;
import org.springframework.boot.diagnostics.AbstractFailureAnalyzer;
import org.springframework.boot.diagnostics.FailureAnalysis;
import org.springframework.core.Ordered;
import org.springframework.core.annotation.Order;

/** Prints the mistake and its fix in place of a stack trace. It precedes Boot's analyzers, which would match a cause. */
@Order(Ordered.HIGHEST_PRECEDENCE)
public final class InvalidSettingFailureAnalyzer extends AbstractFailureAnalyzer<Throwable> {

    @Override
    protected @Nullable FailureAnalysis analyze(Throwable rootFailure, Throwable same) {
        InvalidSettingException invalid = findCause(rootFailure, InvalidSettingException.class);
        UnknownDomainException unknown = findCause(rootFailure, UnknownDomainException.class);
        if (invalid == null && unknown != null) {
            invalid = InvalidSettingException.unknownDomain(
                    "The domain " + Quoted.text(unknown.name()) + " is unknown.", unknown.name(), unknown.choices());
        }
        if (invalid == null) {
            invalid = explain(findCause(rootFailure, NoSuchBeanDefinitionException.class));
        }
        return invalid == null ? null : new FailureAnalysis(invalid.problem(), invalid.fix(), rootFailure);
    }

    private static @Nullable InvalidSettingException explain(@Nullable NoSuchBeanDefinitionException missing) {
        Class<?> type = missing == null || missing.getNumberOfBeansFound() > 0 ? null : missing.getBeanType();
        if (type == BlockingTaskExecutor.class || type == BlockingPlugins.class) {
            return new InvalidSettingException(
                    "The application needs a " + type.getSimpleName()
                            + " bean. There is one only once a property under " + PREFIX + " is set.",
                    "Declare a domain, for example with " + PREFIX
                            + ".domains.orders-db.max-concurrency=20. If you have,"
                            + " see that BlockingTaskAutoConfiguration is not excluded, or left out by a test slice.");
        }
        if (type == ExecutorTestKit.class) {
            return new InvalidSettingException(
                    "The application needs an ExecutorTestKit bean, and there is none.",
                    "Set " + PREFIX
                            + ".test-kit=true for the test, and declare no BlockingTaskExecutor bean of your own.");
        }
        return null;
    }
}
