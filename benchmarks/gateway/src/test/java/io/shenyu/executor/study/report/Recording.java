package io.shenyu.executor.study.report;

import io.shenyu.executor.study.data.CellData;
import io.shenyu.executor.study.data.ClientCounts;
import io.shenyu.executor.study.data.Outcome;
import io.shenyu.executor.study.data.ProviderCounts;
import io.shenyu.executor.study.data.Requests;
import io.shenyu.executor.study.data.Sample;
import io.shenyu.executor.study.data.Tasks;
import io.shenyu.executor.study.data.ThreadTime;
import io.shenyu.executor.study.data.Usage;
import io.shenyu.executor.study.plan.Cell;
import io.shenyu.executor.study.plan.Configuration;
import io.shenyu.executor.study.plan.Limits;
import io.shenyu.executor.study.plan.Route;
import io.shenyu.executor.study.plan.Scenario;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** A made-up cell of 100 requests on 32 slots and 16 places. It is that of a sound gateway until a test changes it. */
final class Recording {
    private final Cell cell;
    Configuration configuration = Configuration.VIRTUAL;
    Map<Outcome, Long> outcomes = Map.of(Outcome.CORRECT, 100L);
    Map<String, Long> errors = Map.of();
    Map<String, Long> logged = Map.of();
    ProviderCounts provider = new ProviderCounts(48, 0, 32, 0);
    Tasks meanwhile = new Tasks(32, 16, 50, 0, 0);
    Tasks afterwards = new Tasks(0, 0, 100, 0, 0);
    double goodput = 100;
    double p99 = 20;
    double rss = 400;

    Recording(Scenario scenario, Route route) {
        cell = new Cell(scenario, route, 100, scenario == Scenario.STALLED ? Cell.SILENT : 100, 100, 0, 1000);
        switch (scenario) {
            case OVERLOAD -> outcomes = Map.of(Outcome.CORRECT, 48L, Outcome.REJECTED, 52L);
            case STALLED -> {
                outcomes = Map.of(Outcome.TIMED_OUT, 48L, Outcome.REJECTED, 52L);
                provider = new ProviderCounts(48, 0, 32, 48);
            }
            case LEAVING -> {
                outcomes = Map.of(Outcome.NO_REPLY, 100L);
                provider = new ProviderCounts(48, 0, 32, 48);
                afterwards = new Tasks(0, 0, 100, 52, 48);
            }
            case REFUSED -> {
                outcomes = Map.of(Outcome.ERROR, 100L);
                errors = Map.of(SafetyGate.STOCK_ERROR, 100L);
                logged = Map.of("StatusRuntimeException: UNAVAILABLE: io exception", 100L);
            }
            default -> afterwards = route == Route.HTTP ? new Tasks(0, 0, 0, 0, 0) : afterwards;
        }
    }

    Recording with(Consumer<Recording> change) {
        change.accept(this);
        return this;
    }

    CellData data() {
        var requests = new Requests(outcomes, 10, 15, p99);
        return new CellData(
                "round",
                configuration,
                new Limits(32, 16, 1000),
                cell,
                new ClientCounts(requests, requests, List.of(requests), goodput, errors),
                provider,
                List.of(new Sample(0, 0, rss, 50, 0, 30), new Sample(1000, 700, rss, 60, 10, 30)),
                List.of(new Tasks(0, 0, 0, 0, 0), meanwhile, meanwhile, afterwards),
                new Usage(100 * 2048, 7),
                logged,
                Map.of("C2 CompilerThre", new ThreadTime(1, 600, 250)),
                20);
    }
}
