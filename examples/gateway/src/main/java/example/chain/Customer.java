package example.chain;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.util.OptionalDouble;
import java.util.concurrent.Callable;

/** A client of one of the gateway's routes. */
record Customer(int port, String route, OrderService service, Stock stock) {
    static final long PATIENCE_MILLIS = 1_000;

    private static final long SHORT_MILLIS = 150;
    private static final long LONG_MILLIS = 3_000;

    /** Orders while nothing is in the way. On a cold JVM that may time out. */
    void order() throws Exception {
        try (Socket socket = send(LONG_MILLIS)) {
            expect(socket, "200|504");
        }
        awaitIdleService();
    }

    /**
     * Orders while the row is locked, and then leaves or lets the deadline pass.
     *
     * @return the milliseconds from then until the query was gone, infinity if it stayed, or nothing if it never began
     */
    OptionalDouble abandon(boolean leaves) throws Exception {
        long timeout = leaves ? LONG_MILLIS : SHORT_MILLIS;
        stock.lock();
        long deadline = System.nanoTime() + MILLISECONDS.toNanos(timeout);
        try (Socket socket = send(timeout)) {
            if (!await(stock::isUpdateRunning, deadline)) {
                expect(socket, "504");
                return OptionalDouble.empty();
            }
            long abandoned = leaves ? System.nanoTime() : deadline;
            if (leaves) {
                socket.close();
            }
            boolean gone = await(() -> !stock.isUpdateRunning(), abandoned + MILLISECONDS.toNanos(PATIENCE_MILLIS));
            double millis = (System.nanoTime() - abandoned) / 1e6;
            if (!leaves) {
                expect(socket, "504");
            }
            return OptionalDouble.of(gone ? millis : Double.POSITIVE_INFINITY);
        } finally {
            stock.unlock();
            awaitIdleService();
        }
    }

    private Socket send(long timeoutMillis) throws IOException {
        var socket = new Socket(InetAddress.getLoopbackAddress(), port);
        String request = "POST " + route + " HTTP/1.1\r\nHost: localhost\r\nContent-Length: 0\r\n"
                + OrderGateway.DEADLINE_HEADER + ": " + timeoutMillis + "\r\n\r\n";
        socket.getOutputStream().write(request.getBytes(US_ASCII));
        return socket;
    }

    private void expect(Socket socket, String statuses) throws IOException {
        String line = new String(socket.getInputStream().readNBytes("HTTP/1.1 200".length()), US_ASCII);
        if (!line.matches("HTTP/1.1 (" + statuses + ")")) {
            throw new IllegalStateException(route + " answered " + line + ", not " + statuses);
        }
    }

    private void awaitIdleService() throws Exception {
        if (!await(service::isIdle, System.nanoTime() + MILLISECONDS.toNanos(10 * LONG_MILLIS))) {
            throw new IllegalStateException("The service behind " + route + " is stuck");
        }
    }

    private static boolean await(Callable<Boolean> condition, long deadline) throws Exception {
        while (!condition.call()) {
            if (System.nanoTime() - deadline > 0) {
                return false;
            }
            Thread.sleep(1);
        }
        return true;
    }
}
