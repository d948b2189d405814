package io.shenyu.executor.internal.engine;

import static io.shenyu.executor.internal.Durations.FOREVER;

import io.shenyu.executor.ExecutionMode;
import io.shenyu.executor.TaskEvent.Outcome;
import io.shenyu.executor.TaskOptions;
import io.shenyu.executor.internal.ManualTimer;
import io.shenyu.executor.internal.engine.Load.Batches;
import io.shenyu.executor.internal.engine.Load.Clients;
import io.shenyu.executor.internal.engine.Load.Kind;
import io.shenyu.executor.internal.engine.Load.Steady;
import io.shenyu.executor.internal.engine.Load.Waves;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.SplittableRandom;

/**
 * Offers a load to a real domain on a clock of its own, and plays its threads. A seed offers the same
 * calls with and without shedding.
 */
final class LoadSimulation {
    private static final double NANOS_PER_MILLI = 1e6;

    /** How long a call takes to react to its cancellation, in milliseconds. */
    private static final double REACTION = 0.1;

    /** Is told of each call's outcome, at so many milliseconds. */
    interface Observer {
        void ended(int kind, Outcome outcome, double time);
    }

    private final class Call implements Receiver {
        final int kind;
        final double length;
        final Runnable then;
        boolean done;

        Call(int kind, double length, Runnable then) {
            this.kind = kind;
            this.length = length;
            this.then = then;
        }

        @Override
        public void receive(Ending ending) {
            report(ending.outcome());
        }

        void report(Outcome outcome) {
            if (!done) {
                done = true;
                observer.ended(kind, outcome, millis());
                then.run();
            }
        }

        @Override
        public boolean isDone() {
            return done;
        }

        @Override
        public boolean hasCallbacks() {
            return false;
        }
    }

    private record Event(long time, long sequence, Runnable action) implements Comparable<Event> {
        @Override
        public int compareTo(Event other) {
            return time != other.time ? Long.compare(time, other.time) : Long.compare(sequence, other.sequence);
        }
    }

    private final Load load;
    private final Observer observer;
    private final Queue<Runnable> deliveries = new ArrayDeque<>();
    private final ManualTimer clock = new ManualTimer();
    private final DefaultDomain domain;

    // Where the parents of nested calls use up part of their time.
    private final ManualTimer parentsClock = new ManualTimer();
    private final DefaultDomain parents;

    private final Queue<Event> events = new PriorityQueue<>();
    private long sequence;
    private long now;

    private LoadSimulation(Load load, boolean shed, Observer observer) {
        this.load = load;
        this.observer = observer;
        this.domain = newDomain(clock, shed);
        this.parents = newDomain(parentsClock, shed);
    }

    private DefaultDomain newDomain(ManualTimer timer, boolean shed) {
        var settings = new DomainSettings(
                "db",
                load.slots(),
                load.places(),
                Long.MAX_VALUE,
                0,
                Duration.ofDays(1),
                null,
                ExecutionMode.PLATFORM,
                null,
                false,
                shed,
                true,
                null);
        var services = new Services(timer, deliveries::add, new Listeners(), List.of(), new JdbcDrivers(null));
        return new DefaultDomain(
                settings, ExecutionMode.PLATFORM, own -> new OnDemandWorkers(own, worker -> {}, false), services);
    }

    /** Returns how many calls of each kind succeed. */
    static int[] successes(Load load, boolean shed, long seed) {
        int[] successes = new int[load.kinds().size()];
        run(load, shed, seed, (kind, outcome, time) -> successes[kind] += outcome == Outcome.SUCCEEDED ? 1 : 0);
        return successes;
    }

    static void run(Load load, boolean shed, long seed, Observer observer) {
        new LoadSimulation(load, shed, observer).run(new SplittableRandom(seed));
    }

    /** Returns how long a call with so much time left can hold its slot. Even a stubborn one gives up in the end. */
    static double longestHold(Kind kind, double left) {
        return kind.stubborn() ? 3 * kind.timeout() : left + REACTION;
    }

    private void run(SplittableRandom random) {
        if (load.callers() instanceof Clients clients) {
            for (int i = 0; i < clients.count(); i++) {
                pauseAndCall(clients, random.split());
            }
        } else {
            arrive(random);
        }
        for (Event event = events.poll(); event != null; event = events.poll()) {
            while (clock.ringNext(event.time)) {
                now = clock.now();
                startWhatCan();
            }
            now = event.time;
            event.action.run();
            startWhatCan();
        }
    }

    // What the callers do.

    private void pauseAndCall(Clients clients, SplittableRandom random) {
        offerAt(millis() + clients.pause() * random.nextExponential(), () -> {
            submit(random, () -> pauseAndCall(clients, random));
        });
    }

    private void arrive(SplittableRandom random) {
        double next;
        if (load.callers() instanceof Batches batches) {
            for (int i = 1; i < batches.size(); i++) {
                submit(random, () -> {});
                startWhatCan();
            }
            next = millis() + batches.period();
        } else if (load.callers() instanceof Waves waves) {
            next = millis() + waves.gap() * random.nextExponential();
            next += next % waves.period() < waves.part() * waves.period() ? 0 : waves.period() - next % waves.period();
        } else {
            next = millis() + ((Steady) load.callers()).gap() * random.nextExponential();
        }
        submit(random, () -> {});
        offerAt(next, () -> arrive(random));
    }

    private void offerAt(double time, Runnable action) {
        if (time < load.duration()) {
            at(nanos(time), action);
        }
    }

    private void submit(SplittableRandom random, Runnable then) {
        int index = 0;
        for (double rest = random.nextDouble(); (rest -= load.kinds().get(index).share()) > 1e-9; ) {
            index++;
        }
        Kind kind = load.kinds().get(index);
        var call = new Call(index, kind.length(random), then);
        long timeout = nanos(kind.timeout() * (1 - kind.jitter() * random.nextDouble()));
        var options = kind.keys() == 0
                ? TaskOptions.defaults()
                : TaskOptions.defaults().withKey(random.nextInt(kind.keys()) * 16 + index);
        Task<?> parent = kind.nested() ? parentWith(timeout, nanos(kind.timeout())) : null;
        var task = new Task<>(domain, options, call, parent, false, kind.nested() ? FOREVER : timeout);
        if (domain.admit(task, () -> null, false, null) != null) {
            call.report(Outcome.REJECTED);
        } else {
            at(task.deadline(), () -> {}); // so that the clock gets there
        }
    }

    private Task<?> parentWith(long timeLeft, long timeout) {
        var parent = new Task<>(parents, TaskOptions.defaults(), null, null, false, timeout);
        parentsClock.ringNext(parentsClock.now() + timeout - timeLeft);
        return parent;
    }

    // What the threads do.

    private void startWhatCan() {
        while (true) {
            Task<?> task = domain.dispatcher.claimReady();
            if (task != null) {
                start(task);
            } else if (!deliveries.isEmpty()) {
                deliveries.remove().run();
            } else {
                return;
            }
        }
    }

    private void start(Task<?> task) {
        if (!task.begin(now)) {
            return;
        }
        task.leaveThread();
        var call = (Call) task.receiver();
        double held = longestHold(load.kinds().get(call.kind), (task.deadline() - now) / NANOS_PER_MILLI);
        at(
                nanos(Math.min(load.backend().end(millis(), call.length), millis() + held)),
                () -> Workers.end(task, null, null, now));
    }

    private void at(long time, Runnable action) {
        events.add(new Event(Math.max(now, time), sequence++, action));
    }

    private double millis() {
        return now / NANOS_PER_MILLI;
    }

    private static long nanos(double millis) {
        return (long) (millis * NANOS_PER_MILLI);
    }
}
