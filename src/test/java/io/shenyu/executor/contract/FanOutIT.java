package io.shenyu.executor.contract;

import static io.shenyu.executor.TaskRejectedException.Reason.QUEUE_FULL;
import static io.shenyu.executor.contract.Outcomes.await;
import static io.shenyu.executor.contract.Outcomes.awaitTermination;
import static io.shenyu.executor.contract.Outcomes.cancellationOf;
import static io.shenyu.executor.contract.Outcomes.failureOf;
import static io.shenyu.executor.contract.Outcomes.inBackground;
import static io.shenyu.executor.contract.Outcomes.rejectionOf;
import static io.shenyu.executor.contract.Outcomes.resultOf;
import static io.shenyu.executor.contract.Outcomes.staysIncomplete;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.shenyu.executor.Domain;
import io.shenyu.executor.TaskHandle;
import io.shenyu.executor.TaskOptions;
import java.io.IOException;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Clause 19, Fan-out. */
class FanOutIT extends Contract {

    private static final int MANY = 100_000;

    private final Queue<Object> disposed = new ConcurrentLinkedQueue<>();

    @Test
    void allSpansDomainsKeepsInputOrderAndUsesNoSlotOrThread() {
        var executor = build(builder().domain("db", limits(1, 0)).domain("cache", limits(1, 0)));
        var slow = child("slow", executor.domain("db"));
        var quick = child(null, executor.domain("cache"));
        var threadsBefore = threads.names();

        var all = TaskHandle.all(handles(slow, quick));

        assertThat(threads.names()).isEqualTo(threadsBefore);
        quick.finish();
        slow.finish();
        assertThat(resultOf(all)).containsExactly("slow", null);
        awaitTermination(all);
        assertThat(disposed).isEmpty();
        assertThat(executor.domains()).map(domain -> domain.stats().submitted()).containsOnly(1L);
    }

    @Test
    void allOfNothingSucceedsAndFirstSuccessOfNothingIsRefused() {
        var all = TaskHandle.all(List.of());

        assertThat(resultOf(all)).isEmpty();
        awaitTermination(all);
        assertThatIllegalArgumentException()
                .isThrownBy(() -> TaskHandle.firstSuccess(List.of()))
                .withMessageContaining("firstSuccess");
    }

    @Test
    void allFailsFastCancelsTheRestAndDisposesOfEverySuccess() {
        var domain = domain(3, 0);
        var thrown = new IOException();
        var early = child("early", domain);
        var failing = held().then(throwing(thrown)).startIn(domain);
        var late = child("late", domain);
        var all = TaskHandle.all(handles(early, failing, late));

        early.finish();
        failing.release();

        assertThat(failureOf(all)).isSameAs(thrown);
        cancellationOf(late.handle());
        assertThat(resultOf(early.handle())).isEqualTo("early");
        staysIncomplete(all.termination());
        late.release();
        awaitTermination(all);
        assertThat(disposed).containsExactlyInAnyOrder("early", "late");
    }

    @Test
    void aChildThatWasRejectedFailsAll() {
        var domain = domain(1, 0);
        var running = held().startIn(domain);

        var all = TaskHandle.all(List.of(running.handle(), domain.submit(held())));

        assertThat(rejectionOf(all).reason()).isEqualTo(QUEUE_FULL);
        cancellationOf(running.handle());
    }

    @Test
    void firstSuccessSkipsFailuresCancelsTheRestAndDisposesOfTheLosers() {
        var domain = domain(3, 0);
        var failing = held().then(throwing(new IOException())).startIn(domain);
        var loser = child("loser", domain);
        var winner = child("winner", domain);
        var first = TaskHandle.firstSuccess(handles(failing, loser, winner));

        failing.finish();
        winner.release();

        assertThat(resultOf(first)).isEqualTo("winner");
        cancellationOf(loser.handle());
        staysIncomplete(first.termination());
        loser.release();
        awaitTermination(first);
        assertThat(disposed).containsExactly("loser");
    }

    @Test
    void firstSuccessDisposesOfASuccessThatTheChildsOwnCompletionCarried() {
        var domain = domain(2, 0);
        var children = List.of(child("one", domain), child("other", domain));
        children.forEach(Held::finish);

        var first = TaskHandle.firstSuccess(children.stream().map(Held::handle).toList());

        awaitTermination(first);
        assertThat(List.of(resultOf(first), disposed.remove())).containsExactlyInAnyOrder("one", "other");
        assertThat(disposed).isEmpty();
    }

    @Test
    void ifAllFailFirstSuccessReportsTheFirstFailureUnchangedAndListenersHearTheOthers() {
        var executor = executor(2, 0);
        var events = Events.of(executor);
        var domain = executor.domain("db");
        var sooner = new IOException("sooner");
        var later = new IOException("later");
        var failsLater = held().then(throwing(later)).startIn(domain);
        var failsSooner = domain.submit(throwing(sooner));
        failureOf(failsSooner);
        var first = TaskHandle.firstSuccess(List.of(failsLater.handle(), failsSooner));

        failsLater.release();

        assertThat(failureOf(first)).isSameAs(sooner);
        assertThat(sooner).hasNoSuppressedExceptions();
        assertThat(events.completions)
                .map(event -> event.failure().orElseThrow())
                .containsExactly(sooner, later);
    }

    @Test
    void aHandleThatAnotherFanOutOwnsIsRefusedAndNothingIsTaken() {
        var domain = domain(2, 0);
        var owned = held().startIn(domain);
        var free = held().startIn(domain);
        var first = TaskHandle.all(List.of(owned.handle(), owned.handle()));

        assertThatIllegalArgumentException()
                .isThrownBy(() -> TaskHandle.firstSuccess(List.of(free.handle(), owned.handle())))
                .withMessageContaining("one fan-out");

        var second = TaskHandle.all(List.of(free.handle()));
        owned.release();
        free.release();
        assertThat(resultOf(first)).containsExactly("done", "done");
        assertThat(resultOf(second)).containsExactly("done");
    }

    @Test
    void childrenMayFailWithOneAndTheSameException() {
        var domain = domain(2, 0);
        var shared = new IOException();

        var first = TaskHandle.firstSuccess(List.of(domain.submit(throwing(shared)), domain.submit(throwing(shared))));

        assertThat(failureOf(first)).isSameAs(shared).hasNoSuppressedExceptions();
    }

    @Test
    void cancellingAFanOutOrCompletingItsFutureCancelsItsChildren() {
        List<Consumer<TaskHandle<?>>> ways = List.of(
                TaskHandle::cancel,
                fanOut -> fanOut.completion().toCompletableFuture().complete(null));
        for (var way : ways) {
            var domain = domain(2, 0);
            var ofAll = child("of all", domain);
            var ofFirst = child("of first", domain);
            var fanOuts = List.of(TaskHandle.all(handles(ofAll)), TaskHandle.firstSuccess(handles(ofFirst)));

            fanOuts.forEach(way);

            for (var child : List.of(ofAll, ofFirst)) {
                cancellationOf(child.handle());
                child.release();
            }
            fanOuts.forEach(Outcomes::awaitTermination);
            assertThat(disposed).containsExactlyInAnyOrder("of all", "of first");
            disposed.clear();
        }
    }

    @Test
    void terminationWaitsForTheDisposerOfAnUnreturnedSuccess() {
        var domain = domain(2, 0);
        var disposer = gate();
        var succeeded = domain.submit(() -> "done", TaskOptions.defaults().withDisposer(result -> disposer.pass()));
        awaitTermination(succeeded);
        var all = TaskHandle.all(List.of(succeeded, domain.submit(held())));

        await(inBackground(all::cancel));

        disposer.awaitArrivals(1);
        staysIncomplete(all.termination());
        disposer.open();
        awaitTermination(all);
    }

    @Test
    void aBlockedCallbackOnTheFanOutDelaysNeitherTheCancellationsNorItsTermination() {
        var domain = domain(2, 0);
        var callback = gate();
        var winner = held().startIn(domain);
        var loser = held().startIn(domain);
        var first = TaskHandle.firstSuccess(handles(winner, loser));
        first.completion().thenRun(callback::pass);

        winner.release();

        callback.awaitArrivals(1);
        await(loser.interrupted());
        awaitTermination(first);
    }

    @Test
    void aBlockedCallbackOnOneChildDelaysTheCancellationOfNoOther() {
        var domain = domain(3, 0);
        var callback = gate();
        var children = Stream.generate(() -> held().startIn(domain)).limit(3).toList();
        var all = TaskHandle.all(children.stream().map(Held::handle).toList());
        children.get(1).handle().completion().whenComplete((result, failure) -> callback.pass());

        inBackground(all::cancel);

        callback.awaitArrivals(1);
        children.forEach(child -> await(child.interrupted()));
        awaitTermination(all);
    }

    @Test
    void aNestedFanOutHandsItsResultsBackToTheirDisposers() {
        var domain = domain(3, 0);
        var one = child("one", domain);
        var other = child("other", domain);
        var inner = TaskHandle.all(List.of(one.handle(), TaskHandle.firstSuccess(handles(other))));
        List.of(one, other).forEach(Held::finish);
        resultOf(inner);

        var outer = TaskHandle.<Object>all(List.of(inner, domain.submit(throwing(new IOException()))));

        awaitTermination(outer);
        assertThat(disposed).containsExactlyInAnyOrder("one", "other");
    }

    @Test
    void aChildThatIsListedTwiceIsNotBothReturnedAndDisposedOf() {
        var child = child("done", domain(1, 0));
        var first = TaskHandle.firstSuccess(handles(child, child));

        child.release();

        assertThat(resultOf(first)).isEqualTo("done");
        awaitTermination(first);
        assertThat(disposed).isEmpty();
    }

    @Test
    void handlesThatAreNotOursAreOnlyCancelledAndTheirFailuresUnwrapped() {
        var thrown = new IOException();
        var closed = new AtomicBoolean();
        var succeeded = Foreign.of(CompletableFuture.<AutoCloseable>completedFuture(() -> closed.set(true)));
        var undecided = Foreign.of(new CompletableFuture<>());
        var failed = Foreign.of(CompletableFuture.failedFuture(thrown).thenApply(wrapped -> wrapped));

        var all = TaskHandle.<Object>all(List.of(succeeded, undecided, failed));

        assertThat(failureOf(all)).isSameAs(thrown);
        assertThat(undecided.completion()).isCancelled();
        List.of(succeeded, failed).forEach(child -> child.termination().complete(null));
        staysIncomplete(all.termination());
        undecided.termination().complete(null);
        awaitTermination(all);
        assertThat(closed).isFalse();
    }

    @Test
    void aHundredThousandChildrenSucceedInOrder() {
        var domain = domain(4, MANY);
        var children =
                IntStream.range(0, MANY).mapToObj(i -> domain.submit(() -> i)).toList();

        var all = TaskHandle.all(children);

        assertThat(resultOf(all)).isEqualTo(IntStream.range(0, MANY).boxed().toList());
        awaitTermination(all);
    }

    @Test
    void aHundredThousandChildrenAreCancelledWithoutADeepStack() {
        var domain = domain(1, MANY);
        held().startIn(domain);
        var children =
                Stream.generate(() -> domain.submit(() -> "queued")).limit(MANY).toList();
        var stackDepth =
                children.get(MANY - 1).completion().handle((result, failure) -> new Throwable().getStackTrace().length);
        var all = TaskHandle.all(children);

        await(inBackground(children.get(0)::cancel));

        cancellationOf(all);
        awaitTermination(all);
        assertThat(await(stackDepth)).isLessThan(100);
        assertThat(domain.stats().cancelled()).isEqualTo(MANY);
    }

    @Test
    void nestingWorksUpToItsLimitAndIsRefusedBeyond() {
        var task = held().startIn(domain(1, 0));
        TaskHandle<Object> nested = task.handle();
        for (int depth = 0; depth < 128; depth++) {
            nested = TaskHandle.firstSuccess(List.of(nested));
        }
        var deepest = nested;

        assertThatIllegalArgumentException()
                .isThrownBy(() -> TaskHandle.all(List.of(deepest)))
                .withMessageContaining("128");
        task.release();
        assertThat(resultOf(deepest)).isEqualTo("done");
        awaitTermination(deepest);
    }

    @Test
    void aHundredThousandFailuresAreAllCounted() {
        var domain = domain(1, 0);
        held().startIn(domain);

        var first = TaskHandle.firstSuccess(Stream.generate(() -> domain.submit(() -> "no room"))
                .limit(MANY)
                .toList());

        assertThat(rejectionOf(first)).hasNoSuppressedExceptions();
        assertThat(domain.stats().rejected()).isEqualTo(MANY);
        awaitTermination(first);
    }

    /** Starts a child that returns its result when released, cancelled or not. */
    private Held child(Object result, Domain domain) {
        return stubborn().then(() -> result).startIn(domain, disposingTo(disposed));
    }

    private static List<TaskHandle<Object>> handles(Held... children) {
        return Stream.of(children).map(Held::handle).toList();
    }

    private record Foreign<T>(CompletableFuture<T> completion, CompletableFuture<Void> termination)
            implements TaskHandle<T> {
        static <T> Foreign<T> of(CompletableFuture<T> completion) {
            return new Foreign<>(completion, new CompletableFuture<>());
        }

        @Override
        public void cancel() {
            completion.cancel(true);
        }
    }
}
