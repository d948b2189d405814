package io.shenyu.executor.internal.engine;

import io.shenyu.executor.ContextPropagator;
import io.shenyu.executor.ExecutionMode;
import io.shenyu.executor.Fallback;
import java.time.Duration;
import java.util.Collection;
import java.util.List;

/** An executor as it was configured. */
public record ExecutorSettings(
        ExecutionMode mode,
        Fallback fallback,
        Duration shutdownGracePeriod,
        List<ContextPropagator> propagators,
        Collection<DomainSettings> domains) {}
