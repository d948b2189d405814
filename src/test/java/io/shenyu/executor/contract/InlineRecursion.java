package io.shenyu.executor.contract;

import io.shenyu.executor.BlockingTaskExecutor;
import io.shenyu.executor.Domain;
import io.shenyu.executor.TaskContext;
import java.util.List;

/** The stack runs out at each point of an inline call in turn, and then in calls that are nested without end. */
final class InlineRecursion extends ChildProgram {
    private static final int ROUNDS = 6;

    private int levelsLeft;

    @Override
    void run(BlockingTaskExecutor executor, List<String> arguments) throws Exception {
        Domain domain = executor.domain("db");
        domain.callInline(() -> domain.callInline(() -> "loads the classes"));
        for (int round = 1; round <= ROUNDS; round++) {
            expect("the recursion returns in round " + round);
            levelsLeft = 300;
            callOnTheWayBack(domain);
            checkThreadAndSlots(domain);

            expect("endless nesting fails with the overflow in round " + round);
            try {
                nestFromDepth(round, domain);
                check(false);
            } catch (StackOverflowError expected) {
                checkThreadAndSlots(domain);
            }
        }
    }

    private static void checkThreadAndSlots(Domain domain) {
        expect("the thread is in no task");
        check(TaskContext.find().isEmpty());
        expect("every slot is free");
        until(() -> domain.stats().active() == 0);
        expect("the thread was not interrupted");
        check(!Thread.interrupted());
    }

    @SuppressWarnings("InfiniteRecursion")
    private void callOnTheWayBack(Domain domain) throws Exception {
        try {
            callOnTheWayBack(domain);
        } catch (StackOverflowError deepest) {
            // From here on, each level calls.
        }
        try {
            if (levelsLeft-- > 0) {
                domain.callInline(Thread::currentThread);
            }
        } catch (StackOverflowError expected) {
            // The next level has a little more stack.
        } catch (InternalError linking) {
            // How the JDK reports the overflow if it was linking a lambda.
            if (!(linking.getCause() instanceof StackOverflowError)) {
                throw linking;
            }
        }
    }

    private static Object nestFromDepth(int depth, Domain domain) throws Exception {
        return depth > 0 ? nestFromDepth(depth - 1, domain) : domain.callInline(() -> nestFromDepth(0, domain));
    }
}
