package io.shenyu.executor.internal.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.shenyu.executor.TaskEvent.Outcome;
import io.shenyu.executor.internal.engine.Load.Backend;
import io.shenyu.executor.internal.engine.Load.Batches;
import io.shenyu.executor.internal.engine.Load.Change;
import io.shenyu.executor.internal.engine.Load.Healthy;
import io.shenyu.executor.internal.engine.Load.Kind;
import io.shenyu.executor.internal.engine.Load.Shape;
import io.shenyu.executor.internal.engine.Load.Stall;
import io.shenyu.executor.internal.engine.Load.Steady;
import io.shenyu.executor.internal.engine.SheddingReport.Comparison;
import io.shenyu.executor.internal.engine.SheddingReport.Mix;
import io.shenyu.executor.internal.engine.SheddingReport.Scenario;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Shedding beside plain FIFO on the same simulated calls. {@link SheddingReport} runs thousands of loads more. */
class SheddingTest {
    private static final long SEED = 1;

    @ParameterizedTest
    @EnumSource
    void anOverloadedDomainUsesItsCapacityWithinTwoTimeoutsOfAChange(Scenario scenario) {
        for (int slots : new int[] {16, 64}) {
            assertThat(scenario.partOfCapacity(slots, 3, true, SEED)).isGreaterThan(0.95);
            assertThat(scenario.partOfCapacity(slots, 10, true, SEED)).isGreaterThan(0.95);
            assertThat(scenario.partOfCapacity(slots, 3, false, SEED)).isLessThan(0.65);
        }
    }

    @ParameterizedTest
    @EnumSource
    void mixedTimeoutsUseTheCapacityAndNoKindPaysForIt(Mix mix) {
        for (Shape shape : List.of(Shape.FIXED, Shape.UNIFORM)) {
            Load load = mix.load(shape, 32);
            int[] fifo = LoadSimulation.successes(load, false, SEED);
            int[] shedding = LoadSimulation.successes(load, true, SEED);

            // There FIFO already uses three quarters, and the policy cannot always tell that from more.
            boolean unclear = mix == Mix.HALF_250_HALF_1000 && shape == Shape.UNIFORM;
            assertThat(Mix.partOfCapacity(load, shedding)).isGreaterThan(unclear ? 0.7 : 0.9);
            for (int kind = 0; kind < fifo.length; kind++) {
                assertThat(shedding[kind]).isGreaterThan((int) (0.9 * fifo[kind]));
            }
        }
    }

    @Test
    void noKindOfCallDoesMuchWorseThanUnderFifo() {
        List<Comparison> loads =
                LongStream.range(0, 40).mapToObj(Comparison::of).toList();

        assertThat(loads).allMatch(load -> load.worstKind() >= 0.9);
        assertThat(loads).filteredOn(load -> load.worstKind() < 0.98).hasSizeLessThanOrEqualTo(1);
        assertThat(loads).anyMatch(load -> load.allKinds() > 2);
    }

    @ParameterizedTest
    @EnumSource(mode = EnumSource.Mode.EXCLUDE, names = "SOME_HANG")
    void aDomainThatKeepsUpIsPlainFifo(Shape shape) {
        var kinds = List.of(new Kind(250, shape, 100));

        assertIsPlainFifo(new Load(16, 128, new Steady(100 / 16.0 / 0.85), kinds, new Healthy(), 20_000));
    }

    @Test
    void aBurstOutwaitsAColdStart() {
        var kinds = List.of(new Kind(3_000, Shape.FIXED, 100));
        var load = new Load(64, 128, new Batches(190, 1), kinds, new Stall(0, 2_000), 1);

        assertThat(LoadSimulation.successes(load, true, SEED)).containsExactly(190);
    }

    @Test
    void aStallOrAnOutageCostsNoMoreThanUnderFifo() {
        var kinds = List.of(new Kind(3_000, Shape.UNIFORM, 100));
        for (Backend backend : List.of(new Stall(2_000, 4_700), new Change(2_000, 12_000, 1_000))) {
            assertIsPlainFifo(new Load(256, 4_096, new Steady(1), kinds, backend, 16_000));
        }
    }

    @Test
    void aFewCallsWithAnotherTimeoutAreNeverShed() {
        var usual = new Kind(0.97, 250, 0, Shape.FIXED, 100, false, 0);
        var hurried = new Kind(0.03, 150, 0, Shape.FIXED, 10, false, 0);
        var load = new Load(64, 10_000, new Steady(0.5), List.of(usual, hurried), new Healthy(), 10_000);

        assertThat(count(load, 0, Outcome.SUCCEEDED)).isGreaterThan((int) (0.9 * 6_400));
        assertThat(count(load, 1, Outcome.REJECTED)).isZero();
    }

    @Test
    void quickCallsDoNotPayForSlowOnesWithTheSameTimeout() {
        var quick = new Kind(0.5, 250, 0, Shape.FIXED, 50, false, 0);
        var slow = new Kind(0.5, 250, 0, Shape.FIXED, 150, false, 0);
        var load = new Load(64, 128, new Steady(0.4), List.of(quick, slow), new Healthy(), 20_000);

        assertThat(count(load, 0, Outcome.SUCCEEDED))
                .isGreaterThan((int) (0.98 * LoadSimulation.successes(load, false, SEED)[0]));
    }

    @Test
    void aFloodingKeyIsShedAndAQuietOneIsNot() {
        var flooding = new Kind(0.97, 250, 0, Shape.FIXED, 200, false, 1);
        var quiet = new Kind(0.03, 250, 0, Shape.FIXED, 10, false, 1);
        // With two slots there is no reserve, so the quiet key waits too.
        var load = new Load(2, 128, new Steady(10), List.of(flooding, quiet), new Healthy(), 60_000);

        assertThat(count(load, 0, Outcome.SUCCEEDED)).isGreaterThan((int) (0.8 * 600));
        assertThat(count(load, 1, Outcome.REJECTED)).isZero();
    }

    @Test
    void aQuietKeyLosesNothingBesideOneThatHangs() {
        var hanging = new Kind(0.97, 250, 0, Shape.FIXED, 60_000, false, 1);
        var quiet = new Kind(0.03, 250, 0, Shape.UNIFORM, 20, false, 1);
        for (int slots : new int[] {4, 16, 64}) {
            var load = new Load(slots, 128, new Steady(25.0 / slots), List.of(hanging, quiet), new Healthy(), 20_000);

            assertThat(LoadSimulation.successes(load, true, SEED)[1])
                    .isPositive()
                    .isGreaterThanOrEqualTo(LoadSimulation.successes(load, false, SEED)[1]);
        }
    }

    @Test
    void tenantsWhoOverloadADomainTogetherAreAllServed() {
        var tenant = new Kind(0.5, 250, 0, Shape.UNIFORM, 100, false, 1);
        var crowd = new Kind(1, 250, 0, Shape.UNIFORM, 100, false, 100_000);
        var two = new Load(64, 512, new Steady(0.5), List.of(tenant, tenant), new Healthy(), 5_000);
        var many = new Load(64, 512, new Steady(0.5), List.of(crowd), new Healthy(), 5_000);

        assertThat(count(two, 0, Outcome.SUCCEEDED)).isGreaterThan((int) (0.35 * 3_200));
        assertThat(count(two, 1, Outcome.SUCCEEDED)).isGreaterThan((int) (0.35 * 3_200));
        assertThat(count(many, 0, Outcome.SUCCEEDED)).isGreaterThan((int) (0.9 * 3_200));
    }

    @Test
    void callsThatHaveOnlyTheRestOfTheirCallersTimeUseTheCapacity() {
        var kinds = List.of(new Kind(1, 1_000, 0.7, Shape.FIXED, 300, false, 0, true));
        var load = new Load(30, 1_000, new Steady(10 / 3.0), kinds, new Healthy(), 30_000);

        assertThat(count(load, 0, Outcome.SUCCEEDED)).isGreaterThan((int) (0.9 * 3_000));
        assertThat(LoadSimulation.successes(load, false, SEED)[0]).isLessThan((int) (0.5 * 3_000));
    }

    @Test
    void manyEqualKeysUseTheCapacity() {
        for (int keys : new int[] {20, 50, 200}) {
            var kinds = List.of(new Kind(1, 1_000, 0, Shape.FIXED, 400, false, keys));
            var load = new Load(4, 128, new Steady(10), kinds, new Healthy(), 60_000);

            assertThat(count(load, 0, Outcome.SUCCEEDED)).isGreaterThan((int) (0.9 * 600));
        }
    }

    @Test
    void smallKeysThatOverloadADomainAreShedEvenBesideAFlood() {
        var flooding = new Kind(0.6, 250, 0, Shape.FIXED, 100, false, 1);
        var crowd = new Kind(0.4, 250, 0, Shape.FIXED, 100, false, 10_000);
        var load = new Load(16, 512, new Steady(1.25), List.of(flooding, crowd), new Healthy(), 10_000);

        assertThat(count(load, 1, Outcome.SUCCEEDED)).isGreaterThan((int) (0.8 * 1_600));
    }

    @Test
    void aQuietKeyIsNotShedFromASingleSlot() {
        var flooding = new Kind(0.98, 250, 0, Shape.FIXED, 200, false, 2);
        var quiet = new Kind(0.02, 250, 0, Shape.FIXED, 10, false, 1);
        var load = new Load(1, 128, new Steady(66), List.of(flooding, quiet), new Healthy(), 400_000);

        assertThat(count(load, 0, Outcome.REJECTED)).isPositive();
        assertThat(count(load, 1, Outcome.REJECTED)).isZero();
    }

    private static void assertIsPlainFifo(Load load) {
        assertThat(history(load, true).equals(history(load, false)))
                .as("every call ends as under FIFO in %s", load)
                .isTrue();
    }

    private static int count(Load load, int kind, Outcome outcome) {
        return (int) history(load, true).stream()
                .filter(end -> end.kind == kind && end.outcome == outcome)
                .count();
    }

    private static List<End> history(Load load, boolean shed) {
        List<End> ends = new ArrayList<>();
        LoadSimulation.run(load, shed, SEED, (kind, outcome, time) -> ends.add(new End(kind, outcome, time)));
        return ends;
    }

    private record End(int kind, Outcome outcome, double time) {}
}
