package io.shenyu.executor.carrier;

import static io.shenyu.executor.carrier.Loops.await;
import static io.shenyu.executor.carrier.Loops.eventually;
import static io.shenyu.executor.carrier.Loops.on;
import static io.shenyu.executor.carrier.Loops.resultOf;
import static org.assertj.core.api.Assertions.assertThat;

import io.shenyu.executor.TaskContext;
import io.shenyu.executor.TaskHandle;
import java.lang.management.ManagementFactory;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.ReentrantLock;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The loop and its tasks share one thread, and neither may lose its turn. */
@SuppressWarnings("ThreadPriorityCheck")
class TurnsTest extends OnEachTransport {
    private static final int ROUNDS = 20_000;

    @Test
    void aWakeUpIsNeverLostWhereverItFindsTheLoopOnItsWayToTheSelector() {
        var ping = new Semaphore(0);
        var pongs = new AtomicInteger();
        var task = submitFromLoop(() -> {
            while (pongs.get() < ROUNDS) {
                ping.acquire();
                pongs.incrementAndGet();
            }
            return pongs.get();
        });

        var random = new Random(1);
        for (int round = 1; round <= ROUNDS; round++) {
            spin(random.nextInt(10_000));
            ping.release();
            for (long start = System.nanoTime(); pongs.get() < round; Thread.yield()) {
                assertThat(System.nanoTime() - start)
                        .as("wait in round %d", round)
                        .isLessThan(Loops.PATIENCE.toNanos());
            }
        }

        assertThat(resultOf(task)).isEqualTo(ROUNDS);
    }

    @Test
    void tasksOnTwoLoopsWakeEachOther() {
        var ping = new Semaphore(0);
        var pong = new Semaphore(1);

        var here = submitFromLoop(() -> relay(ping, pong));
        var there = Loops.submitFrom(otherLoop, carried, () -> relay(pong, ping));

        assertThat(resultOf(TaskHandle.all(List.of(here, there)))).containsOnly(ROUNDS);
    }

    @Test
    void theLoopDoesNotWaitForAFloodOfReadyTasksToPass() {
        var flood = new CompletableFuture<Void>();
        var done = new AtomicInteger();
        var doneAtNextTurn = new CompletableFuture<Integer>();
        for (int i = 0; i < 1_000; i++) {
            submitFromLoop(() -> {
                flood.get();
                if (done.incrementAndGet() == 1) {
                    loop.execute(() -> doneAtNextTurn.complete(done.get()));
                }
                spin(doneAtNextTurn.isDone() ? 0 : 10 * Carrier.SLICE_NANOS);
                return null;
            });
        }
        eventually(() -> assertThat(flood.getNumberOfDependents()).isEqualTo(1_000));

        loop.execute(() -> flood.complete(null));

        assertThat(await(doneAtNextTurn)).isLessThan(1_000);
    }

    @Test
    void aBurstOfQuickTasksInOneTurnOfTheLoopDoesNotOverflowTheDomain() {
        carried.resize(64, 128);

        var burst = on(
                loop,
                () -> Stream.generate(() -> carried.submit(() -> "quick"))
                        .limit(2_000)
                        .toList());

        assertThat(resultOf(TaskHandle.all(burst))).containsOnly("quick");
    }

    @Test
    void theLoopGetsItsTurnAmongTasksThatAreAlwaysReady() {
        var flood = Stream.generate(() -> submitFromLoop(() -> {
                    while (!TaskContext.current().isCancelled()) {
                        Thread.yield();
                    }
                    return null;
                }))
                .limit(100)
                .toList();

        assertThat(on(loop, () -> "turn")).isEqualTo("turn");
        flood.forEach(TaskHandle::cancel);
    }

    @Test
    void tasksGetTheirTurnOnALoopThatIsNeverIdle() {
        var stop = new AtomicBoolean();
        loop.execute(new Runnable() {
            @Override
            public void run() {
                if (!stop.get()) {
                    loop.execute(this);
                }
            }
        });

        assertThat(resultOf(submitFromLoop(() -> stop.getAndSet(true)))).isFalse();
    }

    @Test
    @SuppressWarnings("LockNotBeforeTry") // the lock dies with the test
    void aHandlerMayWaitForALockOrAMonitorThatOneOfItsTasksHolds() {
        var lock = new ReentrantLock();
        var monitor = new Object();
        var held = new CompletableFuture<Void>();
        var wanted = new CompletableFuture<Void>();
        submitFromLoop(() -> {
            synchronized (monitor) {
                lock.lock();
                held.complete(null);
                wanted.join();
                lock.unlock();
                Thread.sleep(1);
            }
            return null;
        });
        await(held);

        assertThat(on(loop, () -> {
                    wanted.complete(null);
                    lock.lock();
                    lock.unlock();
                    synchronized (monitor) {
                        return "both";
                    }
                }))
                .isEqualTo("both");
    }

    @Test
    void anIdleCarrierUsesNoCpu() {
        resultOf(submitFromLoop(() -> "done"));
        eventually(TurnsTest::assertNoCpuIsUsed);
    }

    @SuppressWarnings("deprecation") // threadId() is not in Java 17
    static void assertNoCpuIsUsed() throws InterruptedException {
        long[] ids = carrierThreads().mapToLong(Thread::getId).toArray();
        var threads = (com.sun.management.ThreadMXBean) ManagementFactory.getThreadMXBean();
        long[] before = threads.getThreadCpuTime(ids);
        Thread.sleep(120);
        assertThat(threads.getThreadCpuTime(ids)).isNotEmpty().isEqualTo(before);
    }

    private static int relay(Semaphore from, Semaphore to) throws InterruptedException {
        int round = 0;
        for (; round < ROUNDS; round++) {
            from.acquire();
            to.release();
        }
        return round;
    }

    private static void spin(long nanos) {
        for (long start = System.nanoTime(); System.nanoTime() - start < nanos; ) {
            Thread.onSpinWait();
        }
    }
}
