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

    /** Returns the code together with the source's choice for the current thread. */
    <T extends @Nullable Object> Callable<T> choose(Callable<T> code) {
        return new Choice<>(code, source.forCurrentThread().orElse(ordinary));
    }

    /** Starts the worker of an assigned task, whose code came from {@link #choose}. */
    void start(Task<?> task) {
        if (!(task.code instanceof Choice<?> choice)) {
            return; // it has terminated since it was assigned
        }
        Thread thread = choice.threads.newThread(new Worker(task.domain, task));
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
