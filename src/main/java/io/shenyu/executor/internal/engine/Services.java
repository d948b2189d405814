package io.shenyu.executor.internal.engine;

import io.shenyu.executor.ContextPropagator;
import io.shenyu.executor.internal.Threads;
import io.shenyu.executor.internal.Timer;
import java.util.List;

/** What the domains of one executor share. None of it is a budget. */
record Services(
        Timer timer,
        Threads deliveryThreads,
        Listeners listeners,
        List<ContextPropagator> propagators,
        JdbcDrivers drivers) {}
