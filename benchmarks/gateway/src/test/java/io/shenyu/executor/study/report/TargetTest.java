package io.shenyu.executor.study.report;

import static io.shenyu.executor.harness.Verdict.MET;
import static io.shenyu.executor.harness.Verdict.MISSED;
import static io.shenyu.executor.harness.Verdict.NOISE;
import static io.shenyu.executor.study.plan.Configuration.PLATFORM;
import static io.shenyu.executor.study.plan.Configuration.STOCK;
import static org.assertj.core.api.Assertions.assertThat;

import io.shenyu.executor.harness.SavedRuns;
import io.shenyu.executor.harness.Verdict;
import io.shenyu.executor.study.data.CellData;
import io.shenyu.executor.study.data.Outcome;
import io.shenyu.executor.study.plan.Configuration;
import io.shenyu.executor.study.plan.Route;
import io.shenyu.executor.study.plan.Scenario;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TargetTest {

    /** Three runs of the base, and three on virtual threads with that change. */
    private record Comparison(Scenario scenario, Route route, Configuration base) {
        List<CellData> runs(Consumer<Recording> change) {
            List<CellData> runs = new ArrayList<>();
            for (int repetition = 0; repetition < 3; repetition++) {
                runs.add(new Recording(scenario, route)
                        .with(it -> it.configuration = base)
                        .data());
                runs.add(new Recording(scenario, route).with(change).data());
            }
            return runs;
        }

        Verdict verdict(Consumer<Recording> change) {
            return onlyTarget(runs(change)).bySpread();
        }
    }

    private static final Comparison PROMOTION = new Comparison(Scenario.STEADY, Route.GRPC, PLATFORM);
    private static final Comparison COLD = new Comparison(Scenario.COLD, Route.GRPC, PLATFORM);

    private static Target onlyTarget(List<CellData> runs) {
        List<Target> targets = Target.of(new Measurements(runs));
        assertThat(targets).hasSize(1);
        return targets.getFirst();
    }

    @Test
    void grpcNeedsTwentyTimesStocksGoodput() {
        var grpc = new Comparison(Scenario.STEADY, Route.GRPC, STOCK);

        assertThat(grpc.verdict(it -> it.goodput = 2000)).isEqualTo(MET);
        assertThat(grpc.verdict(it -> it.goodput = 1990)).isEqualTo(MISSED);
    }

    @Test
    void httpMustBeWithinFivePercentOfStock() {
        var http = new Comparison(Scenario.FLAT_OUT, Route.HTTP, STOCK);

        assertThat(http.verdict(it -> it.goodput = 96)).isEqualTo(MET);
        assertThat(http.verdict(it -> it.goodput = 94)).isEqualTo(MISSED);
        assertThat(http.verdict(it -> it.p99 = 21.2)).isEqualTo(MISSED);
    }

    @Test
    void dubboFlatOutMayLoseFivePercentOfStocksGoodput() {
        var dubbo = new Comparison(Scenario.FLAT_OUT, Route.DUBBO, STOCK);

        assertThat(dubbo.verdict(it -> it.goodput = 96)).isEqualTo(MET);
        assertThat(dubbo.verdict(it -> it.goodput = 94)).isEqualTo(MISSED);
    }

    @Test
    void httpBesideASilentRouteMustStayUnderFiftyMilliseconds() {
        var beside = new Comparison(Scenario.BESIDE_SILENT_GRPC, Route.HTTP, STOCK);

        assertThat(beside.verdict(it -> it.p99 = 49)).isEqualTo(MET);
        assertThat(beside.verdict(it -> it.p99 = 50)).isEqualTo(MISSED);
    }

    @Test
    void promotionNeedsThroughputOrMemoryAndNoWorseLatency() {
        assertThat(PROMOTION.verdict(it -> it.goodput = 116)).isEqualTo(MET);
        assertThat(PROMOTION.verdict(it -> it.rss = 336)).isEqualTo(MET);
        assertThat(PROMOTION.verdict(it -> it.goodput = 114)).isEqualTo(MISSED);
        assertThat(PROMOTION.verdict(it -> it.rss = 344)).isEqualTo(MISSED);
        assertThat(PROMOTION.verdict(it -> it.with(lean -> lean.rss = 300).goodput = 90))
                .isEqualTo(MISSED);
        assertThat(PROMOTION.verdict(it -> it.with(fast -> fast.goodput = 200).p99 = 22))
                .isEqualTo(MISSED);
    }

    @Test
    void oneStrayRunLeavesTheMediansVerdictUnsettled() {
        List<CellData> runs = PROMOTION.runs(it -> it.goodput = 120);
        runs.add(new Recording(Scenario.STEADY, Route.GRPC).data());

        assertThat(onlyTarget(runs).byMedians()).isEqualTo(MET);
        assertThat(onlyTarget(runs).bySpread()).isEqualTo(NOISE);
    }

    @Test
    void aColdVirtualGatewayMayFailNoMoreThanAPlatformOne() {
        assertThat(COLD.verdict(it -> {})).isEqualTo(MET);
        assertThat(COLD.verdict(TargetTest::failThreePercent)).isEqualTo(MISSED);
    }

    @Test
    void theReportShowsWhenAColdGatewayFailedAndWhoHadTheCores(@TempDir Path folder) throws IOException {
        Path report = new Report(COLD.runs(TargetTest::failThreePercent)).write(folder, "- Commit: abc\n");

        assertThat(report)
                .content()
                .contains("- Commit: abc", "| 3% against 0% | missed | missed |")
                .contains("| virtual | 1 | 100 | 1 | 2 | 10 | 32 | 16 | 70 | 1 | 60 |")
                .contains("| virtual | 70 | 20 | 400 | 30 | 1 | 2 | 7 | 60 |")
                .contains("| virtual | C2 CompilerThre | 1 | 0.6 | 0.25 |");
        assertThat(folder.resolve("goodput.png")).isNotEmptyFile();
    }

    @Test
    void aSavedCellReadsBackTheSame(@TempDir Path folder) throws Exception {
        CellData data = new Recording(Scenario.REFUSED, Route.GRPC_REFUSED)
                .with(it -> it.p99 = Double.POSITIVE_INFINITY)
                .data();

        assertThat(new SavedRuns(folder, "").resultOf("round", CellData.class, () -> data))
                .isEqualTo(data);
    }

    private static void failThreePercent(Recording recording) {
        recording.outcomes = Map.of(Outcome.CORRECT, 97L, Outcome.REJECTED, 1L, Outcome.TIMED_OUT, 2L);
    }
}
