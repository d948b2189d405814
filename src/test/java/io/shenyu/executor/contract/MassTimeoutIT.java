package io.shenyu.executor.contract;

import static io.shenyu.executor.contract.Outcomes.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.shenyu.executor.TaskContext;
import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Every hook runs whose scope was open at the cancellation, even if the interrupt comes before its turn. */
class MassTimeoutIT extends Contract {

    private static final int TASKS = 1_000;

    @Test
    void everyHookRunsOnceWhenAThousandTasksTimeOutTogether() {
        withShortDeadline(unit -> {
            var domain = domain(TASKS, 0);
            var registered = new AtomicInteger();
            var runs = Stream.generate(AtomicInteger::new).limit(TASKS).toList();
            long deadline = System.nanoTime() + unit.multipliedBy(10).toNanos(); // a thousand threads have to start
            var tasks = runs.stream()
                    .map(count -> domain.submit(
                            blockingWithASlowHook(registered, count),
                            within(Duration.ofNanos(deadline - System.nanoTime()))))
                    .toList();
            eventually(() -> assertThat(registered.get() == TASKS || System.nanoTime() - deadline >= 0)
                    .isTrue());
            ShortDeadline.missedIf(System.nanoTime() - deadline >= 0);

            tasks.forEach(Outcomes::timeoutOf);
            tasks.forEach(Outcomes::awaitTermination);

            assertThat(runs.stream().filter(count -> count.get() == 1).count())
                    .as("hooks that ran once")
                    .isEqualTo(TASKS);
        });
    }

    private static Callable<Object> blockingWithASlowHook(AtomicInteger registered, AtomicInteger runs) {
        return () -> {
            try (var hook = TaskContext.current().onCancel(() -> {
                runs.incrementAndGet();
                Thread.sleep(50);
            })) {
                registered.incrementAndGet();
                new CountDownLatch(1).await();
                return "unreachable";
            }
        };
    }
}
