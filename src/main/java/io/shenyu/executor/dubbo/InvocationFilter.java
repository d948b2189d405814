package io.shenyu.executor.dubbo;

import io.shenyu.executor.Registration;
import io.shenyu.executor.TaskContext;
import io.shenyu.executor.internal.OngoingTask;
import org.apache.dubbo.common.constants.CommonConstants;
import org.apache.dubbo.common.extension.Activate;
import org.apache.dubbo.rpc.Invocation;
import org.apache.dubbo.rpc.InvokeMode;
import org.apache.dubbo.rpc.Invoker;
import org.apache.dubbo.rpc.Result;
import org.apache.dubbo.rpc.cluster.filter.ClusterFilter;
import org.apache.dubbo.rpc.support.RpcUtils;

/**
 * Marks the invocations of a {@link DubboTask}, and the synchronous ones of an inline call, before a cluster such as the
 * forking one hands them to other threads. Public only so that Dubbo can load it.
 */
@Activate(group = CommonConstants.CONSUMER)
public final class InvocationFilter implements ClusterFilter {

    /** Called by Dubbo. */
    public InvocationFilter() {}

    @Override
    public Result invoke(Invoker<?> invoker, Invocation invocation) {
        if (CallGuard.attachTo(invocation) != null
                || !(TaskContext.find().orElse(null) instanceof OngoingTask task && task.isInline())
                || RpcUtils.getInvokeMode(invoker.getUrl(), invocation) != InvokeMode.SYNC) {
            return invoker.invoke(invocation);
        }
        // A plain call, such as a controller's. Dubbo would answer the task's interrupt by sending it again.
        try (Registration deferral = task.deferInterrupt();
                CallGuard guard = CallGuard.open(task)) {
            CallGuard.attachTo(invocation);
            return invoker.invoke(invocation);
        }
    }
}
