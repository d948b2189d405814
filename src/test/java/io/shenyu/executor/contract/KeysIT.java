package io.shenyu.executor.contract;

import static io.shenyu.executor.TaskRejectedException.Reason.QUEUE_FULL;
import static io.shenyu.executor.TaskRejectedException.Reason.TOO_LATE;
import static io.shenyu.executor.contract.Outcomes.await;
import static io.shenyu.executor.contract.Outcomes.eventually;
import static io.shenyu.executor.contract.Outcomes.failureOf;
import static io.shenyu.executor.contract.Outcomes.inBackground;
import static io.shenyu.executor.contract.Outcomes.rejectionOf;
import static io.shenyu.executor.contract.Outcomes.resultOf;
import static io.shenyu.executor.contract.Outcomes.timeoutOf;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;

import io.shenyu.executor.Domain;
import io.shenyu.executor.TaskHandle;
import io.shenyu.executor.TaskOptions;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Keys share a domain fairly, and their own code can harm nobody else. */
class KeysIT extends Contract {

    private static final Callable<Object> EMPTY = () -> "done";

    @Test
    void aQuietKeyRunsAtOnceBesideTwoThatHang() {
        var domain = domain(16, 10);
        for (String key : List.of("first", "second")) {
            IntStream.range(0, 40).forEach(i -> stubborn().submitTo(domain, keyed(key)));
        }

        for (int i = 0; i < 100; i++) {
            assertThat(resultOf(domain.submit(EMPTY, keyed("quiet")))).isEqualTo("done");
        }
        assertLoad(domain, 15, 10);
        eventually(() -> assertThat(domain.runningTasks()).hasSize(15));
    }

    @Test
    void tasksThatAreCancelledBeforeTheyAreJudgedTakeNobodysPlace() {
        var domain = domain(8, 8);
        var goOn = holdTheWriter(domain);

        long before = Jvm.liveHeapBytes();
        for (int i = 0; i < 50_000; i++) {
            domain.submit(EMPTY, keyed("fickle")).cancel();
        }
        long kept = Jvm.liveHeapBytes() - before;
        var last = domain.submit(EMPTY, keyed("fickle"));
        goOn.complete(null);

        assertThat(resultOf(last)).isEqualTo("done");
        assertThat(domain.stats().rejected()).isZero();
        assertThat(kept / 50_000).as("bytes kept of each").isLessThan(100);
    }

    @Test
    void aCallerWhoseInterruptIsPendingRunsIfItTurnsOutToHaveASlot() {
        var domain = domain(8, 8);
        var goOn = holdTheWriter(domain);
        var call = inBackground(() -> assertDoesNotThrow(() -> {
            Thread.currentThread().interrupt();
            assertThat(domain.<Boolean>callInline(Thread::interrupted, keyed("caller")))
                    .isTrue();
        }));

        Outcomes.staysIncomplete(call);
        goOn.complete(null);

        await(call);
    }

    /** Stands for a thread that loses its core while it judges a keyed task, until the result is completed. */
    private CompletableFuture<Void> holdTheWriter(Domain domain) {
        var comparing = new CompletableFuture<Void>();
        var goOn = new CompletableFuture<Void>();
        class SlowKey {
            @Override
            public boolean equals(Object other) {
                comparing.complete(null);
                await(goOn);
                return other instanceof SlowKey;
            }

            @Override
            public int hashCode() {
                return 1;
            }
        }
        held().submitTo(domain, keyed(new SlowKey()));
        var unused = inBackground(() -> domain.submit(EMPTY, keyed(new SlowKey())));
        await(comparing);
        return goOn;
    }

    /** With two slots there is no reserve, so the quiet key needs a place that the others would take back at once. */
    @Test
    void aQuietKeyIsNeverRefusedWhileOthersFloodFlatOut() {
        var domain = domain(2, 8, settings -> settings.maxRetainedBytes(90).shedLateTasks(false));
        var flooding = new AtomicBoolean(true);
        var floods = Stream.of(keyed("flood").withRetainedBytes(10), TaskOptions.defaults())
                .map(options -> inBackground(() -> {
                    while (flooding.get()) {
                        domain.submit(KeysIT::pause, options);
                    }
                }))
                .toList();

        try {
            eventually(() -> assertThat(domain.stats().rejected()).isPositive());
            for (int i = 0; i < 200; i++) {
                assertThat(failureOf(domain.submit(EMPTY, keyed("quiet").withRetainedBytes(10))))
                        .isNull();
                assertThat(domain.stats().pending()).isLessThanOrEqualTo(8);
                // Under contention, a keyed task may be counted just after its submit has returned.
                assertBalanced(domain.stats(), i + 1, Submissions.to(domain).atMost());
            }
        } finally {
            flooding.set(false);
        }
        floods.forEach(Outcomes::await);
    }

    @Test
    void equalKeysFromManyThreadsKeepToOneCap() {
        var domain = domain(8, 8, settings -> settings.maxConcurrencyPerKey(1));
        var running = new AtomicInteger();
        Callable<Integer> counting = () -> {
            int atOnce = running.incrementAndGet();
            pause();
            running.decrementAndGet();
            return atOnce;
        };

        Stream.generate(() -> inBackground(() -> {
                    for (int i = 0; i < 300; i++) {
                        assertThat(resultOf(domain.submit(counting, keyed(new ArrayList<>(List.of("tenant"))))))
                                .isEqualTo(1);
                    }
                }))
                .limit(4)
                .toList()
                .forEach(Outcomes::await);
    }

    @Test
    void aWaitingKeyedTaskTimesOutOrOutwaitsTheLimit() {
        var domain = domain(1, 2);
        held().startIn(domain, keyed("a"));

        assertThat(timeoutOf(domain.submit(EMPTY, keyed("a").withTimeout(Duration.ofMillis(5))))
                        .started())
                .isFalse();
        domain.reconfigure(settings -> settings.maxQueueWait(Duration.ofMillis(5)));
        assertThat(rejectionOf(domain.submit(EMPTY, keyed("a"))).reason()).isEqualTo(TOO_LATE);
        assertThat(rejectionOf(domain.submit(EMPTY)).reason()).isEqualTo(TOO_LATE);
    }

    @Test
    void raisingTheCapStartsWaitingTasks() {
        var domain = domain(4, 4, settings -> settings.maxConcurrencyPerKey(1));
        held().startIn(domain, keyed("a"));
        var second = domain.submit(EMPTY, keyed("a"));

        domain.reconfigure(settings -> settings.maxConcurrencyPerKey(2));

        assertThat(resultOf(second)).isEqualTo("done");
    }

    @Test
    void aShutdownThatDoesNotDrainCancelsTheTasksThatAKeyHoldsBack() {
        var executor = build(builder()
                .domain(
                        "db",
                        limits(4, 4).andThen(db -> db.maxConcurrencyPerKey(1).drainOnShutdown(false))));
        var running = held().startIn(executor.domain("db"), keyed("a"));
        var waiting = executor.domain("db").submit(EMPTY, keyed("a"));

        var unused = executor.shutdown();

        assertThat(Outcomes.cancellationOf(waiting).byShutdown()).isTrue();
        running.release();
        assertThat(resultOf(running.handle())).isEqualTo("done");
    }

    @Test
    void aKeyWhoseCodeThrowsFailsOnlyItsOwnTask() {
        var domain = domain(2, 0);
        var broken = new IllegalStateException("broken");
        held().startIn(domain, keyed(new OddKey(() -> {}, () -> {})));
        Runnable throwing = () -> {
            throw broken;
        };

        assertThat(failureOf(domain.submit(EMPTY, keyed(new OddKey(throwing, () -> {})))))
                .isSameAs(broken);
        assertThat(failureOf(domain.submit(EMPTY, keyed(new OddKey(() -> {}, throwing)))))
                .isSameAs(broken);
        assertThat(resultOf(domain.submit(EMPTY, keyed("sound")))).isEqualTo("done");
    }

    @Test
    void aKeysCodeNeverRunsOnTheTimer() {
        var domain = domain(1, 5);
        Set<String> ranOn = ConcurrentHashMap.newKeySet();
        Runnable note = () -> ranOn.add(Thread.currentThread().getName());
        var first = held().startIn(domain, keyed(new OddKey(note, note)));

        for (int i = 0; i < 20; i++) {
            timeoutOf(domain.submit(EMPTY, keyed(new OddKey(note, note)).withTimeout(Duration.ofMillis(1))));
        }
        first.finish();

        assertThat(ranOn).isNotEmpty().noneMatch(name -> name.startsWith(OwnedThreads.TIMER));
    }

    @Test
    void aKeyWhoseEqualsBlocksHoldsUpNoSubmitterAndNoDeadline() {
        var domain = domain(1, 5);
        var first = held().startIn(domain, keyed(new OddKey(() -> {}, () -> {})));
        var gate = gate();
        var slow = inBackground(() -> resultOf(domain.submit(EMPTY, keyed(new OddKey(() -> {}, gate::pass)))));
        gate.awaitArrivals(1);

        timeoutOf(domain.submit(EMPTY, keyed("hurried").withTimeout(Duration.ofMillis(5))));
        var patient = domain.submit(EMPTY, keyed("patient"));

        gate.open();
        first.release();
        await(slow);
        assertThat(resultOf(patient)).isEqualTo("done");
    }

    @Test
    void aFloodOfNewKeysCannotPileUpBehindASlowKey() {
        var domain = domain(1, 100);
        held().startIn(domain, keyed(new OddKey(() -> {}, () -> {})));
        var gate = gate();
        var slow = inBackground(() -> domain.submit(EMPTY, keyed(new OddKey(() -> {}, gate::pass))));
        gate.awaitArrivals(1);

        long unjudged = IntStream.range(1, 50_000)
                .mapToObj(key -> domain.submit(EMPTY, keyed(key)))
                .filter(task -> !task.completion().toCompletableFuture().isDone())
                .count();

        assertThat(unjudged).isLessThan(6_000);
        gate.open();
        await(slow);
        eventually(() -> assertLoad(domain, 1, 100));
    }

    @Test
    void aKeyThatChangesStillFreesItsShare() {
        var domain = domain(2, 0, settings -> settings.maxConcurrencyPerKey(1));
        var key = new ArrayList<>(List.of("a"));
        var task = held().startIn(domain, keyed(key));

        key.add("b");
        task.finish();
        key.remove("b");

        assertThat(resultOf(domain.submit(EMPTY, keyed(key)))).isEqualTo("done");
    }

    @Test
    void aRejectionShowsAnyKeyAsOneLineAndCanBeSerialized() throws Exception {
        var domain = domain(2, 0);
        held().submitTo(domain, keyed("forged\nline" + "x".repeat(1_000)));
        held().submitTo(domain, keyed(new OddKey(() -> {}, () -> {})));

        var rejection = rejectionOf(domain.submit(EMPTY, keyed("late")));

        assertThat(rejection.reason()).isEqualTo(QUEUE_FULL);
        assertThat(rejection.getMessage())
                .contains("'forged?linexxx", "an unprintable " + OddKey.class.getName(), "(1 active, 0 pending)")
                .hasSizeLessThan(400);
        var bytes = new ByteArrayOutputStream();
        try (var out = new ObjectOutputStream(bytes)) {
            out.writeObject(rejection);
        }
        try (var in = new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray()))) {
            assertThat((Throwable) in.readObject()).hasMessage(rejection.getMessage());
        }
    }

    @Test
    void aFullStackPasses() throws Exception {
        runInChildJvm(List.of("-Xss512k", "-XX:TieredStopAtLevel=1"), KeyedRecursion.class);
    }

    /** Searching the keys at each admission or rejection would take hours, and meet the timeout. */
    @Test
    void aMillionKeysLeaveNothingBehind() {
        var domain = domain(1, 100_000);
        held().startIn(domain, keyed("stays"));
        long before = Jvm.liveHeapBytes();

        for (int round = 0; round < 5; round++) {
            fillAndCancel(domain, round * 200_000);
        }

        assertLoad(domain, 1, 0);
        eventually(
                () -> assertThat(Jvm.liveHeapBytes() - before).as("bytes left").isLessThan(4_000_000));
    }

    @Test
    void anEvictedTasksCallbacksDoNotRunOnWhoeverTookItsPlace() {
        var domain = domain(1, 2);
        held().startIn(domain);
        domain.submit(EMPTY, keyed("flood"));
        var callback =
                domain.submit(EMPTY, keyed("flood")).completion().handle((result, failure) -> Thread.currentThread());

        domain.submit(EMPTY, keyed("quiet"));

        eventually(() -> assertThat(callback).isDone());
        assertThat(await(callback).getName()).startsWith(OwnedThreads.DELIVERY);
    }

    private static void fillAndCancel(Domain domain, int firstKey) {
        List<TaskHandle<Object>> tasks = IntStream.range(firstKey, firstKey + 200_000)
                .mapToObj(key -> domain.submit(EMPTY, keyed(key)))
                .toList();
        eventually(() -> assertThat(domain.stats().rejected()).isEqualTo(firstKey / 2 + 100_000));
        tasks.forEach(TaskHandle::cancel);
    }

    private static Object pause() {
        LockSupport.parkNanos(100_000);
        return "done";
    }

    private static TaskOptions<Object> keyed(Object key) {
        return TaskOptions.defaults().withKey(key);
    }

    /** All are equal, and none can be printed. */
    private record OddKey(Runnable inHashCode, Runnable inEquals) {
        @Override
        public int hashCode() {
            inHashCode.run();
            return 0;
        }

        @Override
        public boolean equals(Object other) {
            inEquals.run();
            return other instanceof OddKey;
        }

        @Override
        public String toString() {
            inHashCode.run();
            throw new UnsupportedOperationException();
        }
    }
}
