package io.shenyu.executor.carrier;

import static java.util.Objects.requireNonNull;

import io.netty.channel.IoEventLoop;
import io.netty.channel.IoEventLoopGroup;
import io.netty.channel.IoHandlerFactory;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.epoll.Epoll;
import io.netty.channel.epoll.EpollIoHandler;
import io.netty.channel.nio.NioIoHandler;
import io.netty.util.concurrent.DefaultThreadFactory;
import io.netty.util.concurrent.EventExecutor;
import io.netty.util.concurrent.Future;
import io.shenyu.executor.VirtualThreadSource;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.Executor;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Netty event loops that share their threads with the tasks they submit, which saves a request two thread switches.
 *
 * <pre>{@code
 * var carrier = EventLoopCarrier.start(4, EpollIoHandler.newFactory());
 * builder.domain("orders", domain -> domain.virtualThreads(carrier));
 * new ServerBootstrap().group(carrier.group());
 * }</pre>
 *
 * <p>A task that is submitted from one of these loops, or from a task on it, runs on that loop's carrier thread. Any
 * other runs on the JDK's scheduler, as does every thread that a loop or a task starts.
 *
 * <p>It needs Java 25 and {@code --add-opens java.base/java.lang=ALL-UNNAMED}. Otherwise its loops are ordinary ones,
 * and the executor follows its {@link io.shenyu.executor.Fallback}. This class is experimental, and may change.
 */
public final class EventLoopCarrier implements VirtualThreadSource, AutoCloseable {
    static final String LOOP_NAME = "shenyu-loop";

    private static final Duration STALL = Duration.ofMillis(20);
    private static final long CLOSE_TIMEOUT_SECONDS = 15;

    private final IoEventLoopGroup group;
    private final Watchdog watchdog;
    private final @Nullable String unavailableReason;

    EventLoopCarrier(int loops, IoHandlerFactory transport, Duration stall) {
        if (loops < 1) {
            throw new IllegalArgumentException("loops must be at least 1, but was " + loops);
        }
        requireNonNull(transport, "transport must not be null");
        watchdog = new Watchdog(stall);
        unavailableReason = JdkSupport.unavailableReason()
                .or(() -> objectionTo(transport))
                .map(reason -> "the event-loop carrier " + reason)
                .orElse(null);
        if (unavailableReason == null) {
            group = new MultiThreadIoEventLoopGroup(loops, transport) {
                @Override
                protected IoEventLoop newChild(Executor unused, IoHandlerFactory handlers, Object... arguments) {
                    return CarriedLoop.start(this, handlers, watchdog);
                }
            };
            watchdog.start();
        } else {
            group = new MultiThreadIoEventLoopGroup(loops, new DefaultThreadFactory(LOOP_NAME, true), transport);
        }
    }

    /** Starts so many loops, on epoll where that is available and else on NIO. */
    public static EventLoopCarrier start(int loops) {
        return start(loops, Epoll.isAvailable() ? EpollIoHandler.newFactory() : NioIoHandler.newFactory());
    }

    /** Starts so many loops on the given transport. They do not keep the JVM alive. */
    public static EventLoopCarrier start(int loops, IoHandlerFactory transport) {
        return new EventLoopCarrier(loops, transport, STALL);
    }

    /** Returns whether the thread runs a loop of any carrier, and so must not block. */
    public static boolean isLoopThread(Thread thread) {
        return thread.getName().startsWith(LOOP_NAME + "-");
    }

    /** Returns the loops, for a server or a client. */
    public IoEventLoopGroup group() {
        return group;
    }

    /**
     * Returns the loop that the current thread runs, or whose carrier it is a task on. A client that is bootstrapped on
     * that loop serves the task without a thread switch.
     */
    public Optional<IoEventLoop> currentLoop() {
        return Optional.ofNullable(unavailableReason == null ? loopOfCurrentCarrier() : loopOfCurrentThread());
    }

    /** Returns how often one task or handler has held a carrier for so long that a new thread took over the loop. */
    public long stalls() {
        return watchdog.stalls();
    }

    @Override
    public Optional<ThreadFactory> forCurrentThread() {
        CarriedLoop loop = unavailableReason == null ? loopOfCurrentCarrier() : null;
        return loop == null ? Optional.empty() : Optional.of(loop.threadsForSubmission());
    }

    @Override
    public Optional<String> unavailableReason() {
        return Optional.ofNullable(unavailableReason);
    }

    /**
     * Shuts the loops down, which closes their channels, and waits for that unless it is called on one of them. Tasks
     * that are still running continue on the JDK's scheduler. Close the executor first: a terminated loop drops what
     * other threads hand it, so a task's call through it would not return before the deadline.
     */
    @Override
    public void close() {
        Future<?> termination = group.shutdownGracefully(0, CLOSE_TIMEOUT_SECONDS, TimeUnit.SECONDS);
        if (loopOfCurrentThread() == null) {
            termination.awaitUninterruptibly(CLOSE_TIMEOUT_SECONDS, TimeUnit.SECONDS);
        }
    }

    @SuppressWarnings("ReferenceEquality")
    private @Nullable CarriedLoop loopOfCurrentCarrier() {
        CarriedLoop loop = Carrier.currentLoop();
        return loop != null && loop.parent() == group ? loop : null;
    }

    private @Nullable IoEventLoop loopOfCurrentThread() {
        for (EventExecutor loop : group) {
            if (loop.inEventLoop()) {
                return (IoEventLoop) loop;
            }
        }
        return null;
    }

    private static Optional<String> objectionTo(IoHandlerFactory transport) {
        return transport.isChangingThreadSupported()
                ? Optional.empty()
                : Optional.of("needs a transport that can change threads, as epoll and NIO can, but "
                        + transport.getClass().getName() + " cannot");
    }
}
