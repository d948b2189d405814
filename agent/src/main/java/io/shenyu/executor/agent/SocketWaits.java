package io.shenyu.executor.agent;

import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.SocketException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.LongPredicate;

/**
 * Knows the socket on which each task's thread is waiting. The public methods are called by the JDK's patched sockets.
 *
 * <p>A waiter records its socket and then looks for the interrupt. The library sends the interrupt and then looks for the
 * socket. So at least one of them sees the other.
 */
public final class SocketWaits {
    static final WeakConditions IN_TASK = new WeakConditions();
    static final WeakConditions INTERRUPTED = new WeakConditions();

    /** The JDK's message on a virtual thread. */
    static final String CLOSED_BY_INTERRUPT = "Closed by interrupt";

    /** The JDK's message for an operation on a socket that has been closed. */
    private static final String CLOSED = "Socket closed";

    private static final ConcurrentHashMap<Thread, Wait> AWAITED = new ConcurrentHashMap<>();

    private SocketWaits() {}

    /** Returns whether the calling thread is running a task. */
    public static boolean isInTask() {
        return IN_TASK.anyHolds();
    }

    /**
     * A connect counts as a wait even where it would be instant, as on loopback. Otherwise a client whose read was stopped
     * would send its request again on a new connection, as {@code HttpURLConnection} does even with a POST.
     */
    public static void beforeConnect() throws SocketException {
        if (isInterrupted()) {
            throw new SocketException(CLOSED);
        }
    }

    /** Called when a platform thread is about to wait. A listening socket serves others too, and is left alone. */
    public static void beginWait(Closeable socket, boolean listening) throws IOException {
        if (listening || !isInTask()) {
            return;
        }
        AWAITED.put(Thread.currentThread(), new Wait(socket));
        if (isInterrupted()) {
            socket.close();
            throw new SocketException(CLOSED);
        }
    }

    /** Called after the wait, however it has ended. */
    public static void endWait() {
        AWAITED.remove(Thread.currentThread());
    }

    /** Returns what a failed connect, read or write is to throw. */
    public static Throwable onFailure(Throwable failure) {
        boolean closed = failure instanceof SocketException
                && String.valueOf(failure.getMessage()).startsWith(CLOSED);
        return closed && isInterrupted() ? new SocketException(CLOSED_BY_INTERRUPT) : failure;
    }

    /**
     * The close holds up {@link #endWait}, so it cannot hit a socket that has gone back to its pool.
     *
     * @param mayEnd is given the nanoseconds that the wait has lasted. A later wait asks the library itself.
     */
    static void closeAwaitedSocket(Thread thread, LongPredicate mayEnd) {
        Wait judged = AWAITED.get(thread);
        if (judged == null || !mayEnd.test(System.nanoTime() - judged.began)) {
            return;
        }
        AWAITED.computeIfPresent(thread, (waiter, current) -> {
            try {
                if (current.equals(judged)) {
                    current.socket.close();
                }
                return current;
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        });
    }

    private static boolean isInterrupted() {
        return Thread.currentThread().isInterrupted() && INTERRUPTED.anyHolds();
    }

    /** Not a record, since each wait must differ from the next. */
    private static final class Wait {
        final Closeable socket;
        final long began = System.nanoTime();

        Wait(Closeable socket) {
            this.socket = socket;
        }
    }
}
