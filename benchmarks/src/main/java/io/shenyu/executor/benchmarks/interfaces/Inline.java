package io.shenyu.executor.benchmarks.interfaces;

import io.helidon.faulttolerance.Bulkhead;
import io.helidon.faulttolerance.Timeout;
import io.shenyu.executor.benchmarks.contenders.Caller;
import io.shenyu.executor.benchmarks.contenders.Contender;
import io.shenyu.executor.benchmarks.contenders.Limits;
import io.shenyu.executor.benchmarks.contenders.Ours;
import io.shenyu.executor.benchmarks.contenders.SemaphoreAndTimer;
import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletionException;
import java.util.function.Function;

/** Calls that run on their caller, within a limit, and are interrupted at a deadline that includes the wait for a slot. */
final class Inline {
    private Inline() {}

    static Contender open(String name, Limits limits) {
        return switch (name) {
            case "platform" -> ours(Ours.open(Ours.builder(name), limits));
            case "helidon" -> helidon(limits);
            case "failsafe-bulkhead" -> Contender.open("failsafe-inline", limits);
            case "semaphore-timer" -> new SemaphoreAndTimer(limits);
            default -> throw new IllegalArgumentException("Unknown contender: " + name);
        };
    }

    private static Contender ours(Ours ours) {
        return calling(
                timeout -> {
                    var options = Ours.options(timeout);
                    return task -> ours.domain().callInline(task, options);
                },
                ours::close);
    }

    private static Contender helidon(Limits limits) {
        Bulkhead bulkhead = Bulkhead.builder()
                .limit(limits.slots())
                .queueLength(limits.queue())
                .build();
        return calling(
                duration -> {
                    Timeout timeout = Timeout.builder()
                            .timeout(duration)
                            .currentThread(true)
                            .build();
                    return task -> timeout.invoke(() -> bulkhead.invoke(() -> callUnchecked(task)));
                },
                () -> {});
    }

    private static Object callUnchecked(Callable<Object> task) {
        try {
            return task.call();
        } catch (Exception e) {
            throw new CompletionException(e);
        }
    }

    private static Contender calling(Function<Duration, Caller> callers, Runnable closer) {
        return Contender.of(timeout -> callers.apply(timeout).asSubmitter(), closer);
    }
}
