package io.shenyu.executor.contract;

import static io.shenyu.executor.TaskRejectedException.Reason.QUEUE_FULL;
import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Plays seeded histories with keys, and after each step holds the domain to the rules by counting its calls afresh. */
class KeyHistoriesIT extends SteppedContract {
    private final List<Call> waiting = new ArrayList<>();
    private final List<Call> running = new ArrayList<>();
    private Random random;
    private int slots;
    private int places;
    private int cap;
    private long maxBytes;
    private int startsChecked;

    @Test
    void theRulesHold() {
        for (int seed = 0; seed < 40; seed++) {
            begin(seed);
            for (int step = 0; step < 200; step++) {
                try {
                    step(1 + seed % 9);
                    checkStarts();
                    checkStatistics();
                } catch (AssertionError e) {
                    throw new AssertionError("Seed " + seed + ", step " + step, e);
                }
            }
        }
    }

    private void begin(int seed) {
        random = new Random(seed);
        slots = 8;
        places = random.nextInt(20);
        cap = 0;
        maxBytes = seed % 2 == 0 ? 150 : Long.MAX_VALUE;
        startsChecked = 0;
        waiting.clear();
        running.clear();
        open(slots, places, settings -> settings.maxRetainedBytes(maxBytes));
    }

    private void step(int keys) {
        int choice = random.nextInt(100);
        if (choice < 65) {
            submitOne(random.nextInt(1 + random.nextInt(keys + 1))); // the lower, the busier
        } else if (choice < 85 && !running.isEmpty()) {
            running.remove(random.nextInt(running.size())).finish();
        } else if (choice < 93 && !waiting.isEmpty()) {
            waiting.get(random.nextInt(waiting.size())).cancel();
        } else if (choice < 98) {
            kit.advance(ofMillis(1));
        } else if (choice < 99) {
            slots = random.nextInt(1, 20);
            domain.resize(slots, places);
        } else {
            cap = random.nextInt(1, 6);
            domain.reconfigure(settings -> settings.maxConcurrencyPerKey(cap));
        }
        settle();
        waiting.removeIf(call -> call.isDone() && !call.hasStarted());
    }

    private void submitOne(int tenant) {
        int longestQueue = waiting.stream()
                .mapToInt(call -> sameKey(waiting, call).size())
                .max()
                .orElse(0);
        Call newcomer = submit(keyed(tenant == 1 ? NO_KEY : new Tenant(tenant))
                .withRetainedBytes(random.nextInt(20))
                .withTimeout(ofMillis(random.nextInt(1, 20))));
        settle();

        List<Call> evicted = waiting.stream().filter(Call::isDone).toList();
        assertThat(sameKey(evicted, newcomer)).as("evicted by their own key").isEmpty();
        assertThat(newcomer.isDone() && !evicted.isEmpty())
                .as("evicted in vain")
                .isFalse();
        assertThat(reasons(evicted)).hasSizeLessThanOrEqualTo(1).isSubsetOf(QUEUE_FULL);
        evicted.forEach(
                call -> assertThat(sameKey(waiting, call)).hasSize(longestQueue).endsWith(call));
        if (maxBytes == Long.MAX_VALUE) {
            assertThat(newcomer.isDone()
                            && longestQueue > sameKey(waiting, newcomer).size() + 1)
                    .as("rejected although another key has more")
                    .isFalse();
        }
        if (!newcomer.isDone()) {
            waiting.add(newcomer);
        }
    }

    private void checkStarts() {
        int free = slots - running.size(); // several calls may start in another order than they got their slots
        while (startsChecked < started.size()) {
            Call call = started.get(startsChecked++);
            assertThat(sameKey(waiting, call)).startsWith(call);
            assertThat(mayStart(call, free)).as("%s may start", call).isTrue();
            waiting.remove(call);
            running.add(call);
            assertThat(running).hasSizeLessThanOrEqualTo(slots);
        }
        assertThat(waiting).noneMatch(call -> mayStart(call, slots - running.size()));
    }

    private boolean mayStart(Call call, int free) {
        return free > 0
                && (call.options.key().isEmpty() || sameKey(running, call).size() < (cap > 0 ? cap : 3 * free));
    }

    private void checkStatistics() {
        long bytes = Stream.concat(running.stream(), waiting.stream())
                .mapToLong(call -> call.options.retainedBytes())
                .sum();
        Contract.assertLoad(domain, running.size(), waiting.size());
        assertThat(waiting).hasSizeLessThanOrEqualTo(places);
        assertThat(domain.stats().retainedBytes()).isEqualTo(bytes).isLessThanOrEqualTo(maxBytes);
    }

    private static List<Call> sameKey(List<Call> calls, Call as) {
        return calls.stream()
                .filter(call -> call.options.key().equals(as.options.key()))
                .toList();
    }

    /** Pairs of them have equal hashes, and the pairs differ only in the highest bits. */
    private record Tenant(int id) {
        @Override
        public int hashCode() {
            return (id / 2) << 27;
        }

        @Override
        public boolean equals(Object other) {
            return other instanceof Tenant tenant && tenant.id == id;
        }
    }
}
