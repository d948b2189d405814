package io.shenyu.executor.starter;

import static java.util.Objects.requireNonNullElse;

import io.shenyu.executor.Domain;
import io.shenyu.executor.spring.configuration.PluginDefaults;
import org.jspecify.annotations.Nullable;

/** The limits of the Dubbo and gRPC plugins' domains, where no property sets them. */
final class RpcDefaults implements PluginDefaults {
    /** A Dubbo call holds its slot until the reply, but no thread, and ShenYu itself sets no limit. */
    private static final int DUBBO_SLOTS = 1024;

    private static final int SHORTEST_QUEUE = 128;
    private static final long BODY_BYTES = 64L << 20;

    @Override
    public void apply(String name, @Nullable Integer slots, Domain.Builder domain) {
        if (name.equals("dubbo")) {
            domain.maxConcurrency(DUBBO_SLOTS)
                    .maxPendingTasks(Math.max(requireNonNullElse(slots, DUBBO_SLOTS), SHORTEST_QUEUE));
        } else if (name.equals("grpc")) {
            domain.maxRetainedBytes(BODY_BYTES);
        }
    }
}
