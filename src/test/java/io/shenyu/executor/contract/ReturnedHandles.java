package io.shenyu.executor.contract;

import static io.shenyu.executor.contract.ChildProgram.check;
import static io.shenyu.executor.contract.ChildProgram.expect;
import static io.shenyu.executor.contract.ChildProgram.failureOf;

import io.shenyu.executor.TaskHandle;
import java.util.Arrays;

/** The handles that one thread was given. It stores to the fields itself, which takes neither heap nor stack. */
final class ReturnedHandles {

    final TaskHandle<?>[] handles = new TaskHandle<?>[100_000];
    int count;

    /** Waits until each has completed and terminated, and forgets them. */
    void awaitAll(String when) {
        expect("some handle was returned " + when);
        check(count > 0);
        for (int i = 0; i < count; i++) {
            String handle = "handle " + (i + 1) + " of " + count;
            expect(handle + " completes " + when);
            failureOf(handles[i]);
            expect(handle + " terminates " + when);
            handles[i].termination().toCompletableFuture().join();
        }
        Arrays.fill(handles, null);
        count = 0;
    }
}
