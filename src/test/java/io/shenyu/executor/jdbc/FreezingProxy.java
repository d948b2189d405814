package io.shenyu.executor.jdbc;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;

/** Relays loopback connections. A frozen one stays open and passes nothing on, like a network that drops packets. */
final class FreezingProxy implements AutoCloseable {
    private final ServerSocket listener = new ServerSocket(0, 1000, InetAddress.getLoopbackAddress());
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final List<Link> links = new CopyOnWriteArrayList<>();
    private final AtomicInteger ended = new AtomicInteger();
    private final CompletableFuture<Void> thawed = new CompletableFuture<>();
    private volatile boolean freezesNewLinks;
    private volatile boolean holdingBack;

    FreezingProxy(int serverPort) throws IOException {
        Callable<Void> accepting = () -> {
            while (true) {
                var link = new Link(listener.accept(), new Socket(listener.getInetAddress(), serverPort));
                links.add(link);
                threads.submit(() -> link.relay(link.client, link.server));
                threads.submit(() -> link.relay(link.server, link.client));
            }
        };
        threads.submit(accepting);
    }

    int port() {
        return listener.getLocalPort();
    }

    void freezeOpenConnections() {
        links.forEach(link -> link.frozen = true);
    }

    void freezeNewConnections() {
        freezesNewLinks = true;
    }

    /** Passes on what was held back, and freezes nothing again. */
    void thaw() {
        thawed.complete(null);
    }

    boolean isHoldingBack() {
        return holdingBack;
    }

    int endedConnections() {
        return ended.get();
    }

    @Override
    public void close() throws IOException {
        listener.close();
        thaw();
        threads.shutdown();
        for (Link link : links) {
            link.client.close();
            link.server.close();
        }
    }

    private final class Link {
        final Socket client;
        final Socket server;
        volatile boolean frozen = freezesNewLinks;

        Link(Socket client, Socket server) {
            this.client = client;
            this.server = server;
        }

        @SuppressWarnings("ReferenceEquality")
        Void relay(Socket from, Socket to) throws IOException {
            try (to) {
                to.setTcpNoDelay(true);
                byte[] buffer = new byte[8192];
                for (int length = read(from, buffer); length >= 0; length = read(from, buffer)) {
                    to.getOutputStream().write(buffer, 0, length);
                }
            } finally {
                if (from == server) {
                    ended.incrementAndGet();
                }
            }
            return null;
        }

        private int read(Socket from, byte[] buffer) throws IOException {
            try {
                return from.getInputStream().read(buffer);
            } finally {
                if (frozen) {
                    holdingBack = true;
                    thawed.join();
                }
            }
        }
    }
}
