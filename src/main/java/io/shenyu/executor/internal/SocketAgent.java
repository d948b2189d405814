package io.shenyu.executor.internal;

import io.shenyu.executor.TaskContext;
import java.util.function.BiConsumer;
import java.util.function.BooleanSupplier;
import java.util.function.LongPredicate;
import org.jspecify.annotations.Nullable;

/**
 * All that the library knows of {@code shenyu-executor-agent}, which ends a platform thread's wait on a socket. The JVM puts
 * every agent into the system class loader. The two meet when an executor starts, and first asks whether it is active.
 */
@SuppressWarnings("UnnecessaryLambda") // the fields keep them alive
public final class SocketAgent {
    /** In parts, or a build that relocates the library would change it too. */
    private static final String ENTRY_POINT = String.join(".", "io", "shenyu", "executor", "agent", "Agent");

    // The agent holds these two weakly.
    private static final BooleanSupplier IN_TASK = () -> TaskContext.find().isPresent();
    private static final BooleanSupplier INTERRUPTED =
            () -> TaskContext.find().orElse(null) instanceof OngoingTask task && task.isInterruptInForce();

    private static final @Nullable BiConsumer<Thread, LongPredicate> SOCKET_CLOSER = register();

    private SocketAgent() {}

    /** Returns whether this JVM runs with the agent, and the agent knows this JDK. */
    public static boolean isActive() {
        return SOCKET_CLOSER != null;
    }

    /**
     * Follows a task's interrupt. Does nothing without the agent, or if the thread is not waiting on a socket.
     *
     * @param mayEnd is given the nanoseconds that the wait has lasted, and says whether to end it
     */
    public static void closeAwaitedSocket(Thread interrupted, LongPredicate mayEnd) {
        if (SOCKET_CLOSER != null) {
            SOCKET_CLOSER.accept(interrupted, mayEnd);
        }
    }

    @SuppressWarnings("unchecked")
    private static @Nullable BiConsumer<Thread, LongPredicate> register() {
        try {
            return (BiConsumer<Thread, LongPredicate>)
                    Class.forName(ENTRY_POINT, true, ClassLoader.getSystemClassLoader())
                            .getMethod("register", BooleanSupplier.class, BooleanSupplier.class)
                            .invoke(null, IN_TASK, INTERRUPTED);
        } catch (ReflectiveOperationException | SecurityException absent) {
            return null;
        }
    }
}
