package example.credit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.time.Duration;
import java.util.Arrays;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Tomcat's 200 threads and a pool of 10 under load. It only prints figures, so it runs only when it is named. */
class LoadBenchmark {
    private static final String QUIET = "--logging.level.root=off";
    private static final int SECONDS = 6;

    @ParameterizedTest
    @ValueSource(ints = {50, 10})
    void goodputWhenHalfOfTheCallersHoldAConnection(int millis) throws InterruptedException {
        double without = goodput(false, 0, millis);
        System.out.printf("goodput of %d ms queries without the executor: %.0f/s%n", millis, without);
        for (int slots : new int[] {4, 10, 64}) {
            double with = goodput(true, slots, millis);
            System.out.printf("goodput with %d slots: %.0f/s, %.0f%%%n", slots, with, 100 * with / without);
        }
    }

    @Test
    void anUnrelatedEndpointBesideTwoStalledBackends() throws InterruptedException {
        try (var credit = new RunningCredit(true, QUIET, RunningCredit.PREFIX + "task-timeout=5s");
                var clients = new Clients(credit, 220, "/mail", "/prices")) {
            await().atMost(Duration.ofMinutes(1))
                    .until(() -> Stream.of("mail", "prices")
                            .allMatch(name -> credit.domain(name).stats().timedOut() > 0));
            long[] millis = new long[100];
            for (int i = 0; i < millis.length; i++) {
                Thread.sleep(100);
                long start = System.nanoTime();
                assertThat(credit.post("/ping").join()).startsWith("200");
                millis[i] = (System.nanoTime() - start) / 1_000_000;
            }
            long first = millis[0];
            Arrays.sort(millis);
            System.out.printf(
                    "ping beside stalled backends: first %d ms, median %d ms, p95 %d ms, slowest %d ms%n",
                    first, millis[50], millis[95], millis[99]);
        }
    }

    private static double goodput(boolean annotated, int slots, int millis) throws InterruptedException {
        String db = RunningCredit.PREFIX + "domains.db.";
        try (var credit = new RunningCredit(
                        annotated,
                        QUIET,
                        "--query.millis=" + millis,
                        db + "task-timeout=3s",
                        db + "max-concurrency=" + slots,
                        db + "max-pending-tasks=200");
                var clients = new Clients(credit, 200, "/query", "/query-in-transaction")) {
            Thread.sleep(4_000);
            clients.answers.clear();
            Thread.sleep(SECONDS * 1_000);
            Map<String, Long> answers = new TreeMap<>(clients.answers);
            System.out.println("answers: " + answers);
            return (answers.getOrDefault("/query 200", 0L) + answers.getOrDefault("/query-in-transaction 200", 0L))
                    / (double) SECONDS;
        }
    }

    /** Each sends its next request when it has an answer, or half a second after a refusal. */
    private static final class Clients implements AutoCloseable {
        final Map<String, Long> answers = new ConcurrentHashMap<>();
        private volatile boolean closed;

        Clients(RunningCredit credit, int count, String... paths) {
            credit.post("/ping").join();
            IntStream.range(0, count).forEach(i -> send(credit, paths[i % paths.length]));
        }

        private void send(RunningCredit credit, String path) {
            if (!closed) {
                credit.post(path).thenAccept(response -> {
                    answers.merge(path + " " + response.substring(0, 3), 1L, Long::sum);
                    CompletableFuture.delayedExecutor(
                                    response.startsWith("503") ? 500 : 0, TimeUnit.MILLISECONDS, Runnable::run)
                            .execute(() -> send(credit, path));
                });
            }
        }

        @Override
        public void close() {
            closed = true;
        }
    }
}
