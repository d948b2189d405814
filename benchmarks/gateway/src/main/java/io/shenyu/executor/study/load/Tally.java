package io.shenyu.executor.study.load;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;

import io.shenyu.executor.study.data.ClientCounts;
import io.shenyu.executor.study.data.Outcome;
import io.shenyu.executor.study.data.Requests;
import io.shenyu.executor.study.plan.Cell;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;

/** Counts one cell's requests. Each is unanswered from the moment it is sent, so none can go missing. */
final class Tally {
    private final Cell cell;
    private final List<Request> requests = new ArrayList<>();
    private final Map<String, Long> errors = new TreeMap<>();

    /** Times are in milliseconds since the load began. */
    static final class Request {
        private final double sentAt;
        private double answeredAt = Double.POSITIVE_INFINITY;
        private Outcome outcome = Outcome.NO_REPLY;

        private Request(double sentAt) {
            this.sentAt = sentAt;
        }
    }

    Tally(Cell cell) {
        this.cell = cell;
    }

    synchronized Request sent(double at) {
        Request request = new Request(at);
        requests.add(request);
        return request;
    }

    synchronized void answered(Request request, double at, int status, String body, String expected) {
        request.answeredAt = at;
        request.outcome = Outcome.of(status, body, expected);
        if (request.outcome == Outcome.ERROR) {
            errors.merge(status + " " + body, 1L, Long::sum);
        }
    }

    synchronized ClientCounts counts() {
        long goodInWindow = requests.stream()
                .filter(it -> it.outcome == Outcome.CORRECT)
                .filter(it -> it.answeredAt >= cell.rampMillis() && it.answeredAt < cell.durationMillis())
                .count();
        return new ClientCounts(
                sentBetween(0, Integer.MAX_VALUE),
                sentBetween(cell.rampMillis(), cell.durationMillis()),
                IntStream.range(0, cell.durationMillis() / 1000)
                        .mapToObj(second -> sentBetween(1000 * second, 1000 * (second + 1)))
                        .toList(),
                1000.0 * goodInWindow / cell.windowMillis(),
                errors);
    }

    private Requests sentBetween(int from, int to) {
        List<Request> sent = requests.stream()
                .filter(it -> it.sentAt >= from && it.sentAt < to)
                .toList();
        double[] latencies = sent.stream().mapToDouble(this::latency).sorted().toArray();
        return new Requests(
                sent.stream().collect(groupingBy(it -> it.outcome, counting())),
                percentile(latencies, 50),
                percentile(latencies, 95),
                percentile(latencies, 99));
    }

    /** Neither a fast refusal nor a provider that was told to hurry may improve a percentile. */
    private double latency(Request request) {
        return request.outcome == Outcome.CORRECT && request.answeredAt < cell.cutOffMillis()
                ? request.answeredAt - request.sentAt
                : Double.POSITIVE_INFINITY;
    }

    /** Nothing is sent in a period only if all clients are still waiting. */
    private static double percentile(double[] sorted, int percent) {
        return sorted.length == 0 ? Double.POSITIVE_INFINITY : sorted[(sorted.length * percent - 1) / 100];
    }
}
