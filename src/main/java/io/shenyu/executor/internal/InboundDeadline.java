package io.shenyu.executor.internal;

import io.shenyu.executor.Registration;
import io.shenyu.executor.TaskContext;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * The time that a remote caller gives this thread. Until it is closed, it shortens the tasks that the thread starts from
 * outside any task. They count as having inherited their deadline, so a tiny one does not make their domain look stalled.
 */
public final class InboundDeadline implements Registration {
    private static final ThreadLocal<@Nullable InboundDeadline> CURRENT = new ThreadLocal<>();

    /** Spares other programs a look-up for each task. A thread needs to see only its own write. */
    private static boolean everOpened;

    private final @Nullable InboundDeadline outer = CURRENT.get();
    private final long openedAt = System.nanoTime();
    private final long nanos;
    private final boolean shortensSubmits;
    private final Consumer<TaskContext> onCall;

    @SuppressWarnings("StaticAssignmentInConstructor")
    private InboundDeadline(long nanos, boolean shortensSubmits, Consumer<TaskContext> onCall) {
        this.nanos = Math.max(0, nanos);
        this.shortensSubmits = shortensSubmits;
        this.onCall = onCall;
        if (!everOpened) {
            everOpened = true;
        }
        CURRENT.set(this);
    }

    /** Shortens every task. {@link Durations#FOREVER} shortens none. */
    public static InboundDeadline forAllTasks(long nanos) {
        return new InboundDeadline(nanos, true, task -> {});
    }

    /** Shortens only {@code call} and {@code callInline}, and shows each such task before its caller waits for it. */
    public static InboundDeadline forCalls(long nanos, Consumer<TaskContext> onCall) {
        return new InboundDeadline(nanos, false, onCall);
    }

    /** Reads what a Reactor context has under this class: the nanoseconds that its request has left. */
    public static long nanosIn(Optional<LongSupplier> entry) {
        return entry.map(LongSupplier::getAsLong).orElse(Durations.FOREVER);
    }

    /** Returns the timeout of a task that would otherwise have this one. */
    public static long shorten(long timeout, boolean isCall) {
        InboundDeadline current = everOpened ? CURRENT.get() : null;
        if (current == null || current.nanos >= Durations.FOREVER || !(isCall || current.shortensSubmits)) {
            return timeout;
        }
        return Math.min(timeout, Math.max(1, current.nanos - (System.nanoTime() - current.openedAt)));
    }

    /** Returns who wants to see the thread's calls, if anybody does. */
    public static @Nullable Consumer<TaskContext> watcher() {
        InboundDeadline current = everOpened ? CURRENT.get() : null;
        return current == null ? null : current.onCall;
    }

    @Override
    public void close() {
        CURRENT.set(outer);
    }
}
