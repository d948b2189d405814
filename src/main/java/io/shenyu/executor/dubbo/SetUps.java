package io.shenyu.executor.dubbo;

import io.shenyu.executor.Registration;
import io.shenyu.executor.TaskCancelledException;
import io.shenyu.executor.TaskContext;
import io.shenyu.executor.internal.OwnedThread;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.ThreadFactory;

/** Sets each cold reference up once, however many tasks, in whichever domains, ask for it meanwhile. */
final class SetUps {
    private static final ConcurrentMap<LazyReference<?>, CompletableFuture<Object>> UNDER_WAY =
            new ConcurrentHashMap<>();
    private static final ThreadFactory THREADS =
            OwnedThread.factory(SetUps.class, "shenyu-blocking-dubbo-set-up#", null);

    private SetUps() {}

    @SuppressWarnings("unchecked") // equal references have the same service
    static <S> S serviceOf(LazyReference<S> reference, TaskContext task) throws Exception {
        Optional<S> ready = reference.find();
        if (ready.isPresent()) {
            return ready.get();
        }
        var ours = new CompletableFuture<Object>();
        CompletableFuture<Object> theirs = UNDER_WAY.putIfAbsent(reference, ours);
        if (theirs == null) {
            start(reference, ours);
            return (S) await(ours); // even when cancelled: this task's slot is what bounds the set-up threads
        }
        var cancelled = new CompletableFuture<Object>();
        try (Registration hook = task.onCancel(
                () -> cancelled.completeExceptionally(new TaskCancelledException(task.domain(), false)))) {
            return (S) await(CompletableFuture.anyOf(theirs, cancelled));
        }
    }

    /** Dubbo connects inside a monitor, so on Java 21 a few silent providers would pin every carrier thread. */
    private static void start(LazyReference<?> reference, CompletableFuture<Object> service) {
        try {
            Thread thread = THREADS.newThread(() -> run(reference, service));
            // A task's loader is its executor's, not its submitter's. Dubbo looks there for the service's classes.
            thread.setContextClassLoader(Thread.currentThread().getContextClassLoader());
            thread.start();
        } catch (Throwable noThread) {
            fail(reference, service, noThread);
        }
    }

    private static void run(LazyReference<?> reference, CompletableFuture<Object> service) {
        try {
            Optional<?> ready = reference.find(); // another set-up may have ended since our task looked
            Object result = ready.isPresent() ? ready.get() : reference.setUp();
            UNDER_WAY.remove(reference);
            service.complete(result);
        } catch (Throwable failure) {
            fail(reference, service, failure);
        }
    }

    private static void fail(LazyReference<?> reference, CompletableFuture<Object> service, Throwable failure) {
        UNDER_WAY.remove(reference); // first, so that a caller who retries at once gets a new set-up
        service.completeExceptionally(failure);
    }

    private static Object await(Future<Object> service) throws Exception {
        try {
            return service.get();
        } catch (ExecutionException e) {
            if (e.getCause() instanceof Error error) {
                throw error;
            }
            throw e.getCause() instanceof Exception failure ? failure : e;
        }
    }
}
