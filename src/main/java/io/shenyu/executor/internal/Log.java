package io.shenyu.executor.internal;

import java.lang.System.Logger.Level;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The library's one logger. It is foreign code, so it is never called on the timer. */
public final class Log {
    private static final System.Logger LOGGER = System.getLogger("io.shenyu.executor");
    private static final int MOST_FRAMES = 256; // enough to get through a driver, a pool and an ORM to the caller

    private static volatile @Nullable Sink diversion;

    private Log() {}

    /** Sends all that follows to another logger, or with null, to the usual one again. */
    public static void divertTo(@Nullable Sink sink) {
        diversion = sink;
    }

    /** Logs what an operator may want to know. */
    public static void info(String message) {
        write(Level.INFO, message, null);
    }

    /** Logs what an operator should look at. */
    public static void warn(String message) {
        write(Level.WARNING, message, null);
    }

    /** Logs a failure that nobody else is told of. */
    public static void warn(String message, @Nullable Throwable cause) {
        write(Level.WARNING, message, cause);
    }

    /** Logs what has stopped the application's work. */
    public static void error(String message) {
        write(Level.ERROR, message, null);
    }

    /** Returns the top of a stack for a message. Each frame is preceded by a line break. */
    public static String frames(List<StackTraceElement> stack) {
        return stack.stream().limit(MOST_FRAMES).map(frame -> "\n\tat " + frame).collect(Collectors.joining())
                + (stack.size() > MOST_FRAMES ? "\n\t... " + (stack.size() - MOST_FRAMES) + " more" : "");
    }

    private static void write(Level level, String message, @Nullable Throwable cause) {
        try {
            Sink sink = diversion;
            if (sink == null) {
                LOGGER.log(level, message, cause);
            } else {
                sink.log(level, message, cause);
            }
        } catch (Throwable brokenLogger) {
            // There is nowhere left to report it, and the caller still has a slot to free or a handle to complete.
        }
    }

    /** Another logger. */
    @FunctionalInterface
    public interface Sink {
        /** Writes one entry. */
        void log(Level level, String message, @Nullable Throwable cause);
    }
}
