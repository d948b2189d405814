package io.shenyu.executor.agent;

import java.io.IOException;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;
import org.awaitility.Awaitility;

/** A server's view of the one request that it does not answer until it is released. Every other number is echoed at once. */
final class Stall {
    static final int NUMBER = 13;

    final CompletableFuture<Void> arrived = new CompletableFuture<>();
    final CompletableFuture<Void> abandoned = new CompletableFuture<>();
    final CompletableFuture<Void> released = new CompletableFuture<>();
    final AtomicInteger requests = new AtomicInteger();

    void arrive() {
        requests.incrementAndGet();
        arrived.complete(null);
    }

    /** Returns when the reply is due, or throws when the client has closed the connection. */
    void holdIfAsked(int number, Socket connection) throws IOException {
        if (number != NUMBER) {
            return;
        }
        arrive();
        connection.setSoTimeout(5);
        while (!released.isDone()) {
            try {
                if (connection.getInputStream().read() < 0) {
                    throw new IOException("The client has left");
                }
            } catch (SocketTimeoutException stillThere) {
                // Look at the release again.
            } catch (IOException left) {
                abandoned.complete(null);
                throw left;
            }
        }
        connection.setSoTimeout(0);
    }

    /** Follows a server that can only be asked whether it is working on the request. */
    void follow(BooleanSupplier working, AutoCloseable answer) throws Exception {
        until(() -> released.isDone() || working.getAsBoolean());
        arrive();
        until(() -> released.isDone() || !working.getAsBoolean());
        if (released.isDone()) {
            answer.close();
        } else {
            abandoned.complete(null);
        }
    }

    private static void until(BooleanSupplier condition) {
        Awaitility.await()
                .pollInSameThread()
                .pollInterval(Duration.ofMillis(5))
                .forever()
                .until(condition::getAsBoolean);
    }
}
