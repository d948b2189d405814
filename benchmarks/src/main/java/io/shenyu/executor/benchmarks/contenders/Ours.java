package io.shenyu.executor.benchmarks.contenders;

import io.shenyu.executor.BlockingTaskExecutor;
import io.shenyu.executor.Domain;
import io.shenyu.executor.ExecutionMode;
import io.shenyu.executor.Fallback;
import io.shenyu.executor.TaskOptions;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.logging.Level;
import java.util.logging.Logger;

/** One domain of this library. */
public record Ours(BlockingTaskExecutor executor, Domain domain) implements Contender {
    /** Held in a field, or else its level could be collected with it. */
    private static final Logger LOG = Logger.getLogger("io.shenyu.executor");

    static {
        LOG.setLevel(Level.WARNING); // the start-up line would break into the suite's progress
    }

    public static boolean isNamed(String contender) {
        return contender.equals("platform") || contender.equals("virtual");
    }

    public static BlockingTaskExecutor.Builder builder(String mode) {
        return BlockingTaskExecutor.builder()
                .mode(ExecutionMode.valueOf(mode.toUpperCase(Locale.ROOT)))
                .fallback(Fallback.FAIL);
    }

    public static Ours open(BlockingTaskExecutor.Builder builder) {
        return open(builder, Limits.DEFAULT, false, 1).getFirst();
    }

    static List<Ours> open(BlockingTaskExecutor.Builder builder, Limits limits, boolean shedding, int domains) {
        for (int i = 0; i < domains; i++) {
            builder.domain(
                    "domain-" + i,
                    domain -> domain.maxConcurrency(limits.slots())
                            .maxPendingTasks(limits.queue())
                            .shedLateTasks(shedding));
        }
        BlockingTaskExecutor executor = builder.build();
        return executor.domains().stream()
                .map(domain -> new Ours(executor, domain))
                .toList();
    }

    @Override
    public Submitter withTimeout(Duration timeout) {
        var options = TaskOptions.defaults().withTimeout(timeout);
        return task -> domain.submit(task, options).completion().toCompletableFuture();
    }

    @Override
    public long readLoad() {
        var stats = domain.stats();
        return (long) stats.active() + stats.pending();
    }

    @Override
    public void close() {
        executor.close();
    }
}
