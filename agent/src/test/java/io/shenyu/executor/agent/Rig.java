package io.shenyu.executor.agent;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.shenyu.executor.BlockingTaskExecutor;
import io.shenyu.executor.Domain;
import io.shenyu.executor.ExecutionMode;
import java.io.EOFException;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.Deque;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import javax.net.ServerSocketFactory;

/** The servers on loopback, the clients and the domains of one test. */
final class Rig implements AutoCloseable {
    static final String HOST = "127.0.0.1";
    static final InetAddress LOOPBACK = InetAddress.getLoopbackAddress();

    /** For what must happen. It is shorter than any client's own timeout. */
    static final Duration PATIENCE = Duration.ofSeconds(8);

    /** For what must not. */
    static final Duration A_WHILE = Duration.ofMillis(250);

    final Stall stall = new Stall();
    final AtomicInteger connections = new AtomicInteger();

    private final Deque<AutoCloseable> resources = new ConcurrentLinkedDeque<>();

    /** A server's side of one connection. */
    interface Protocol {
        void serve(Socket connection) throws Exception;
    }

    Domain domain(ExecutionMode mode, Consumer<Domain.Builder> settings) {
        return closing(BlockingTaskExecutor.builder()
                        .mode(mode)
                        .shutdownGracePeriod(Duration.ZERO)
                        .domain("test", domain -> settings.accept(domain.taskTimeout(Duration.ofMinutes(1))))
                        .build())
                .domain("test");
    }

    /** Returns the port of a new server. */
    int serve(Protocol protocol) throws IOException {
        return serve(ServerSocketFactory.getDefault(), protocol);
    }

    int serve(ServerSocketFactory sockets, Protocol protocol) throws IOException {
        ServerSocket server = closing(sockets.createServerSocket(0, 200, LOOPBACK));
        inBackground(() -> {
            while (true) {
                Socket connection = closing(server.accept());
                connections.incrementAndGet();
                inBackground(() -> {
                    try (connection) {
                        connection.setTcpNoDelay(true);
                        protocol.serve(connection);
                    }
                });
            }
        });
        return server.getLocalPort();
    }

    <T extends AutoCloseable> T closing(T resource) {
        resources.push(resource);
        return resource;
    }

    void atEnd(AutoCloseable step) {
        resources.push(step);
    }

    @Override
    public void close() throws Exception {
        stall.released.complete(null);
        for (AutoCloseable resource; (resource = resources.poll()) != null; ) {
            resource.close();
        }
    }

    static void inBackground(AutoCloseable work) {
        var thread = new Thread(() -> {
            try {
                work.close();
            } catch (IOException closed) {
                // That is how each server's thread ends.
            } catch (Exception e) {
                throw new IllegalStateException(e);
            }
        });
        thread.setDaemon(true);
        thread.start();
    }

    static boolean endsWithin(Duration time, Future<?> future) throws InterruptedException, ExecutionException {
        try {
            future.get(time.toMillis(), TimeUnit.MILLISECONDS);
            return true;
        } catch (TimeoutException e) {
            return false;
        }
    }

    /** Unbuffered, so that whatever follows the line is still in the socket. */
    static String readLine(Socket socket) throws IOException {
        var line = new StringBuilder();
        for (int next; (next = socket.getInputStream().read()) != '\n'; line.append((char) next)) {
            if (next < 0) {
                throw new EOFException();
            }
        }
        return line.toString().strip();
    }

    static void write(Socket socket, String text) throws IOException {
        socket.getOutputStream().write(text.getBytes(ISO_8859_1));
    }
}
