package io.shenyu.executor.contract;

import static io.shenyu.executor.contract.Outcomes.eventually;
import static io.shenyu.executor.contract.Outcomes.inBackground;

import java.util.Random;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Several threads call one domain in every way at once. The seed fixes what each does, though not how they interleave. */
class RandomCallsIT extends Contract {
    private static final int SEEDS = Integer.getInteger("random.seeds", 6);
    private static final int ROUNDS = 6;
    private static final int CLIENTS = 3;
    private static final int STEPS = 80;

    private final ScheduledExecutorService backend = Executors.newSingleThreadScheduledExecutor();

    @AfterEach
    void stopBackend() {
        closeAndAudit(); // first, since tasks may still wait for replies
        backend.shutdownNow();
    }

    @Test
    void everyPromiseHolds() {
        for (int seed = 0; seed < SEEDS; seed++) {
            try {
                play(seed);
            } catch (AssertionError | RuntimeException e) {
                throw new AssertionError("Seed " + seed, e);
            }
        }
    }

    private void play(int seed) {
        var random = new Random(seed);
        int slotsPerKey = seed % 3;
        long maxBytes = seed % 2 == 0 ? 600 : Long.MAX_VALUE;
        var domain = domain(4, 16, settings -> {
            settings.maxRetainedBytes(maxBytes).shedLateTasks(random.nextBoolean());
            if (slotsPerKey > 0) {
                settings.maxConcurrencyPerKey(slotsPerKey);
            }
        });
        var oracle = new Oracle(domain, slotsPerKey);
        for (int round = 0; round < ROUNDS; round++) {
            var endOfRound = new CountDownLatch(1);
            try {
                Stream.generate(() ->
                                new RandomClient(domain, oracle, backend, endOfRound, new Random(random.nextLong())))
                        .limit(CLIENTS)
                        .map(client -> inBackground(() -> client.takeSteps(STEPS)))
                        .toList()
                        .forEach(Outcomes::await);
                eventually(oracle::assertNobodyWaitsBesideASlot);
            } finally {
                endOfRound.countDown();
            }
            eventually(oracle::assertAllAccountedFor);
            oracle.assertNoFault();
        }
    }
}
