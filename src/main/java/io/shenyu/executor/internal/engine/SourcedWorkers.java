package io.shenyu.executor.internal.engine;

import static java.util.Objects.requireNonNull;

import io.shenyu.executor.TaskRejectedException.Reason;
import io.shenyu.executor.VirtualThreadSource;
import io.shenyu.executor.internal.StackRoom;
import io.shenyu.executor.internal.VirtualThreads;
import io.shenyu.executor.internal.WrappedCode;
import io.shenyu.executor.internal.engine.Callbacks.Delivery;
import java.util.concurrent.Callable;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * The workers of a domain that has a {@link VirtualThreadSource}. Each task gets a thread of its own, chosen at
 * submission and started with its slot, because one scheduler may be stuck while another is free.
 */
final class SourcedWorkers extends Workers {
    private final VirtualThreadSource source;
    private final ThreadFactory ordinary;
    private final String namePrefix;
    private final @Nullable ClassLoader loader;
    private final AtomicLong sequence = new AtomicLong();

    SourcedWorkers(DefaultDomain domain, VirtualThreadSource source, String namePrefix, @Nullable ClassLoader loader) {
        super(domain);
        this.source = source;
        this.ordinary = VirtualThreads.factory(namePrefix);
        this.namePrefix = namePrefix;
        this.loader = loader;
    }

    @Override
    <T extends @Nullable Object> Callable<T> onSubmit(Callable<T> code) {
        return new Choice<>(code, source.forCurrentThread().orElse(ordinary));
    }

    @Override
    void signal(long now, boolean hasStack) {
        while (domain.dispatcher.countReady(1) > 0) {
            StackRoom.require();
            Task<?> task = domain.dispatcher.claimReady();
            try {
                // The code is null if the task has been aborted since.
                if (task != null && task.code() instanceof Choice<?> choice) {
                    start(choice.threads.newThread(() -> runOrPassOn(task)));
                }
            } catch (Throwable noThread) {
                requireNonNull(task).reject(Reason.NO_THREAD, noThread, Delivery.LATER);
            }
        }
    }

    private void runOrPassOn(Task<?> task) {
        if (!run(task)) {
            signal(domain.now(), true);
        }
    }

    private void start(@Nullable Thread thread) {
        if (thread == null || !VirtualThreads.isVirtual(thread)) {
            throw new IllegalStateException("The domain's source must give a virtual thread, but gave " + thread);
        }
        thread.setName(namePrefix + sequence.incrementAndGet());
        thread.setContextClassLoader(loader);
        thread.start();
    }

    private record Choice<T extends @Nullable Object>(Callable<T> wrapped, ThreadFactory threads)
            implements Callable<T>, WrappedCode {
        @Override
        public T call() throws Exception {
            return wrapped.call();
        }
    }
}
