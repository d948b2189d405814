package io.shenyu.executor.dubbo;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.apache.dubbo.common.constants.CommonConstants.CONSUMER;
import static org.apache.dubbo.common.constants.CommonConstants.DEFAULT_TIMEOUT;
import static org.apache.dubbo.common.constants.CommonConstants.TIMEOUT_KEY;
import static org.apache.dubbo.common.constants.CommonConstants.TIME_COUNTDOWN_KEY;

import java.util.Set;
import org.apache.dubbo.common.URL;
import org.apache.dubbo.common.extension.Activate;
import org.apache.dubbo.rpc.AsyncRpcResult;
import org.apache.dubbo.rpc.Filter;
import org.apache.dubbo.rpc.Invocation;
import org.apache.dubbo.rpc.InvokeMode;
import org.apache.dubbo.rpc.Invoker;
import org.apache.dubbo.rpc.Result;
import org.apache.dubbo.rpc.RpcContext;
import org.apache.dubbo.rpc.RpcContextAttachment;
import org.apache.dubbo.rpc.TimeoutCountDown;
import org.apache.dubbo.rpc.support.RpcUtils;

/**
 * Holds each attempt of a {@link DubboTask} or an inline call, retries included, to its task's deadline, and passes every other call
 * through untouched. It is the last filter, since earlier ones may wait. Public only so that Dubbo can load it.
 */
@Activate(group = CONSUMER, order = Integer.MAX_VALUE)
public final class AttemptFilter implements Filter {
    /** {@code TripleInvoker} serves these, and has a default of its own that Dubbo does not publish. */
    private static final Set<String> TRIPLE_PROTOCOLS = Set.of("tri", "grpc", "rest2");

    private static final long TRIPLE_TIMEOUT = 3_000;

    /** Called by Dubbo. */
    public AttemptFilter() {}

    @Override
    public Result invoke(Invoker<?> invoker, Invocation invocation) {
        CallGuard guard = CallGuard.attachTo(invocation);
        if (guard == null) {
            return invoker.invoke(invocation);
        }
        long millisLeft = guard.millisLeft();
        if (millisLeft == 0) {
            return AsyncRpcResult.newDefaultAsyncResult(CallGuard.unsent(invocation), invocation);
        }
        if (RpcUtils.getInvokeMode(invoker.getUrl(), invocation) == InvokeMode.SYNC) {
            return invokeWithin(millisLeft, invoker, invocation);
        }
        // Its timeout stays as it is. A shorter one would free the slot while the provider works on.
        Result result = invoker.invoke(invocation);
        if (result instanceof AsyncRpcResult sent) {
            guard.awaitWithTask(sent.getResponseFuture());
        }
        return result;
    }

    /** Follows {@code RpcUtils.calculateTimeout}, where a countdown inherited from upstream replaces any timeout. */
    private static Result invokeWithin(long millis, Invoker<?> invoker, Invocation invocation) {
        RpcContextAttachment attachments = RpcContext.getClientAttachment();
        if (attachments.getObjectAttachment(TIME_COUNTDOWN_KEY) instanceof TimeoutCountDown inherited) {
            if (inherited.timeRemaining(MILLISECONDS) <= millis) {
                return invoker.invoke(invocation);
            }
            var shorter = TimeoutCountDown.newCountDown(millis + 1, MILLISECONDS); // Dubbo reads it rounding down
            return invokeWith(TIME_COUNTDOWN_KEY, shorter, invoker, invocation);
        }
        String method = RpcUtils.getMethodName(invocation);
        URL url = invoker.getUrl();
        long byDefault = TRIPLE_PROTOCOLS.contains(url.getProtocol()) ? TRIPLE_TIMEOUT : DEFAULT_TIMEOUT;
        long configured = RpcUtils.getTimeout(url, method, attachments, invocation, byDefault);
        return configured <= millis ? invoker.invoke(invocation) : invokeWith(TIMEOUT_KEY, millis, invoker, invocation);
    }

    private static Result invokeWith(String key, Object value, Invoker<?> invoker, Invocation invocation) {
        RpcContextAttachment attachments = RpcContext.getClientAttachment();
        Object original = attachments.getObjectAttachment(key);
        attachments.setObjectAttachment(key, value);
        try {
            return invoker.invoke(invocation);
        } finally {
            attachments.setObjectAttachment(key, original); // this may be a thread that Dubbo shares between calls
        }
    }
}
