package io.shenyu.executor.internal.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Named.named;

import io.shenyu.executor.TaskEvent.Outcome;
import io.shenyu.executor.internal.engine.LoadSimulation.Call;
import io.shenyu.executor.internal.engine.LoadSimulation.Scenario;
import io.shenyu.executor.internal.engine.LoadSimulation.Traffic;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Clause 22, beside plain FIFO on the same calls. Every backend here takes about 100 ms when it is healthy. */
class SheddingTest {
    private static final long SEED = 20270101;
    private static final int SECONDS = 12;
    private static final int CAPACITY = 640;

    static Stream<Named<Traffic>> steadyBackends() {
        return Stream.of(
                named("100 ms", (random, second) -> new Call(100, 250)),
                named("50 to 150 ms", (random, second) -> new Call(random.nextDouble(50, 150), 250)));
    }

    static Stream<Named<Traffic>> awkwardBackends() {
        return Stream.of(
                named("exponential", (random, second) -> new Call(100 * random.nextExponential(), 250)),
                named("log-normal", (random, second) -> new Call(60 * Math.exp(random.nextGaussian()), 250)),
                named("Pareto", (random, second) -> new Call(30 / Math.pow(1 - random.nextDouble(), 0.7), 250)),
                named("peaks at 20 and 200", (random, second) -> new Call(random.nextBoolean() ? 20 : 200, 250)),
                named("peaks at 10 and 500", (random, second) -> new Call(random.nextInt(5) > 0 ? 10 : 500, 250)),
                named("half of the calls hang", (random, second) -> new Call(random.nextBoolean() ? 80 : 5_000, 250)),
                named(
                        "mixed timeouts",
                        (random, second) -> new Call(random.nextDouble(50, 150), 80 << random.nextInt(5))),
                named(
                        "quick calls have short timeouts",
                        (random, second) -> random.nextBoolean() ? new Call(15, 60) : new Call(185, 1_000)),
                named(
                        "ten times slower, then recovers",
                        (random, second) -> new Call(random.nextDouble(50, 150) * (isOutage(second) ? 10 : 1), 250)),
                named(
                        "ten times slower within the deadline",
                        (random, second) -> new Call(random.nextDouble(50, 150) * (isOutage(second) ? 10 : 1), 2_000)),
                named("hangs, then recovers", (random, second) -> new Call(isOutage(second) ? 30_000 : 100, 250)));
    }

    static Stream<Named<Traffic>> allBackends() {
        return Stream.concat(steadyBackends(), awkwardBackends());
    }

    private static boolean isOutage(double second) {
        return second >= 4 && second < 8;
    }

    @ParameterizedTest
    @MethodSource("steadyBackends")
    void threeTimesOverloadStillUsesTheCapacity(Traffic backend) {
        var overload = new Scenario(64, 128, 3 * CAPACITY, SECONDS, false, backend);

        assertThat(successes(overload, true)).isGreaterThan((int) (0.95 * CAPACITY * SECONDS));
        assertThat(successes(overload, false)).isLessThan((int) (0.65 * CAPACITY * SECONDS));
    }

    @ParameterizedTest
    @MethodSource("allBackends")
    void isNeverMeaningfullyWorseThanFifo(Traffic backend) {
        for (Scenario scenario : List.of(
                new Scenario(64, 128, 3 * CAPACITY, SECONDS, false, backend),
                new Scenario(64, 128, 1.1 * CAPACITY, SECONDS, false, backend),
                new Scenario(64, 32, 2 * CAPACITY, SECONDS, false, backend),
                new Scenario(64, 128, 2 * CAPACITY, SECONDS, true, backend),
                new Scenario(4, 100, 80, 60, false, backend))) {
            assertThat(successes(scenario, true)).as("%s", scenario).isGreaterThanOrEqualTo((int)
                    (0.97 * successes(scenario, false)));
        }
    }

    @ParameterizedTest
    @MethodSource("allBackends")
    void belowCapacityShedsNothingThatWouldHaveSucceeded(Traffic backend) {
        var scenario = new Scenario(64, 128, 0.85 * CAPACITY, 4, false, backend);
        List<Outcome> fifo = LoadSimulation.run(scenario, false, SEED);
        List<Outcome> shedding = LoadSimulation.run(scenario, true, SEED);

        assertThat(IntStream.range(0, fifo.size())
                        .filter(call -> fifo.get(call) == Outcome.SUCCEEDED && shedding.get(call) == Outcome.REJECTED))
                .isEmpty();
    }

    private static int successes(Scenario scenario, boolean shed) {
        return Collections.frequency(LoadSimulation.run(scenario, shed, SEED), Outcome.SUCCEEDED);
    }
}
