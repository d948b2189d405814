package io.shenyu.executor.contract;

import io.shenyu.executor.BlockingTaskExecutor;
import io.shenyu.executor.Domain;
import java.util.List;

/** Near the end of the stack, keyed tasks are submitted to a full domain, make others give way, and are cancelled. */
final class KeyedRecursion extends ChildProgram {

    private static final int ROUNDS = 6;
    private static final int PLACES = 40;

    private final ReturnedHandles returned = new ReturnedHandles();
    private int levelsLeft;

    @Override
    void run(BlockingTaskExecutor executor, List<String> arguments) {
        linkLambdas(executor.domain("other"));
        Domain domain = executor.domain("db");
        domain.reconfigure(db -> db.maxPendingTasks(PLACES).maxRetainedBytes(SLOTS + PLACES));
        for (int round = 1; round <= ROUNDS; round++) {
            expect("the recursion returns in round " + round);
            for (int i = 0; i < SLOTS + PLACES; i++) {
                submit(domain, round % 2 == 0 ? "flood" : null, 1);
            }
            levelsLeft = 300;
            submitOnTheWayBack(domain);
            returned.awaitAll("after round " + round);
            expect("every byte and slot is free after round " + round);
            until(() -> domain.stats().retainedBytes() == 0 && domain.stats().active() == 0);
        }

        expect("no key is charged for a task that has left");
        domain.reconfigure(db -> db.maxConcurrencyPerKey(1).maxPendingTasks(0));
        for (Object key : List.of("flood", 0, 1, 2, 3, 4, 5, 6, 7)) {
            check(failureOf(domain.submit(() -> "done", withinMillis(20_000).withKey(key))) == null);
        }
    }

    /** If the stack overflows while the JVM creates a lambda for the first time, that call site can fail for good. */
    private void linkLambdas(Domain domain) {
        domain.reconfigure(
                other -> other.maxConcurrency(SLOTS).maxPendingTasks(PLACES).maxRetainedBytes(SLOTS + PLACES));
        for (int i = 0; i < 300; i++) {
            submit(domain, i < 100 ? "flood" : (Object) (i % 8), i % 3);
        }
        returned.awaitAll("before the first round");
    }

    /** Each level has a little more stack than the one before, so the overflow comes at each point of a call in turn. */
    @SuppressWarnings("InfiniteRecursion")
    private void submitOnTheWayBack(Domain domain) {
        try {
            submitOnTheWayBack(domain);
        } catch (StackOverflowError deepest) {
            // From here on, each level submits.
        }
        try {
            if (levelsLeft-- > 0) {
                submit(domain, levelsLeft % 8, levelsLeft % 3);
            }
        } catch (StackOverflowError expected) {
            // Only the handles that were returned count.
        } catch (InternalError linking) {
            // How the JDK reports the overflow if it was linking a lambda. It tries again the next time.
            if (!(linking.getCause() instanceof StackOverflowError)) {
                throw linking;
            }
        }
    }

    private void submit(Domain domain, Object key, int bytes) {
        var options = withinMillis(200).withRetainedBytes(bytes);
        var handle = domain.submit(BLOCK, key == null ? options : options.withKey(key));
        returned.handles[returned.count++] = handle;
        if (bytes == 0) {
            handle.cancel();
        }
    }
}
