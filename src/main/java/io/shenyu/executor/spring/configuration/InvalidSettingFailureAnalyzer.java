package io.shenyu.executor.spring.configuration;

import io.shenyu.executor.internal.Quoted;
import io.shenyu.executor.internal.engine.Engine;
import org.jspecify.annotations.Nullable;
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
        Engine.UnknownDomainException unknown = findCause(rootFailure, Engine.UnknownDomainException.class);
        if (invalid == null && unknown != null) {
            invalid = InvalidSettingException.unknownDomain(
                    "The domain " + Quoted.text(unknown.name()) + " is unknown.", unknown.name(), unknown.choices());
        }
        return invalid == null ? null : new FailureAnalysis(invalid.problem(), invalid.fix(), rootFailure);
    }
}
