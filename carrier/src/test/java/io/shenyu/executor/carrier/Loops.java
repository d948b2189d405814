package io.shenyu.executor.carrier;

import static java.util.concurrent.TimeUnit.SECONDS;

import io.netty.channel.EventLoop;
import io.shenyu.executor.Domain;
import io.shenyu.executor.TaskHandle;
import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeoutException;
import org.awaitility.Awaitility;
import org.awaitility.core.ThrowingRunnable;

/** Does things on event loops and waits for them. Only a hang exhausts the patience. */
public final class Loops {
    public static final Duration PATIENCE = Duration.ofSeconds(30);
    public static final String CARRIER = "shenyu-carrier-";
    public static final String JDK_CARRIER = "ForkJoinPool-";

    private Loops() {}

    public static <T> T on(EventLoop loop, Callable<T> code) {
        return await(loop.submit(code));
    }

    public static <T> TaskHandle<T> submitFrom(EventLoop loop, Domain domain, Callable<T> task) {
        return on(loop, () -> domain.submit(task));
    }

    public static <T> T resultOf(TaskHandle<T> task) {
        return await(task.completion().toCompletableFuture());
    }

    public static <T> T await(Future<T> future) {
        try {
            return future.get(PATIENCE.toSeconds(), SECONDS);
        } catch (ExecutionException | InterruptedException | TimeoutException e) {
            throw new AssertionError("Expected a result", e);
        }
    }

    public static void eventually(ThrowingRunnable assertion) {
        Awaitility.await()
                .pollInSameThread()
                .dontCatchUncaughtExceptions()
                .pollInterval(Duration.ofMillis(1))
                .atMost(PATIENCE)
                .untilAsserted(assertion);
    }

    /** Returns the name of the platform thread under the current virtual one, as the JDK reports it. */
    public static String carrierName() {
        String description = Thread.currentThread().toString();
        return description.substring(description.indexOf('@') + 1);
    }
}
