package io.shenyu.executor.internal.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.shenyu.executor.ExecutionMode;
import io.shenyu.executor.TaskEvent.Outcome;
import io.shenyu.executor.TaskOptions;
import io.shenyu.executor.TaskTimeoutException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.Tuple;

/** Plays random histories on a real domain and on {@link AccountingModel}; they must agree after every step. */
class AccountingPropertyTest {
    enum Action {
        SUBMIT,
        TAKE,
        RETURN,
        THROW,
        COMMIT,
        CANCEL,
        ADVANCE,
        RESIZE,
        CLOSE
    }

    record Step(Action action, int x, int y) {}

    @Provide
    Arbitrary<List<Step>> histories() {
        Arbitrary<Action> actions = Arbitraries.frequency(
                Tuple.of(120, Action.SUBMIT),
                Tuple.of(50, Action.TAKE),
                Tuple.of(30, Action.RETURN),
                Tuple.of(10, Action.THROW),
                Tuple.of(15, Action.COMMIT),
                Tuple.of(30, Action.CANCEL),
                Tuple.of(30, Action.ADVANCE),
                Tuple.of(10, Action.RESIZE),
                Tuple.of(1, Action.CLOSE));
        Arbitrary<Integer> numbers = Arbitraries.integers().between(0, 59);
        return Combinators.combine(actions, numbers, numbers)
                .as(Step::new)
                .list()
                .ofMinSize(40)
                .ofMaxSize(150);
    }

    @Property(tries = 300, seed = "20270101")
    void domainAgreesWithTheModel(
            @ForAll("histories") List<Step> history, @ForAll ExecutionMode mode, @ForAll boolean drain) {
        var play = new Play(mode, drain);
        for (Step step : history) {
            play.apply(step);
            play.assertAgreement();
        }
    }

    private static final class Play {
        final Rig rig;
        final AccountingModel model = new AccountingModel(3, 12, 400);
        final boolean drain;
        final List<Handle<?>> tasks = new ArrayList<>();
        final List<Integer> onWorkers = new ArrayList<>();

        Play(ExecutionMode mode, boolean drain) {
            this.drain = drain;
            rig = new Rig(
                    mode,
                    domain -> domain.maxConcurrency(3)
                            .maxPendingTasks(12)
                            .maxRetainedBytes(400)
                            .drainOnShutdown(drain)
                            .interruptOnCancel(false));
        }

        void apply(Step step) {
            switch (step.action) {
                case SUBMIT -> submit(step.x - 2, step.y);
                case TAKE -> take();
                case RETURN -> end(step.x, null);
                case THROW -> end(step.x, new TaskTimeoutException("other", Duration.ZERO, true));
                case COMMIT -> commit(step.x);
                case CANCEL -> cancel(step.x);
                case ADVANCE -> {
                    rig.timer.advance(step.x / 6);
                    model.advanceTo(rig.timer.now());
                }
                case RESIZE -> {
                    rig.domain.resize(1 + step.x % 6, step.y % 20);
                    model.resize(1 + step.x % 6, step.y % 20);
                }
                case CLOSE -> {
                    rig.domain.beginShutdown();
                    model.close(drain);
                }
            }
            rig.delivery.runAll();
        }

        void submit(long timeout, long bytes) {
            var options = TaskOptions.defaults()
                    .withTimeout(Duration.ofNanos(timeout))
                    .withRetainedBytes(bytes);
            tasks.add(rig.domain.submit(() -> "value", options));
            model.submit(rig.timer.now(), timeout, bytes);
        }

        void take() {
            int index = model.take();
            assertThat(tasks.indexOf(Rig.take(rig.domain))).isEqualTo(index);
            if (index >= 0) {
                onWorkers.add(index);
            }
        }

        void commit(int choice) {
            if (!onWorkers.isEmpty()) {
                int index = onWorkers.get(choice % onWorkers.size());
                assertThat(((Task<?>) tasks.get(index)).tryCommit()).isEqualTo(model.commit(index));
            }
        }

        void end(int choice, Throwable thrown) {
            if (!onWorkers.isEmpty()) {
                int index = onWorkers.remove(/* index */ choice % onWorkers.size());
                ((Task<?>) tasks.get(index)).end(null, thrown, rig.timer.now());
                model.end(index, thrown == null ? Outcome.SUCCEEDED : Outcome.FAILED);
            }
        }

        void cancel(int choice) {
            if (!tasks.isEmpty()) {
                int index = Math.max(0, tasks.size() - 1 - choice / 3);
                tasks.get(index).cancel();
                model.cancel(index);
            }
        }

        void assertAgreement() {
            assertThat(Rig.figures(rig.domain.stats())).isEqualTo(model.figures());
            for (int i = 0; i < tasks.size(); i++) {
                AccountingModel.Entry expected = model.tasks.get(i);
                assertThat(tasks.get(i).isDone()).isEqualTo(expected.outcome != null);
                if (tasks.get(i) instanceof Task<?> task) {
                    assertThat(task.isDone() ? task.ticket().outcome() : null).isEqualTo(expected.outcome);
                    assertThat(task.code() == null).isEqualTo(expected.stage == AccountingModel.Stage.GONE);
                }
            }
        }
    }
}
