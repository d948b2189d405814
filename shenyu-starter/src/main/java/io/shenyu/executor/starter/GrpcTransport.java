package io.shenyu.executor.starter;

import io.grpc.Context;
import io.shenyu.executor.TaskCancelledException;
import io.shenyu.executor.TaskContext;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.shenyu.common.constant.Constants;
import org.apache.shenyu.common.dto.MetaData;
import org.apache.shenyu.common.dto.convert.plugin.GrpcRegisterConfig;
import org.apache.shenyu.common.utils.Singleton;
import org.apache.shenyu.plugin.grpc.exception.ShenyuGrpcException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import reactor.core.publisher.Mono;

/**
 * ShenYu's gRPC plugin, which waits for the whole call. Cancelling the call's context stops the provider. The interrupt
 * ends the wait, since gRPC's own word of the cancellation comes through a pool that may be full or closed.
 */
final class GrpcTransport implements Transport {
    private static final long SHENYU_DEFAULT_TIMEOUT = 5_000;
    private static final Context.Key<TaskContext> TASK = Context.key("shenyu-executor task");
    private static final Logger LOG = LoggerFactory.getLogger(GrpcTransport.class);

    private final Set<TaskContext> calls = ConcurrentHashMap.newKeySet();
    private volatile boolean poolIsClosed;

    GrpcTransport() {
        if (Ancestry.logsWithLogback()) {
            AbandonedCallLogFilter.install();
        }
    }

    /** Returns whether this thread makes, or is told of, a call whose task was cut off. */
    static boolean inAbandonedCall() {
        TaskContext task = TASK.get();
        return task != null && task.isCancelled();
    }

    /** A gRPC rule has no timeout. */
    @Override
    public long timeoutMillis(Match match) {
        MetaData service = match.metaData();
        return service == null ? 0 : TimeoutField.in(service.getRpcExt()).orElse(SHENYU_DEFAULT_TIMEOUT);
    }

    @Override
    public Mono<Void> call(Match match, PluginCall plugin) {
        TaskContext task = TaskContext.current();
        Context.CancellableContext call =
                Context.current().fork().withValue(TASK, task).withCancellation();
        task.onCancel(call);
        Context before = call.attach();
        calls.add(task);
        try {
            if (poolIsClosed) { // read after the addition, so that either this or onShutdown sees the other
                throw new TaskCancelledException(task.domain(), true);
            }
            return plugin.send(match.selector());
        } catch (ShenyuGrpcException e) {
            if (task.isCancelled()) {
                throw new TaskCancelledException(task.domain(), false); // an echo, which the domain does not log
            }
            throw e;
        } finally {
            calls.remove(task);
            // Not call.detach: the plugin attaches contexts of its own, and leaves them there when the call fails.
            Context.current().detach(before);
        }
    }

    /** ShenYu closes its shared pool now. If replies come through that, none will, and waiting only delays the stop. */
    @Override
    public void onShutdown() {
        GrpcRegisterConfig config = Singleton.INST.get(GrpcRegisterConfig.class);
        if (config == null || !Constants.SHARED.equals(config.getThreadpool())) {
            return;
        }
        poolIsClosed = true;
        List<TaskContext> lost = List.copyOf(calls);
        lost.forEach(TaskContext::cancel);
        if (!lost.isEmpty()) {
            LOG.warn(
                    "Cancelled {} gRPC calls, whose replies cannot arrive once ShenYu has closed its shared pool. To let such"
                            + " calls finish, set the plugin's threadpool to cached, and server.shutdown to graceful",
                    lost.size());
        }
    }
}
