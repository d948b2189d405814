package io.shenyu.executor;

import io.shenyu.executor.internal.VirtualThreads;
import java.util.concurrent.Callable;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** The threads of a domain that has a {@link VirtualThreadSource}: chosen at submission, started with the slot. */
final class SourcedThreads implements WorkerThreads {
    private final VirtualThreadSource source;
    private final ThreadFactory ordinary;
    private final String namePrefix;
    private final @Nullable ClassLoader loader;
    private final AtomicLong sequence = new AtomicLong();

    SourcedThreads(VirtualThreadSource source, String namePrefix, @Nullable ClassLoader loader) {
        this.source = source;
        this.ordinary = VirtualThreads.factory(namePrefix);
        this.namePrefix = namePrefix;
        this.loader = loader;
    }

    @Override
    public WorkerCalls newCalls(ExecutionMode mode) {
        return WorkerCalls.oneForEachTask();
    }

    @Override
    public <T extends @Nullable Object> Callable<T> onSubmit(Callable<T> code) {
        return new Choice<>(code, source.forCurrentThread().orElse(ordinary));
    }

    @Override
    public int call(BoundedDomain domain) {
        Task<?> task = domain.assign();
        // Without the lock, the code is either what it was when assigned, or null because the task has ended since.
        if (task != null && task.code instanceof Choice<?> choice) {
            try {
                start(choice.threads.newThread(new Worker(domain, task)));
            } catch (Throwable noThread) {
                return domain.rejectForLackOfThread(task, noThread);
            }
        }
        return 0;
    }

    private void start(@Nullable Thread thread) {
        if (thread == null || !VirtualThreads.isVirtual(thread)) {
            throw new IllegalStateException("The domain's source must give a virtual thread, but gave " + thread);
        }
        thread.setName(namePrefix + sequence.incrementAndGet());
        thread.setContextClassLoader(loader);
        thread.start();
    }

    private record Choice<T extends @Nullable Object>(Callable<T> code, ThreadFactory threads) implements Callable<T> {
        @Override
        public T call() throws Exception {
            return code.call();
        }
    }
}
