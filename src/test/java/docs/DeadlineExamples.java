package docs;

import io.grpc.ManagedChannelBuilder;
import io.grpc.ServerBuilder;
import io.shenyu.executor.BlockingTaskExecutor;
import io.shenyu.executor.grpc.DeadlineInterceptors;

/** The code of docs/deadlines.md. */
public final class DeadlineExamples {
    private DeadlineExamples() {}

    public static void intercept(
            BlockingTaskExecutor executor, ServerBuilder<?> server, ManagedChannelBuilder<?> channel) {
        server.intercept(DeadlineInterceptors.server(executor.domain("orders")));
        channel.intercept(DeadlineInterceptors.client());
    }
}
