package io.shenyu.executor.carrier;

import io.netty.channel.IoEventLoopGroup;
import io.netty.channel.IoHandlerFactory;
import io.netty.channel.ManualIoEventLoop;
import io.netty.channel.nio.NioIoHandler;
import io.netty.util.concurrent.FastThreadLocalThread;
import java.lang.System.Logger.Level;
import java.util.concurrent.Executor;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * An event loop that is itself a virtual thread on its {@link Carrier}. A handler that needs a lock which a task holds,
 * such as a logger's, therefore gives way to that task. On the carrier's own stack it would wait for ever.
 */
final class CarriedLoop extends ManualIoEventLoop {
    private static final long UNTIL_WOKEN = 0;
    private static final int SUBMISSIONS_BETWEEN_YIELDS = 8;
    private static final AtomicInteger SEQUENCE = new AtomicInteger();

    private final Carrier carrier;
    private final ThreadFactory taskThreads;
    private int submissions;
    private boolean failed;

    /** A native transport waits in a system call. The JDK's selector parks a virtual thread instead. */
    private final boolean waitsOnCarrier = !isIoType(NioIoHandler.class);

    private CarriedLoop(IoEventLoopGroup group, IoHandlerFactory transport, int number, Watchdog watchdog) {
        super(group, null, transport);
        carrier = new Carrier("shenyu-carrier-" + number, this, watchdog);
        Executor tasks = carrier::scheduleTask;
        taskThreads = body -> UninheritedScheduler.newThread(tasks, body);
    }

    static CarriedLoop start(IoEventLoopGroup group, IoHandlerFactory transport, Watchdog watchdog) {
        int number = SEQUENCE.incrementAndGet();
        var loop = new CarriedLoop(group, transport, number, watchdog);
        Thread thread = UninheritedScheduler.newThread(loop.carrier::scheduleLoop, loop::runUntilTerminated);
        thread.setName(EventLoopCarrier.LOOP_NAME + "-" + number);
        thread.setContextClassLoader(Thread.currentThread().getContextClassLoader());
        loop.setOwningThread(thread);
        thread.start();
        loop.carrier.startThread();
        watchdog.watch(loop.carrier);
        return loop;
    }

    /**
     * Returns the factory for a task that is being submitted on this loop's carrier. Netty handles all ready channels in
     * one go, so without a yield now and then, a burst would fill the domain with tasks that had no chance to run.
     */
    @SuppressWarnings("ThreadPriorityCheck")
    ThreadFactory threadsForSubmission() {
        if (carrier.hasTasks() && ++submissions % SUBMISSIONS_BETWEEN_YIELDS == 0) {
            Thread.yield();
        }
        return taskThreads;
    }

    /** Gets the carrier back if the loop is waiting for I/O on it. Takes no lock, which waking NIO's selector would. */
    void stopWaitingOnCarrier() {
        if (waitsOnCarrier) {
            wakeup();
        }
    }

    /** A transport asks this after it has announced its wait, so a task is either seen here or wakes it. */
    @Override
    protected boolean canBlock() {
        return !carrier.hasTasks();
    }

    private void runUntilTerminated() {
        try {
            // Otherwise Netty would keep no buffer caches for a virtual thread.
            FastThreadLocalThread.runWithFastThreadLocal(() -> {
                while (!isTerminated()) {
                    takeTurn();
                }
            });
        } finally {
            carrier.close();
        }
    }

    @SuppressWarnings({"ThreadPriorityCheck", "FutureReturnValueIgnored"})
    private void takeTurn() {
        try {
            run(UNTIL_WOKEN, Carrier.SLICE_NANOS);
            Thread.yield();
            // Writes the tasks' replies now; the next run would first spend a system call on polling.
            runNonBlockingTasks(Carrier.SLICE_NANOS);
        } catch (Throwable fatal) {
            if (failed) {
                throw fatal; // shutting down does not work either
            }
            failed = true;
            // As Netty's own loops do: close the channels, and leave no client waiting.
            shutdownGracefully(0, 0, TimeUnit.SECONDS);
            System.getLogger("io.shenyu.executor.carrier")
                    .log(Level.ERROR, "An event loop failed and shuts down", fatal);
        }
    }
}
