package io.shenyu.executor.dubbo;

import static java.util.concurrent.TimeUnit.SECONDS;

import io.shenyu.executor.internal.MonitorPinning;
import io.shenyu.executor.internal.OwnedThread;
import io.shenyu.executor.internal.VirtualThreads;
import java.io.IOException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.LinkedTransferQueue;
import java.util.concurrent.ThreadPoolExecutor;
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

    /** Once started it takes no lock, which could wake a successor in the same way: so this queue, and no idle timeout. */
    private static final Executor GROWER = new ThreadPoolExecutor(
            1,
            1,
            0,
            SECONDS,
            new LinkedTransferQueue<>(),
            OwnedThread.factory(UnpinnedEncoding.class, "shenyu-blocking-dubbo-buffers#", null));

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
            CompletableFuture.runAsync(() -> buffer.ensureWritableBytes(length), GROWER)
                    .join();
        }
        buffer.writeBytes(encoded.toByteBuffer());
    }
}
