package io.shenyu.executor;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** A domain as it was configured. A null mode means the executor's. */
record DomainSettings(
        String name,
        int maxConcurrency,
        int maxPendingTasks,
        long maxRetainedBytes,
        Duration taskTimeout,
        @Nullable ExecutionMode mode,
        @Nullable VirtualThreadSource virtualThreads,
        boolean interruptOnCancel,
        boolean shedLateTasks) {

    static final String NAME_PATTERN = "[a-z][a-z0-9-]{0,62}";

    static void checkAtLeast(String domain, String setting, long minimum, long value) {
        if (value < minimum) {
            throw new IllegalArgumentException(
                    setting + " of domain '" + domain + "' must be at least " + minimum + ", but was " + value);
        }
    }
}
