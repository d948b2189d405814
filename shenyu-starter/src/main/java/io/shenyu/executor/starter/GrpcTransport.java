package io.shenyu.executor.starter;

import io.grpc.Context;
import io.shenyu.executor.TaskCancelledException;
import io.shenyu.executor.TaskContext;
import org.apache.shenyu.common.dto.MetaData;
import org.apache.shenyu.plugin.grpc.exception.ShenyuGrpcException;
import reactor.core.publisher.Mono;

/**
 * ShenYu's gRPC plugin, which waits for the whole call. Cancelling the call's context stops the provider. The interrupt
 * ends the wait, since gRPC's own word of the cancellation comes through a pool that may be full or closed.
 */
final class GrpcTransport implements Transport {
    private static final long SHENYU_DEFAULT_TIMEOUT = 5_000;
    private static final Context.Key<TaskContext> TASK = Context.key("shenyu-executor task");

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
        try {
            return plugin.send(match.selector());
        } catch (ShenyuGrpcException e) {
            if (task.isCancelled()) {
                throw new TaskCancelledException(task.domain(), false); // an echo, which the domain does not log
            }
            throw e;
        } finally {
            // Not call.detach: the plugin attaches contexts of its own, and leaves them there when the call fails.
            Context.current().detach(before);
        }
    }
}
