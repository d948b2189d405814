package io.shenyu.executor.internal.engine;

import java.util.List;
import java.util.random.RandomGenerator;

/** What a simulation offers to a domain. All times are in milliseconds. */
record Load(int slots, int places, Callers callers, List<Kind> kinds, Backend backend, double duration) {

    /**
     * One kind of call in the mix.
     *
     * @param share its part of the calls
     * @param jitter the part of the timeout that a call may have used up before it arrives
     * @param stubborn whether it ignores its cancellation
     * @param keys over how many keys of its own its calls spread, if any
     * @param nested whether a task with the same timeout makes the call, so that the domain knows what the jitter is
     */
    record Kind(
            double share,
            double timeout,
            double jitter,
            Shape shape,
            double typical,
            boolean stubborn,
            int keys,
            boolean nested) {
        Kind(double share, double timeout, double jitter, Shape shape, double typical, boolean stubborn, int keys) {
            this(share, timeout, jitter, shape, typical, stubborn, keys, false);
        }

        Kind(double timeout, Shape shape, double typical) {
            this(1, timeout, 0, shape, typical, false, 0);
        }

        double length(RandomGenerator random) {
            return typical * shape.draw(random);
        }
    }

    /** How the lengths of calls spread around the typical one. */
    enum Shape {
        FIXED,
        UNIFORM,
        BELL,
        EXPONENTIAL,
        LOG_NORMAL,
        PARETO,
        TWO_PEAKS,
        SOME_CACHED,
        SOME_HANG;

        double draw(RandomGenerator random) {
            return switch (this) {
                case FIXED -> 1;
                case UNIFORM -> random.nextDouble(0.5, 1.5);
                case BELL -> Math.exp(0.3 * random.nextGaussian());
                case EXPONENTIAL -> random.nextExponential();
                case LOG_NORMAL -> 0.6 * Math.exp(random.nextGaussian());
                case PARETO -> 0.3 / Math.pow(1 - random.nextDouble(), 0.7);
                case TWO_PEAKS -> (random.nextBoolean() ? 0.2 : 1.8) * random.nextDouble(0.9, 1.1);
                case SOME_CACHED -> (random.nextInt(10) == 0 ? 0.02 : 1) * random.nextDouble(0.8, 1.2);
                case SOME_HANG -> (random.nextInt(10) == 0 ? 100 : 1) * random.nextDouble(0.8, 1.2);
            };
        }
    }

    sealed interface Callers {}

    /** Calls arrive at random, whatever becomes of them. */
    record Steady(double gap) implements Callers {}

    /** The same, but only in the first part of each period. */
    record Waves(double gap, double period, double part) implements Callers {}

    /** So many calls arrive at once in each period. */
    record Batches(int size, double period) implements Callers {}

    /** A closed loop: each client waits for its call, and then pauses for about so long. */
    record Clients(int count, double pause) implements Callers {}

    sealed interface Backend {
        /** Returns when a call ends that takes a healthy backend so long. */
        double end(double start, double length);
    }

    record Healthy() implements Backend {
        @Override
        public double end(double start, double length) {
            return start + length;
        }
    }

    /** Nothing moves for a while, and then everything carries on. From time zero, it is a cold start. */
    record Stall(double from, double to) implements Backend {
        @Override
        public double end(double start, double length) {
            return start >= to || start + length <= from ? start + length : to + length - Math.max(0, from - start);
        }
    }

    /** Calls that start in a period take so many times as long. With a large factor, it is an outage. */
    record Change(double from, double to, double factor) implements Backend {
        @Override
        public double end(double start, double length) {
            return start + (start >= from && start < to ? factor * length : length);
        }
    }
}
