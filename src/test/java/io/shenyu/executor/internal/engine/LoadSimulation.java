package io.shenyu.executor.internal.engine;

import io.shenyu.executor.ExecutionMode;
import io.shenyu.executor.TaskEvent.Outcome;
import io.shenyu.executor.TaskOptions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Random;

/** Offers seeded Poisson traffic to a real domain on the fake clock. The simulation plays the workers. */
final class LoadSimulation {
    static final long MILLISECOND = 1_000_000;

    /** How long the backend takes for a call, and how long its caller will wait. */
    record Call(double millis, int timeoutMillis) {}

    interface Traffic {
        Call next(Random random, double second);
    }

    record Scenario(int slots, int places, double callsPerSecond, int seconds, boolean stubborn, Traffic traffic) {}

    /** Each call's outcome, in the order offered. A seed offers the same calls with and without shedding. */
    static List<Outcome> run(Scenario scenario, boolean shed, long seed) {
        return new LoadSimulation(scenario, shed).offer(new Random(seed));
    }

    private final Scenario scenario;
    private final Rig rig;
    private final IdentityHashMap<Handle<?>, Call> unstarted = new IdentityHashMap<>();

    private LoadSimulation(Scenario scenario, boolean shed) {
        this.scenario = scenario;
        this.rig = new Rig(
                ExecutionMode.PLATFORM,
                domain -> domain.maxConcurrency(scenario.slots)
                        .maxPendingTasks(scenario.places)
                        .interruptOnCancel(false)
                        .shedLateTasks(shed));
    }

    private List<Outcome> offer(Random random) {
        List<Handle<?>> tasks = new ArrayList<>();
        for (double second = 0; second < scenario.seconds; second = rig.timer.now() / 1e9) {
            Call call = scenario.traffic.next(random, second);
            Handle<?> task = rig.domain.submit(
                    () -> null, TaskOptions.defaults().withTimeout(Duration.ofMillis(call.timeoutMillis)));
            tasks.add(task);
            unstarted.put(task, call);
            startReadyTasks();
            rig.advance(Duration.ofNanos((long) (1e9 * random.nextExponential() / scenario.callsPerSecond)));
        }
        rig.advance(Duration.ofMinutes(1));
        return tasks.stream()
                .map(handle -> handle instanceof Task<?> task ? task.ticket().outcome() : Outcome.REJECTED)
                .toList();
    }

    private void startReadyTasks() {
        for (Task<?> task = Rig.take(rig.domain); task != null; task = Rig.take(rig.domain)) {
            long end = rig.timer.now() + (long) (unstarted.remove(task).millis * MILLISECOND);
            Task<?> started = task;
            rig.timer.at(scenario.stubborn ? end : Math.min(end, task.ticket().deadline() + MILLISECOND / 10), () -> {
                Rig.end(started, null);
                startReadyTasks();
            });
        }
    }
}
