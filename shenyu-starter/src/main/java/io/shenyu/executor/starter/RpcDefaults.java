package io.shenyu.executor.starter;

import static java.util.Objects.requireNonNullElse;

import io.shenyu.executor.Domain;
import io.shenyu.executor.spring.configuration.PluginDefaults;
import org.jspecify.annotations.Nullable;

/** The limits of the Dubbo and gRPC plugins' domains where no property sets them. Stock ShenYu's only limit is its heap. */
record RpcDefaults(long heapBytes) implements PluginDefaults {
    private static final long HEAP_FOR_EACH_DUBBO_SLOT = 128 << 10;
    private static final int FEWEST_DUBBO_SLOTS = 2048;

    /** A call in flight has no thread, but one that waits for a set-up or a reconnection does. */
    private static final int MOST_DUBBO_SLOTS = 8192;

    /** Each has a thread. */
    private static final int GRPC_SLOTS = 256;

    private static final int SHORTEST_QUEUE = 128;
    private static final long FEWEST_BODY_BYTES = 64L << 20;

    @Override
    public void apply(String name, @Nullable Integer slots, Domain.Builder domain) {
        if (name.equals("dubbo") || name.equals("grpc")) {
            int byDefault = name.equals("grpc") ? GRPC_SLOTS : dubboSlots();
            domain.maxConcurrency(byDefault)
                    .maxPendingTasks(Math.max(requireNonNullElse(slots, byDefault), SHORTEST_QUEUE))
                    .maxRetainedBytes(Math.max(heapBytes / 3, FEWEST_BODY_BYTES));
        }
    }

    private int dubboSlots() {
        return (int) Math.max(FEWEST_DUBBO_SLOTS, Math.min(heapBytes / HEAP_FOR_EACH_DUBBO_SLOT, MOST_DUBBO_SLOTS));
    }
}
