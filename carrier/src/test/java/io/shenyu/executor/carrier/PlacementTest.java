package io.shenyu.executor.carrier;

import static io.shenyu.executor.carrier.Loops.CARRIER;
import static io.shenyu.executor.carrier.Loops.JDK_CARRIER;
import static io.shenyu.executor.carrier.Loops.on;
import static io.shenyu.executor.carrier.Loops.resultOf;
import static io.shenyu.executor.carrier.Loops.submitFrom;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

/** Which thread runs where. */
class PlacementTest extends OnEachTransport {

    @Test
    void aTaskRunsOnTheCarrierOfTheLoopThatSubmittedItAlsoAfterBlocking() {
        for (var each : List.of(loop, otherLoop)) {
            String carrierOfLoop = on(each, Loops::carrierName);

            var task = submitFrom(each, carried, () -> {
                String before = Loops.carrierName();
                Thread.sleep(1);
                return List.of(before, Loops.carrierName());
            });

            assertThat(carrierOfLoop).startsWith(CARRIER);
            assertThat(resultOf(task)).containsOnly(carrierOfLoop);
            assertThat(resultOf(submitFrom(each, carried, carrier::currentLoop)))
                    .containsSame(each);
        }
        assertThat(on(loop, Loops::carrierName)).isNotEqualTo(on(otherLoop, Loops::carrierName));
    }

    @Test
    void aQueuedTaskKeepsItsLoopWhoeverFreesTheSlot() {
        carried.resize(1, 2);
        var release = new CompletableFuture<Void>();
        submitFromLoop(release::get);
        var fromOtherLoop = submitFrom(otherLoop, carried, carrier::currentLoop);
        var fromElsewhere = carried.submit(Loops::carrierName);

        release.complete(null);

        assertThat(resultOf(fromOtherLoop)).containsSame(otherLoop);
        assertThat(resultOf(fromElsewhere)).startsWith(JDK_CARRIER);
    }

    @Test
    void aTaskThatATaskSubmitsStaysOnTheLoop() {
        assertThat(resultOf(resultOf(submitFromLoop(() -> carried.submit(carrier::currentLoop)))))
                .containsSame(loop);
    }

    @Test
    void aTaskFromElsewhereUsesTheJdksScheduler() {
        assertThat(carrier.currentLoop()).isEmpty();
        assertThat(resultOf(carried.submit(Loops::carrierName))).startsWith(JDK_CARRIER);
        try (var another = EventLoopCarrier.start(1)) {
            assertThat(resultOf(submitFrom(another.group().next(), carried, Loops::carrierName)))
                    .startsWith(JDK_CARRIER);
        }
    }

    @Test
    void anotherDomainDoesNotInheritTheCarrier() {
        assertThat(resultOf(submitFrom(loop, ordinary, Loops::carrierName))).startsWith(JDK_CARRIER);
        assertThat(resultOf(resultOf(submitFromLoop(() -> ordinary.submit(Loops::carrierName)))))
                .startsWith(JDK_CARRIER);
    }

    @Test
    void aTaskInheritsNothingFromItsLoop() {
        var identity = new InheritableThreadLocal<String>();
        on(loop, () -> {
            identity.set("loop");
            return null;
        });

        assertThat(resultOf(submitFromLoop(identity::get))).isNull();
        assertThat(resultOf(submitFromLoop(() -> loop.inEventLoop()))).isFalse();
    }

    @Test
    void aGroupNeedsALoop() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> EventLoopCarrier.start(0))
                .withMessageContaining("loops");
    }
}
