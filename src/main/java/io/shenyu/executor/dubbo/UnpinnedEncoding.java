package io.shenyu.executor.dubbo;

import io.shenyu.executor.internal.MonitorPinning;
import io.shenyu.executor.internal.OwnedThread;
import io.shenyu.executor.internal.ThreadCache;
import io.shenyu.executor.internal.VirtualThreads;
import java.io.IOException;
import java.time.Duration;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.dubbo.remoting.Channel;
import org.apache.dubbo.remoting.Codec2;
import org.apache.dubbo.remoting.buffer.ChannelBuffer;
import org.apache.dubbo.remoting.buffer.ChannelBuffers;

/**
 * Keeps a virtual thread from growing one of Netty's pooled buffers while monitors pin.
 *
 * <p>Dubbo encodes on the calling thread. Netty grows a buffer inside a monitor, where it waits for its pool's lock and so
 * pins the carrier. That lock wakes one successor. If this is a virtual thread that came for a new buffer, and every
 * carrier is pinned behind it, no virtual thread of the JVM ever runs again.
 */
final class UnpinnedEncoding {
    private static final boolean MONITORS_PIN = Runtime.version().feature() < MonitorPinning.ENDS_IN_JAVA;
    private static final int FIRST_CAPACITY = 1024;

    // One thread grows the buffers. No pool of the JDK will do: its lock could wake a successor in the same way.
    private static final ThreadCache GROWER = new ThreadCache(
            OwnedThread.factory(UnpinnedEncoding.class, "shenyu-blocking-dubbo-buffers#", null), Duration.ofSeconds(1));
    private static final Queue<Runnable> JOBS = new ConcurrentLinkedQueue<>();
    private static final AtomicInteger UNFINISHED = new AtomicInteger();

    private UnpinnedEncoding() {}

    static void encode(Codec2 codec, Channel channel, ChannelBuffer buffer, Object message) throws IOException {
        if (!MONITORS_PIN || !VirtualThreads.isVirtual(Thread.currentThread())) {
            codec.encode(channel, buffer, message);
            return;
        }
        ChannelBuffer encoded = ChannelBuffers.dynamicBuffer(FIRST_CAPACITY);
        codec.encode(channel, encoded, message);
        int length = encoded.readableBytes();
        if (length > buffer.writableBytes()) {
            CompletableFuture.runAsync(() -> buffer.ensureWritableBytes(length), UnpinnedEncoding::post)
                    .join();
        }
        buffer.writeBytes(encoded.toByteBuffer());
    }

    private static void post(Runnable job) {
        JOBS.add(job);
        if (UNFINISHED.getAndIncrement() == 0) {
            try {
                GROWER.start(UnpinnedEncoding::drain);
            } catch (OutOfMemoryError noThread) {
                drain(); // or every later job would wait for good
            }
        }
    }

    private static void drain() {
        do {
            JOBS.remove().run();
        } while (UNFINISHED.decrementAndGet() > 0);
    }
}
