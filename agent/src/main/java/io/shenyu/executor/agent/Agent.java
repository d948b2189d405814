package io.shenyu.executor.agent;

import java.lang.instrument.Instrumentation;
import java.lang.instrument.UnmodifiableClassException;
import java.util.function.BiConsumer;
import java.util.function.BooleanSupplier;
import java.util.function.LongPredicate;
import org.jspecify.annotations.Nullable;

/**
 * Makes a task on a platform thread stop as one on a virtual thread does: its interrupt closes the socket on which it waits.
 *
 * <p>{@link SocketTransformer} has the JDK's sockets report their waits to {@link SocketWaits}. The library finds this class
 * through the system class loader, where the JVM puts every agent, and calls {@link #register}. The two share only types of
 * the JDK, so the library may be in any class loader or module, relocated, or there several times.
 */
public final class Agent {
    private static final int NEWEST_KNOWN_JAVA = 25;

    private static volatile boolean active;

    private Agent() {}

    /** Called by the JVM, which would abort on an exception. */
    public static void premain(@Nullable String options, Instrumentation instrumentation) {
        if (options != null && !options.isEmpty()) {
            warn("takes no options, and ignores those that it was given");
        }
        if (active) {
            return; // named twice, as by JAVA_TOOL_OPTIONS and the command line
        }
        try {
            requireKnownSockets();
            SocketTransformer.install(instrumentation);
            active = true;
        } catch (ClassNotFoundException | UnmodifiableClassException | RuntimeException | LinkageError e) {
            warn("does nothing on Java " + Runtime.version() + ": " + e);
        }
    }

    /**
     * Called once by each copy of the library, which must keep both arguments reachable.
     *
     * @param inTask whether the calling thread is running a task
     * @param interrupted whether that task's own interrupt is pending, and may close a socket here
     * @return {@link SocketWaits#closeAwaitedSocket}, to follow a task's interrupt, or null if the agent is not active
     */
    public static @Nullable BiConsumer<Thread, LongPredicate> register(
            BooleanSupplier inTask, BooleanSupplier interrupted) {
        if (!active) {
            return null;
        }
        SocketWaits.IN_TASK.add(inTask);
        SocketWaits.INTERRUPTED.add(interrupted);
        return SocketWaits::closeAwaitedSocket;
    }

    private static void requireKnownSockets() {
        int java = Runtime.version().feature();
        if (java > NEWEST_KNOWN_JAVA) {
            throw new UnsupportedOperationException("it knows Java 17 to " + NEWEST_KNOWN_JAVA);
        }
        if (java == 17
                && !System.getProperty("jdk.net.usePlainSocketImpl", "false").equalsIgnoreCase("false")) {
            throw new UnsupportedOperationException("jdk.net.usePlainSocketImpl is set");
        }
    }

    /** Not through a logger, which would fix the JVM's logging set-up before the application could choose it. */
    private static void warn(String problem) {
        System.err.println("WARNING: shenyu-executor-agent " + problem);
    }
}
