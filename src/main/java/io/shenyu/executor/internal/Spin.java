package io.shenyu.executor.internal;

import java.util.function.BooleanSupplier;

/** Waits without parking, for something that is likely to happen sooner than a parked thread could be woken. */
public final class Spin {
    /** How long to spin: about what it costs to park a thread and wake it again. */
    public static final long BUDGET_NANOS = 16_000;

    /** Looking more often would keep taking the cache line from the thread that is about to change it. */
    private static final long INTERVAL_NANOS = 2_000;

    private Spin() {}

    /** Offers the core to others until the condition holds or the budget is spent: the awaited thread may need it. */
    @SuppressWarnings("ThreadPriorityCheck")
    public static void yieldUntil(BooleanSupplier condition) {
        long start = System.nanoTime();
        do {
            Thread.yield();
        } while (!condition.getAsBoolean() && System.nanoTime() - start < BUDGET_NANOS);
    }

    /** Tries at intervals until the attempt succeeds or the budget is spent, and returns whether it succeeded. */
    public static boolean until(BooleanSupplier attempt) {
        long start = System.nanoTime();
        for (long next = INTERVAL_NANOS; next <= BUDGET_NANOS; next += INTERVAL_NANOS) {
            while (System.nanoTime() - start < next) {
                Thread.onSpinWait();
            }
            if (attempt.getAsBoolean()) {
                return true;
            }
        }
        return false;
    }
}
