package io.shenyu.executor.contract;

import static io.shenyu.executor.contract.Outcomes.await;
import static io.shenyu.executor.contract.Outcomes.eventually;
import static io.shenyu.executor.contract.Outcomes.resultOf;
import static io.shenyu.executor.contract.Outcomes.staysIncomplete;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import io.shenyu.executor.BlockingTaskExecutor;
import io.shenyu.executor.TaskContext;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;

/** Clause 7, Interrupts stay with their task. */
class InterruptsIT extends Contract {

    private final Map<String, Boolean> flagSeenBy = new ConcurrentHashMap<>();

    @Test
    void aCancelThatRacesTheEndOfOneTaskNeverInterruptsTheNext() {
        var domain = domain(1, Integer.MAX_VALUE);
        var bystanders = new AtomicInteger();
        var interrupted = new AtomicInteger();

        CancelRace.run(nearEnd -> {
            var raced = domain.submit(Executors.callable(nearEnd));
            domain.submit(() -> {
                CancelRace.dawdle();
                if (bystanders.incrementAndGet() % 100 == 0) { // a sleep in every round would take many seconds
                    LockSupport.parkNanos(1);
                }
                return Thread.interrupted() ? interrupted.incrementAndGet() : 0;
            });
            return raced;
        });

        resultOf(domain.submit(() -> "last"));
        assertThat(bystanders).hasValue(CancelRace.ROUNDS);
        assertThat(interrupted).hasValue(0);
    }

    @Test
    void aTaskThatSetsItsOwnFlagAndThrowsPassesItToNobody() {
        var executor = executorThatNotesFlags();
        var task = held().then(() -> {
                    Thread.currentThread().interrupt();
                    throw new IOException();
                })
                .startIn(executor.domain("db"));
        task.handle().completion().whenComplete((result, failure) -> noteFlag("callback"));
        task.handle().termination().thenRun(() -> noteFlag("termination"));
        executor.submit("db", Executors.callable(() -> noteFlag("next task")));

        task.release();

        assertClearFlagIn("clean-up", "listener", "callback", "termination", "next task");
    }

    @Test
    void theInterruptOfACutOffTaskEndsWithItsCode() {
        byCancelAndByTimeout(cutoff -> {
            var domain = executorThatNotesFlags().domain("db");
            var task = stubborn()
                    .then(() -> {
                        Thread.currentThread().interrupt(); // restores the flag, as well-behaved code does
                        return "late";
                    })
                    .startIn(domain, cutoff.options().withDisposer(late -> noteFlag("disposer")));
            task.handle().termination().thenRun(() -> noteFlag("termination"));
            domain.submit(Executors.callable(() -> noteFlag("next task")));

            cutoff.strike(task.handle());
            await(task.interrupted());
            task.release();

            assertClearFlagIn("clean-up", "listener", "disposer", "termination", "next task");
        });
    }

    @Test
    void aCancelDuringContextCleanUpDoesNotInterruptIt() {
        var cleanUp = gate();
        var executor = build(builder().domain("db", limits(1, 0)).addPropagator(task -> () -> {
            task.run();
            cleanUp.pass();
            noteFlag("clean-up");
        }));
        var task = executor.submit("db", () -> "done");
        cleanUp.awaitArrivals(1);

        task.cancel();
        staysIncomplete(task.termination());
        cleanUp.open();

        assertClearFlagIn("clean-up");
    }

    @Test
    void aDeferredInterruptComesWhenTheOutermostScopeCloses() {
        byCancelAndByTimeout(cutoff -> {
            var inside = gate();
            var hook = new CompletableFuture<Void>();
            var flags = new CompletableFuture<List<Boolean>>();
            var task = domain(1, 0)
                    .submit(
                            () -> {
                                boolean early;
                                TaskContext.current().onCancel(() -> hook.complete(null));
                                try (var outer = TaskContext.current().deferInterrupt()) {
                                    try (var inner = TaskContext.current().deferInterrupt()) {
                                        inside.pass();
                                    }
                                    early = Thread.currentThread().isInterrupted();
                                }
                                try {
                                    new CountDownLatch(1).await();
                                } catch (InterruptedException e) {
                                    flags.complete(List.of(early, true));
                                }
                                return null;
                            },
                            cutoff.options());
            eventually(() -> assertThat(inside.arrivals() > 0
                            || task.completion().toCompletableFuture().isDone())
                    .isTrue());

            cutoff.strike(task);
            await(hook);
            staysIncomplete(task.termination());
            inside.open();

            assertThat(await(flags)).containsExactly(false, true);
        });
    }

    @Test
    void deferringTakesBackAnInterruptThatIsStillPending() {
        var running = gate();
        var flags = new CompletableFuture<List<Boolean>>();
        var task = domain(1, 0).submit(() -> {
            running.pass();
            boolean inside;
            while (!Thread.currentThread().isInterrupted()) {
                LockSupport.park();
            }
            try (var scope = TaskContext.current().deferInterrupt()) {
                inside = Thread.currentThread().isInterrupted();
            }
            return flags.complete(List.of(inside, Thread.currentThread().isInterrupted()));
        });
        running.awaitArrivals(1);

        task.cancel();
        running.open();

        assertThat(await(flags)).containsExactly(false, true);
    }

    @Test
    void anInterruptWaitsForAClassInitialiser() {
        var initialising = held();
        var rest = held();
        var task = domain(1, 0).submit(() -> {
            new InitialiserLoader(initialising).initialise();
            return rest.call();
        });
        await(initialising.started());

        task.cancel();
        staysIncomplete(initialising.interrupted());
        staysIncomplete(task.termination());
        initialising.release();

        await(rest.interrupted());
        assertThat(initialising.interrupted()).isNotDone();
    }

    @Test
    void onlyTheTaskItselfMayHoldItsInterruptBack() {
        var context = held().startIn(domain(1, 0)).context();

        Thread.currentThread().interrupt();
        assertThatIllegalStateException().isThrownBy(context::disableInterrupt).withMessageContaining("own thread");
        assertThatIllegalStateException().isThrownBy(context::deferInterrupt).withMessageContaining("own thread");

        assertThat(Thread.interrupted()).isTrue();
    }

    /** Defines a copy of {@link SlowToInitialise}, since a class is initialised only once. */
    private static final class InitialiserLoader extends ClassLoader implements Runnable {
        private final Held initialiser;

        InitialiserLoader(Held initialiser) {
            this.initialiser = initialiser;
        }

        void initialise() throws IOException, ClassNotFoundException {
            try (var classFile = InterruptsIT.class.getResourceAsStream("InterruptsIT$SlowToInitialise.class")) {
                byte[] bytes = classFile.readAllBytes();
                Class.forName(defineClass(null, bytes, 0, bytes.length).getName(), true, this);
            }
        }

        @Override
        public void run() {
            try {
                initialiser.call();
            } catch (Exception e) {
                throw new IllegalStateException(e);
            }
        }
    }

    static final class SlowToInitialise {
        static {
            ((Runnable) SlowToInitialise.class.getClassLoader()).run();
        }

        private SlowToInitialise() {}
    }

    @Test
    void aFlagThatACallbackSetsDoesNotReachTheNextTask() {
        var domain = domain(1, 1);

        for (int i = 0; i < 100; i++) {
            var task = held().then(Thread::interrupted).startIn(domain);
            var callback = task.handle()
                    .completion()
                    .whenComplete((result, failure) -> Thread.currentThread().interrupt());
            task.release();
            assertThat(await(callback)).isEqualTo(false);
        }
    }

    private BlockingTaskExecutor executorThatNotesFlags() {
        flagSeenBy.clear();
        var executor = build(builder().domain("db", limits(1, 1)).addPropagator(task -> () -> {
            task.run();
            noteFlag("clean-up");
        }));
        executor.addListener(Events.onEach(() -> noteFlag("listener")));
        return executor;
    }

    private void noteFlag(String observer) {
        flagSeenBy.merge(observer, Thread.currentThread().isInterrupted(), Boolean::logicalOr);
    }

    private void assertClearFlagIn(String... observers) {
        eventually(() -> assertThat(flagSeenBy).containsOnlyKeys(observers));
        assertThat(flagSeenBy).doesNotContainValue(true);
    }
}
