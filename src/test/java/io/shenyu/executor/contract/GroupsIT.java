package io.shenyu.executor.contract;

import static io.shenyu.executor.TaskRejectedException.Reason.QUEUE_FULL;
import static io.shenyu.executor.contract.Outcomes.awaitTermination;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatNullPointerException;

import io.shenyu.executor.TaskOptions;
import java.lang.ref.Reference;
import java.lang.ref.WeakReference;
import java.util.List;
import java.util.Objects;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Groups share a domain as keys do, and a group's keys share its part in the same way. */
class GroupsIT extends SteppedContract {
    @Test
    void aGroupGetsNoMoreThanAKeyHoweverManyKeysItHas() {
        open(64, 0);

        assertThat(startedOf(64, i -> in("first", i))).isEqualTo(48);
        assertThat(startedOf(64, i -> in("second", i))).isEqualTo(12);
        assertThat(submit(keyed("plain")).hasStarted()).isTrue();
    }

    @Test
    void aKeyThatHangsLeavesAQuarterOfItsGroupsPartToItsSiblings() {
        open(64, 0);

        assertThat(startedOf(64, i -> in("shop", "slow"))).isEqualTo(36);
        assertThat(startedOf(64, i -> in("shop", "slower"))).isEqualTo(9);
        assertThat(submit(in("shop", "quick")).hasStarted()).isTrue();
        assertThat(submit(in("other", "slow")).hasStarted()).isTrue();
    }

    @Test
    void groupsTakeTurnsAndSoDoTheKeysOfEach() {
        open(1, 20);
        submit("first", keyed("first"));
        for (String name : List.of("Ax1", "Ax2", "Ay1", "Ay2", "Bx1", "Bx2")) {
            submit(name, in(name.charAt(0), name.charAt(1)));
        }
        submit("plain", keyed("plain"));

        assertThat(runOneByOne()).containsExactly("first", "Ax1", "Bx1", "plain", "Ay1", "Bx2", "Ax2", "Ay2");
    }

    @Test
    void aGroupThatFillsTheQueueWithManyKeysGivesWayToAnother() {
        open(1, 6);
        submit(keyed("first"));
        List<Call> flood =
                IntStream.range(0, 6).mapToObj(i -> submit(in("flood", i))).toList();

        List<Call> quiet =
                IntStream.range(0, 4).mapToObj(i -> submit(in("quiet", "only"))).toList();

        assertThat(reasons(quiet)).containsExactly(null, null, null, QUEUE_FULL);
        assertThat(reasons(flood)).filteredOn(Objects::nonNull).containsExactly(QUEUE_FULL, QUEUE_FULL, QUEUE_FULL);
    }

    @Test
    void aKeyThatFillsTheQueueGivesUpItsNewestToASibling() {
        open(1, 4);
        submit(keyed("first"));
        List<Call> flood =
                IntStream.range(0, 4).mapToObj(i -> submit(in("shop", "slow"))).toList();

        assertThat(submit(in("shop", "quick")).isWaiting()).isTrue();

        assertThat(reasons(flood)).containsExactly(null, null, null, QUEUE_FULL);
    }

    @Test
    void groupsAndTheirKeysAreHeldToTheirSharesOfTheBytes() {
        open(1_000, 0, settings -> settings.maxRetainedBytes(1_600));

        assertThat(startedOf(200, i -> in("shop", "large").withRetainedBytes(10)))
                .isEqualTo(90);
        assertThat(startedOf(200, i -> in("shop", i).withRetainedBytes(10))).isEqualTo(30);
        assertThat(submit(in("other", "small").withRetainedBytes(100)).hasStarted())
                .isTrue();
    }

    @Test
    void aGroupWithNoLiveTaskIsForgotten() {
        open(1, 0);

        Jvm.awaitCollected(finishedGroupAndKey());
    }

    @Test
    void aNullGroupOrKeyIsNamed() {
        assertThatNullPointerException().isThrownBy(() -> in(null, "key")).withMessageContaining("group");
        assertThatNullPointerException().isThrownBy(() -> in("group", null)).withMessageContaining("key");
    }

    @Test
    void aFixedCapHoldsForTheWholeGroup() {
        open(64, 0, settings -> settings.maxConcurrencyPerKey(4));

        assertThat(startedOf(10, i -> in("shop", i))).isEqualTo(4);
    }

    private List<Reference<?>> finishedGroupAndKey() {
        Object group = new Object();
        Object key = new Object();
        awaitTermination(domain.submit(() -> "done", in(group, key)));
        return List.of(new WeakReference<>(group), new WeakReference<>(key));
    }

    private long startedOf(int calls, IntFunction<TaskOptions<Object>> options) {
        return IntStream.range(0, calls)
                .mapToObj(i -> submit(options.apply(i)))
                .filter(Call::hasStarted)
                .count();
    }

    private static TaskOptions<Object> in(Object group, Object key) {
        return TaskOptions.defaults().withKey(group, key);
    }
}
