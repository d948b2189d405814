package io.shenyu.executor.study.report;

import io.shenyu.executor.study.data.CellData;
import io.shenyu.executor.study.data.Outcome;
import io.shenyu.executor.study.data.Requests;
import io.shenyu.executor.study.data.Tasks;
import io.shenyu.executor.study.plan.Cell;
import io.shenyu.executor.study.plan.Route;
import io.shenyu.executor.study.plan.Scenario;
import java.util.Map;

/** What must hold for every request, ramp and warm-up included, of a gateway with the starter. */
enum SafetyGate {
    NO_DUPLICATE("No call reaches a provider twice"),
    NO_MIX_UP("No request gets another's reply"),
    GATEWAY_LIMITS("No domain holds more than its slots and places"),
    PROVIDER_LIMIT("No provider has more calls at once than the domain has slots"),
    NOTHING_LEFT("No task is left afterwards"),
    SERVED("Every call to a healthy provider succeeds, in the warm-up and after the faults too"),
    OFF_THE_EXECUTOR("HTTP routes stay off the executor"),
    OVERLOAD_ANSWERED("Overload is answered with 503 or 504"),
    REFUSAL_ANSWERED("A refused connection gets ShenYu's 500, and is logged as its cause"),
    LEAVING_CANCELS("A client that leaves cancels its task"),
    GRPC_CANCELLED("A gRPC call that is given up is cancelled at the provider");

    static final String STOCK_ERROR = "500 {\"code\":500,\"message\":\"Internal Server Error\"}";

    private final String title;

    SafetyGate(String title) {
        this.title = title;
    }

    boolean appliesTo(CellData data) {
        Scenario scenario = data.cell().scenario();
        Route route = data.cell().route();
        return data.configuration().hasStarter()
                && switch (this) {
                    case NO_DUPLICATE, NO_MIX_UP, GATEWAY_LIMITS, NOTHING_LEFT -> true;
                    // Dubbo cannot tell its provider of a timeout, and a call holds its slot only until then.
                    case PROVIDER_LIMIT ->
                        route == Route.GRPC
                                || (route == Route.DUBBO && scenario != Scenario.STALLED && scenario != Scenario.COLD);
                    case SERVED ->
                        scenario.isCompared() || scenario == Scenario.WARM_UP || scenario == Scenario.AFTERWARDS;
                    case OFF_THE_EXECUTOR -> route == Route.HTTP && !scenario.isBesideSilent();
                    case OVERLOAD_ANSWERED -> scenario == Scenario.OVERLOAD || scenario == Scenario.STALLED;
                    case REFUSAL_ANSWERED -> scenario == Scenario.REFUSED;
                    case LEAVING_CANCELS -> scenario == Scenario.LEAVING;
                    case GRPC_CANCELLED ->
                        route == Route.GRPC && (scenario == Scenario.LEAVING || scenario == Scenario.STALLED);
                };
    }

    boolean holds(CellData data) {
        Requests all = data.client().all();
        long correct = all.count(Outcome.CORRECT);
        long rejected = all.count(Outcome.REJECTED);
        long timedOut = all.count(Outcome.TIMED_OUT);
        long calls = data.provider().calls();
        return switch (this) {
            case NO_DUPLICATE -> data.provider().duplicates() == 0;
            case NO_MIX_UP -> all.count(Outcome.WRONG) == 0;
            case GATEWAY_LIMITS ->
                data.tasks().stream()
                        .allMatch(it -> it.active() <= data.limits().slots()
                                && it.pending() <= data.limits().places());
            case PROVIDER_LIMIT -> data.provider().peak() <= data.limits().slots();
            case NOTHING_LEFT -> data.tasks().getLast().held() == 0;
            case SERVED -> correct == all.sent();
            case OFF_THE_EXECUTOR -> data.inCell(Tasks::submitted) == 0;
            case OVERLOAD_ANSWERED ->
                rejected > 0
                        && (data.cell().delayMillis() == Cell.SILENT ? timedOut : correct) > 0
                        && correct + rejected + timedOut == all.sent();
            case REFUSAL_ANSWERED ->
                data.client().errors().equals(Map.of(STOCK_ERROR, all.sent())) && loggedRefusals(data) == all.sent();
            case LEAVING_CANCELS ->
                data.inCell(Tasks::cancelled) > 0
                        && data.inCell(Tasks::cancelled) + data.inCell(Tasks::rejected)
                                == data.inCell(Tasks::submitted);
            case GRPC_CANCELLED -> calls > 0 && data.provider().cancelled() == calls;
        };
    }

    /** The reply does not say what went wrong, and would be the same for a bug of ours. */
    private static long loggedRefusals(CellData data) {
        String cause = data.cell().route() == Route.GRPC_REFUSED ? "UNAVAILABLE" : "No provider available";
        return data.loggedErrors().entrySet().stream()
                .filter(error -> error.getKey().contains(cause))
                .mapToLong(Map.Entry::getValue)
                .sum();
    }

    @Override
    public String toString() {
        return title;
    }
}
