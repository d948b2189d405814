package io.shenyu.executor.carrier;

import static io.shenyu.executor.carrier.Loops.JDK_CARRIER;
import static io.shenyu.executor.carrier.Loops.await;
import static io.shenyu.executor.carrier.Loops.eventually;
import static io.shenyu.executor.carrier.Loops.resultOf;
import static org.assertj.core.api.Assertions.assertThat;

import io.shenyu.executor.TaskHandle;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.Test;

/** A task outlives its loop. */
class ShutdownTest extends OnEachTransport {

    @Test
    void blockedAndQueuedTasksFinishOnTheJdksScheduler() {
        carried.resize(1, 1);
        var release = new CompletableFuture<Void>();
        var blocked = submitFromLoop(() -> {
            release.get();
            return Loops.carrierName();
        });
        var queued = submitFromLoop(Loops::carrierName);

        carrier.close();
        assertThat(carrier.group().isTerminated()).isTrue();
        eventually(() -> assertThat(carrierThreads()).isEmpty());
        release.complete(null);

        assertThat(resultOf(blocked)).startsWith(JDK_CARRIER);
        assertThat(resultOf(queued)).startsWith(JDK_CARRIER);
    }

    @RepeatedTest(50)
    @SuppressWarnings("ThreadPriorityCheck")
    void noContinuationIsLostWhileTheLoopTerminates() {
        var tasks = IntStream.range(0, 20)
                .mapToObj(number -> submitFromLoop(() -> {
                    // Some are rescheduled by the carrier itself, the others by the JDK's timer thread.
                    while (carrier.currentLoop().isPresent()) {
                        if (number % 2 == 0) {
                            Thread.yield();
                        } else {
                            LockSupport.parkNanos(1_000);
                        }
                    }
                    return Loops.carrierName();
                }))
                .toList();

        carrier.close();

        assertThat(resultOf(TaskHandle.all(tasks))).allMatch(name -> name.startsWith(JDK_CARRIER));
    }

    @Test
    void aLoopMayCloseItsCarrier() {
        await(loop.submit(carrier::close));

        await(carrier.group().terminationFuture());
        assertThat(carrier.group().isTerminated()).isTrue();
    }

    @Test
    void aTaskMayCloseItsCarrierAndWaitForThat() {
        assertThat(resultOf(submitFromLoop(() -> {
                    carrier.close();
                    return carrier.group().isTerminated();
                })))
                .isTrue();
    }
}
