package io.shenyu.executor.dubbo;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.apache.dubbo.common.constants.CommonConstants.PROVIDER;

import io.shenyu.executor.internal.InboundDeadline;
import java.util.Arrays;
import java.util.concurrent.CompletionStage;
import org.apache.dubbo.common.extension.Activate;
import org.apache.dubbo.rpc.Filter;
import org.apache.dubbo.rpc.Invocation;
import org.apache.dubbo.rpc.Invoker;
import org.apache.dubbo.rpc.Result;
import org.apache.dubbo.rpc.support.RpcUtils;

/**
 * Shortens a provider's tasks to the time that its consumer waits, if that has set {@code enable-timeout-countdown}. Public
 * only so that Dubbo can load it.
 */
@Activate(group = PROVIDER)
public final class ProviderFilter implements Filter {

    /** Called by Dubbo. */
    public ProviderFilter() {}

    @Override
    public Result invoke(Invoker<?> invoker, Invocation invocation) {
        long millis = RpcUtils.getTimeout(invocation, -1);
        if (millis < 0) {
            return invoker.invoke(invocation);
        }
        long nanos = MILLISECONDS.toNanos(millis);
        // What a synchronous method submits may be meant to outlast its answer.
        try (var inbound = returnsFuture(invoker, invocation)
                ? InboundDeadline.forAllTasks(nanos)
                : InboundDeadline.forCalls(nanos, task -> {})) {
            return invoker.invoke(invocation);
        }
    }

    private static boolean returnsFuture(Invoker<?> invoker, Invocation invocation) {
        String name = RpcUtils.getMethodName(invocation);
        for (var method : invoker.getInterface().getMethods()) {
            if (method.getName().equals(name)
                    && Arrays.equals(method.getParameterTypes(), invocation.getParameterTypes())) {
                return CompletionStage.class.isAssignableFrom(method.getReturnType());
            }
        }
        return false;
    }
}
