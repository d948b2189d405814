package io.shenyu.executor.contract;

import static io.shenyu.executor.contract.Outcomes.failureOf;
import static java.time.Duration.ofNanos;
import static org.assertj.core.api.Assertions.assertThat;

import io.shenyu.executor.TaskEvent.Outcome;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Plays seeded histories on a domain and on {@link AccountingModel}; they must agree after every step. */
class AccountingIT extends SteppedContract {
    private final List<Call> calls = new ArrayList<>();
    private AccountingModel model;

    @Test
    void theDomainAgreesWithTheModel() {
        for (int seed = 0; seed < 40; seed++) {
            var random = new Random(seed);
            open(3, 12, settings -> settings.maxRetainedBytes(400));
            model = new AccountingModel(3, 12, 400);
            calls.clear();
            for (int step = 0; step < 150; step++) {
                step(random);
                settle();
                assertAgreement("seed " + seed + ", step " + step);
            }
        }
    }

    private void step(Random random) {
        int choice = random.nextInt(100);
        int[] running = IntStream.range(0, calls.size())
                .filter(i -> calls.get(i).holdsSlot())
                .toArray();
        int one = running.length == 0 ? -1 : running[random.nextInt(running.length)];
        if (choice < 50 || one < 0) {
            long timeout = random.nextInt(-2, 58);
            long bytes = random.nextInt(60);
            calls.add(submit(Contract.within(ofNanos(timeout)).withRetainedBytes(bytes)));
            model.submit(timeout, bytes);
        } else if (choice < 63) {
            calls.get(one).finish();
            model.end(one, Outcome.SUCCEEDED);
        } else if (choice < 68) {
            calls.get(one).reply.completeExceptionally(new IOException());
            model.end(one, Outcome.FAILED);
        } else if (choice < 74) {
            assertThat(calls.get(one).context.tryCommit()).isEqualTo(model.commit(one));
        } else if (choice < 85) {
            int recent = Math.max(0, calls.size() - 1 - random.nextInt(20));
            calls.get(recent).cancel();
            model.cancel(recent);
        } else if (choice < 96) {
            int nanos = random.nextInt(10);
            kit.advance(ofNanos(nanos));
            model.advance(nanos);
        } else {
            int slots = random.nextInt(1, 7);
            int places = random.nextInt(20);
            domain.resize(slots, places);
            model.resize(slots, places);
        }
    }

    private void assertAgreement(String when) {
        assertThat(Outcomes.figures(domain.stats())).as(when).isEqualTo(model.figures());
        assertThat(calls.stream().map(Call::hasStarted).toList())
                .as("starts at %s", when)
                .isEqualTo(model.tasks.stream().map(task -> task.started).toList());
        assertThat(calls.stream()
                        .map(call -> call.isDone() ? Outcomes.outcomeOf(failureOf(call.handle)) : null)
                        .toList())
                .as("outcomes at %s", when)
                .isEqualTo(model.tasks.stream().map(task -> task.outcome).toList());
    }
}
