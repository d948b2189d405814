package io.shenyu.executor.benchmarks;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.shenyu.executor.benchmarks.Workload.Metric;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.openjdk.jmh.util.ListStatistics;
import org.openjdk.jmh.util.Statistics;

/** The results of one workload on one JDK, read back from JMH's files. What is missing is NaN. */
final class Scores {
    private static final ObjectMapper JSON = new ObjectMapper();

    final Workload workload;
    final int jdk;
    private final Map<String, JsonNode> results = new LinkedHashMap<>();
    private final List<String> failed = new ArrayList<>();

    Scores(Path directory, Workload workload, int jdk) throws IOException {
        this.workload = workload;
        this.jdk = jdk;
        for (String contender : workload.contenders()) {
            Path file = new Run(jdk, workload, contender).file(directory, "json");
            if (Files.exists(file)) {
                // JMH creates the file before a run, and leaves it empty if the run fails.
                JsonNode result = JSON.readTree(file.toFile()).path(0);
                results.put(contender, result);
                if (result.isMissingNode()) {
                    failed.add(contender);
                }
            }
        }
    }

    Set<String> attempted() {
        return results.keySet();
    }

    boolean hasFailed(String contender) {
        return failed.contains(contender);
    }

    /** Returns the contenders that failed or were not run. */
    List<String> missing() {
        return workload.contenders().stream()
                .filter(contender -> hasFailed(contender) || !attempted().contains(contender))
                .toList();
    }

    Stream<String> jvms() {
        return results.values().stream()
                .filter(result -> !result.isMissingNode())
                .map(result -> result.path("vmName").asText() + " "
                        + result.path("vmVersion").asText());
    }

    /** Returns the values of all measured iterations of all forks. */
    Statistics samples(String contender, String key) {
        JsonNode result = results.getOrDefault(contender, JSON.missingNode());
        JsonNode metric = key.equals(Metric.SCORE)
                ? result.path("primaryMetric")
                : result.path("secondaryMetrics").path(key);
        var samples = new ListStatistics();
        metric.path("rawData").forEach(fork -> fork.forEach(value -> samples.addValue(value.asDouble())));
        return samples;
    }

    double median(String contender, String key) {
        return samples(contender, key).getPercentile(50);
    }

    double median(String contender) {
        return median(contender, workload.metrics().getFirst().key());
    }

    /** Returns how many times better the first is than the second. */
    double advantage(String contender, String other) {
        double ratio = median(contender) / median(other);
        return workload.metrics().getFirst().higherIsBetter() ? ratio : 1 / ratio;
    }

    double advantage(String contender) {
        return bestPeer().map(peer -> advantage(contender, peer)).orElse(Double.NaN);
    }

    Optional<String> bestPeer() {
        return workload.peers().stream()
                .filter(peer -> !Double.isNaN(median(peer)))
                .reduce((best, peer) -> advantage(peer, best) > 1 ? peer : best);
    }
}
