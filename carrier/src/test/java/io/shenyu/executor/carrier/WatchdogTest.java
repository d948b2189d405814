package io.shenyu.executor.carrier;

import static io.shenyu.executor.carrier.Loops.await;
import static io.shenyu.executor.carrier.Loops.eventually;
import static io.shenyu.executor.carrier.Loops.on;
import static io.shenyu.executor.carrier.Loops.resultOf;
import static org.assertj.core.api.Assertions.assertThat;

import io.shenyu.executor.TaskHandle;
import java.time.Duration;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** A new thread takes over from a carrier that is held. */
class WatchdogTest extends OnEachTransport {

    @Override
    Duration stall() {
        return Duration.ofMillis(1);
    }

    @Test
    void theLoopAndItsOtherTasksGoOnWithoutAPinnedCarrierWhichThenEnds() {
        eventually(TurnsTest::assertNoCpuIsUsed); // so the watchdog has to be woken
        var pin = new Pin();
        var pinning = submitFromLoop(() -> pin.holdCarrier(() -> "held"));
        await(pin.entered);

        assertThat(resultOf(submitFromLoop(carrier::currentLoop))).containsSame(loop);
        assertThat(carrier.stalls()).isPositive();

        pin.release();
        assertThat(resultOf(pinning)).isEqualTo("released");
        eventually(() -> {
            // On a busy machine the loop may have been relieved too, and holds that thread until its selector returns.
            assertThat(on(loop, () -> "awake")).isEqualTo("awake");
            assertThat(carrierThreads()).as("two carriers and the watchdog").hasSize(3);
        });
        eventually(TurnsTest::assertNoCpuIsUsed);
    }

    @Test
    void aPinnedHandlerThatWaitsForItsOwnTaskIsNoDeadlock() {
        var pin = new Pin();

        assertThat(on(
                        loop,
                        () -> pin.holdCarrier(() -> carried.submit(() -> {
                            pin.release();
                            return null;
                        }))))
                .isEqualTo("released");
    }

    @Test
    void noContinuationIsLostAcrossManyTakeOvers() {
        var tasks = Stream.generate(() -> submitFromLoop(() -> {
                    for (int round = 0; round < 50; round++) {
                        // Only a new carrier can run the task that releases this one.
                        var pin = new Pin();
                        pin.holdCarrier(() -> carried.submit(() -> {
                            pin.release();
                            return null;
                        }));
                        Thread.sleep(1);
                    }
                    return "done";
                }))
                .limit(4)
                .toList();

        assertThat(resultOf(TaskHandle.all(tasks))).containsOnly("done");
        assertThat(carrier.stalls()).isGreaterThanOrEqualTo(50);
        assertThat(on(loop, () -> "alive")).isEqualTo("alive");
    }
}
