package io.shenyu.executor.contract;

import static io.shenyu.executor.TaskRejectedException.Reason.MEMORY_LIMIT;
import static io.shenyu.executor.TaskRejectedException.Reason.QUEUE_FULL;
import static io.shenyu.executor.TaskRejectedException.Reason.TOO_LATE;
import static io.shenyu.executor.contract.Outcomes.failureOf;
import static io.shenyu.executor.contract.Outcomes.rejectionOf;
import static io.shenyu.executor.contract.Outcomes.timeoutOf;
import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;

import io.shenyu.executor.DomainStats;
import io.shenyu.executor.TaskRejectedException;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Which key gets a slot, which waits and which is evicted. A call's name is its key and a number. */
class KeySharesIT extends SteppedContract {
    @ParameterizedTest
    @CsvSource({"8, 6, 2", "16, 12, 3", "64, 48, 12"})
    void twoKeysThatHangTakeWhatTheManualSays(int slots, int first, int second) {
        open(slots, 0);

        assertThat(submit("a", slots)).filteredOn(Call::hasStarted).hasSize(first);
        assertThat(submit("b", slots)).filteredOn(Call::hasStarted).hasSize(second);
    }

    @Test
    void aLoneKeyGetsThreeQuartersOfTheSlotsAndTwoLeaveOneFromSixteenUp() {
        for (int slots : new int[] {1, 2, 3, 4, 5, 7, 15, 16, 17, 18, 19, 20, 21, 31, 33, 199}) {
            open(slots, 0);
            submit("a", slots);
            assertThat(4 * started.size()).isBetween(3 * slots, 3 * slots + 3);

            submit("b", slots);
            assertThat(slots < 16 || submit("quiet").hasStarted())
                    .as("with %d slots", slots)
                    .isTrue();
        }
    }

    @Test
    void tasksWithoutAKeyIgnoreTheReserve() {
        open(16, 0);

        submit("a", 16);
        submit(NO_KEY, 16);

        assertThat(started).hasSize(16);
        assertThat(domain.stats().rejected()).isEqualTo(16);
    }

    @Test
    void aKeyOverItsShareTakesPlacesAndNoMoreThanThereAre() {
        open(16, 5);

        submit("a", 30);

        Contract.assertLoad(domain, 12, 5);
        assertThat(rejectionOf(submit("a").handle))
                .hasMessage("Domain 'db' rejected the task (QUEUE_FULL): 12 of 16 slots are taken, and 5 of 5 places in"
                        + " the queue. Busiest keys: 'a' (12 active, 5 pending)");
    }

    @Test
    void waitingKeysTakeTurnsEachInItsOwnOrderAndTasksWithoutOneShareATurn() {
        open(1, 20);

        submit("first");
        submit("a", 3);
        submit("b", 2);
        submit(NO_KEY, 3);

        assertThat(runOneByOne()).containsExactly("first1", "a1", "b1", "-1", "a2", "b2", "-2", "a3", "-3");
    }

    @Test
    void aKeyKeepsItsTurnIfItsFirstTaskIsCancelled() {
        open(1, 20);
        submit("first");
        List<Call> a = submit("a", 2);
        submit("b");

        a.get(0).cancel();

        assertThat(runOneByOne()).containsExactly("first1", "a2", "b1");
    }

    @ParameterizedTest
    @ValueSource(strings = {"flood", NO_KEY})
    void theKeyWithTheMostPlacesGivesUpItsNewestUntilTheTwoAreLevel(String flood) {
        open(1, 5);
        List<Call> flooding = submit(flood, 5);
        Call light = submit("light");

        List<Call> newcomers = submit("new", 4);

        assertThat(reasons(flooding.subList(1, 5))).containsExactly(null, null, QUEUE_FULL, QUEUE_FULL);
        assertThat(reasons(newcomers)).containsExactly(null, null, QUEUE_FULL, QUEUE_FULL);
        assertThat(light.isWaiting()).isTrue();
        assertThat(domain.stats())
                .returns(5, DomainStats::pending)
                .returns(4L, DomainStats::rejected)
                .returns(10L, DomainStats::submitted);
    }

    @Test
    void aKeyGivesWayToATaskWithoutOne() {
        open(1, 3);
        List<Call> flooding = submit("flood", 4);

        assertThat(submit(NO_KEY).isWaiting()).isTrue();

        assertThat(reasons(flooding)).containsExactly(null, null, null, QUEUE_FULL);
    }

    @Test
    void aSinglePlaceGoesToTheKeyThatHasNoSlot() {
        open(1, 1);
        submit("flood", 2);

        assertThat(submit("quiet").isWaiting()).isTrue();

        assertThat(reasons(List.of(submit("flood"), submit("third")))).containsOnly(QUEUE_FULL);
    }

    @Test
    void tasksWithoutAKeyGiveWayNewestFirstAsTheyComeAndGo() {
        open(1, 4);
        List<Call> early = submit(NO_KEY, 5);
        submit("a").cancel();
        Call late = submit(NO_KEY);

        submit("b");
        submit("c");

        assertThat(reasons(List.of(late))).containsOnly(QUEUE_FULL);
        assertThat(reasons(early)).containsExactly(null, null, null, QUEUE_FULL, QUEUE_FULL);
    }

    @Test
    void aViewsTasksNeitherGiveWayNorOutwaitTheLimit() throws Exception {
        open(1, 3, settings -> settings.maxQueueWait(ofMillis(5)));
        Call first = submit(NO_KEY);
        var view = domain.newExecutorService();
        var futures = IntStream.range(0, 3).mapToObj(i -> view.submit(() -> i)).toList();

        assertThat(reasons(List.of(submit("quiet")))).containsOnly(QUEUE_FULL);
        kit.advance(ofMillis(50));
        first.finish();

        for (int i = 0; i < 3; i++) {
            assertThat(futures.get(i).get()).isEqualTo(i);
        }
    }

    @Test
    void nobodyGivesUpAPlaceToATaskWhoseBytesCannotFit() {
        open(1, 2, settings -> settings.maxRetainedBytes(100));
        List<Call> flooding = List.of(retain("a", 50), retain("a", 1), retain("a", 1));

        assertThat(reasons(List.of(retain("b", Long.MAX_VALUE), retain("b", 51))))
                .doesNotContainNull();

        assertThat(reasons(flooding)).containsOnlyNulls();
    }

    @Test
    void twoKeysLeaveBytesForTheOthers() {
        open(1_000, 0, settings -> settings.maxRetainedBytes(1_600));
        for (String hog : List.of("first", "second")) {
            IntStream.range(0, 200).forEach(i -> retain(hog, 10));
        }

        assertThat(domain.stats().retainedBytes()).isEqualTo(1_200 + 300);
        assertThat(rejectionOf(retain("first", 10).handle))
                .returns(MEMORY_LIMIT, TaskRejectedException::reason)
                .hasMessageContaining("share");
        assertThat(retain("quiet", 100).hasStarted()).isTrue();
    }

    @Test
    void aCallCountsAgainstItsKeyUntilItsStageEndsEvenIfItWasCancelled() {
        open(4, 4, settings -> settings.maxConcurrencyPerKey(1));
        List<Call> a = submit("a", 2);
        assertThat(submit("b").hasStarted()).isTrue();

        a.get(0).cancel();
        assertThat(a.get(1).isWaiting()).isTrue();

        a.get(0).finish();
        assertThat(a.get(1).hasStarted()).isTrue();
    }

    @Test
    void aFixedCapReplacesTheShareAndCanChange() {
        open(16, 100, settings -> settings.maxConcurrencyPerKey(2));
        List<Call> a = submit("a", 20);
        Contract.assertLoad(domain, 2, 18);

        domain.reconfigure(settings -> settings.maxConcurrencyPerKey(16));
        Contract.assertLoad(domain, 16, 4);

        domain.reconfigure(settings -> settings.maxConcurrencyPerKey(1).maxPendingTasks(0));
        a.get(0).finish();
        Contract.assertLoad(domain, 15, 4);
        assertThat(submit("b").hasStarted()).isTrue();
        assertThat(domain.stats().rejected()).isZero();
    }

    @ParameterizedTest
    @ValueSource(strings = {"a", NO_KEY})
    void aTaskKeepsTheQueueWaitThatItWasAdmittedWith(String key) {
        open(1, 5, settings -> settings.maxQueueWait(ofMillis(100)));
        Call hasSlot = submit(key);
        Call early = submit(key);
        domain.reconfigure(settings -> settings.maxQueueWait(ofMillis(10)));
        Call late = submit(key);

        kit.advance(ofMillis(99));
        assertThat(reasons(List.of(hasSlot, early, late))).containsExactly(null, null, TOO_LATE);

        kit.advance(ofMillis(1));
        assertThat(reasons(List.of(hasSlot, early))).containsExactly(null, TOO_LATE);
        assertThat(failureOf(early.handle)).hasMessageContaining("maxQueueWait, 100 ms");
    }

    @Test
    void theQueueWaitEndsWhenTheTaskStarts() {
        open(1, 5, settings -> settings.maxQueueWait(ofMillis(100)).taskTimeout(ofMillis(500)));
        List<Call> calls = submit(NO_KEY, 2);
        kit.advance(ofMillis(99));
        calls.get(0).finish();

        kit.advance(ofMillis(400));
        assertThat(calls.get(1).isDone()).isFalse();

        kit.advance(ofMillis(1));
        assertThat(timeoutOf(calls.get(1).handle).started()).isTrue();
    }

    @Test
    void aRejectionNamesTheHeaviestOfManyKeys() {
        open(1, 1_005);
        IntStream.range(0, 1_000).forEach(key -> submit("key" + key));
        submit("flood", 6);

        assertThat(failureOf(submit("flood").handle))
                .hasMessageContaining("Busiest keys: 'flood' (0 active, 6 pending)");
    }

    @Test
    void queuedTasksCountTowardsTheirKeysShareOfTheBytes() {
        open(1, 1_000, settings -> settings.maxRetainedBytes(1_600));

        IntStream.range(0, 200).forEach(i -> retain("hog", 10));

        assertThat(domain.stats().retainedBytes()).isEqualTo(1_200);
        assertThat(retain("quiet", 100).isWaiting()).isTrue();
    }

    @Test
    void aKeysOnlyTaskMayHaveTheWholeBudget() {
        open(1, 0, settings -> settings.maxRetainedBytes(100));

        assertThat(retain("a", 100).hasStarted()).isTrue();
    }

    @ParameterizedTest
    @ValueSource(strings = {"hog", NO_KEY})
    void nobodyIsEvictedForBytes(String hog) {
        open(1, 20, settings -> settings.maxRetainedBytes(100));
        List<Call> heavy = IntStream.range(0, 7).mapToObj(i -> retain(hog, 10)).toList();

        assertThat(reasons(List.of(retain("new", 31)))).containsOnly(MEMORY_LIMIT);

        assertThat(reasons(heavy)).containsOnlyNulls();
    }

    private Call submit(String key) {
        return submit(key, 1).get(0);
    }

    private List<Call> submit(String key, int count) {
        return IntStream.rangeClosed(1, count)
                .mapToObj(i -> submit(key + i, keyed(key)))
                .toList();
    }

    private Call retain(String key, long bytes) {
        return submit(keyed(key).withRetainedBytes(bytes));
    }
}
