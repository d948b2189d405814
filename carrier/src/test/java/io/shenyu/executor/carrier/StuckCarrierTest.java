package io.shenyu.executor.carrier;

import static io.shenyu.executor.carrier.Loops.PATIENCE;
import static io.shenyu.executor.carrier.Loops.await;
import static io.shenyu.executor.carrier.Loops.eventually;
import static io.shenyu.executor.carrier.Loops.on;
import static org.assertj.core.api.Assertions.assertThat;

import io.shenyu.executor.TaskContext;
import io.shenyu.executor.TaskHandle;
import io.shenyu.executor.TaskOptions;
import io.shenyu.executor.TaskTimeoutException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

/** What holds even before the watchdog steps in. */
class StuckCarrierTest extends OnEachTransport {

    @Test
    void deadlinesHooksAndOtherLoopsDoNotNeedTheCarrier() {
        var pin = new Pin();
        var hooked = new CompletableFuture<Void>();
        var pinning = submitFromLoop(() -> {
            TaskContext.current().onCancel(() -> hooked.complete(null));
            return pin.holdCarrier(
                    () -> carried.submit(() -> "never", TaskOptions.defaults().withTimeout(Duration.ofMillis(50))));
        });
        TaskHandle<?> behind = (TaskHandle<?>) await(pin.entered);

        assertThat(behind.completion())
                .failsWithin(PATIENCE)
                .withThrowableThat()
                .havingCause()
                .isInstanceOfSatisfying(
                        TaskTimeoutException.class,
                        timeout -> assertThat(timeout.started()).isFalse());
        assertThat(Loops.resultOf(Loops.submitFrom(otherLoop, carried, () -> "elsewhere")))
                .isEqualTo("elsewhere");
        pinning.cancel();
        await(hooked);
        assertThat(carried.stats().runningAfterCancellation()).isOne();

        pin.release();
        eventually(() -> assertThat(carried.stats().active()).isZero());
        assertThat(on(loop, () -> "alive")).isEqualTo("alive");
    }
}
