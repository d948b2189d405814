package io.shenyu.executor.spring.http;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;

/** An HTTP/1.1 server on loopback that answers only what a test tells it to, and sees each connection close. */
final class Backend implements AutoCloseable {
    static final String OK = "HTTP/1.1 200 OK\r\nContent-Type: text/plain\r\nContent-Length: 2\r\n\r\nok";
    static final String HALF_A_BODY = "HTTP/1.1 200 OK\r\nContent-Type: text/plain\r\nContent-Length: 2\r\n\r\no";
    static final String FIRST_CHUNK =
            "HTTP/1.1 200 OK\r\nContent-Type: text/plain\r\nTransfer-Encoding: chunked\r\n\r\n1\r\no\r\n";
    static final String LAST_CHUNK = "1\r\nk\r\n0\r\n\r\n";

    private final ServerSocket server = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
    private final List<Socket> sockets = new CopyOnWriteArrayList<>();
    private final BlockingQueue<Request> unanswered = new LinkedBlockingQueue<>();
    private final AtomicInteger requests = new AtomicInteger();

    Backend() throws IOException {
        inBackground(() -> {
            while (true) {
                Socket socket = server.accept();
                sockets.add(socket);
                inBackground(() -> serve(socket));
            }
        });
    }

    String url() {
        return "http://127.0.0.1:" + server.getLocalPort() + "/";
    }

    /** Waits for the head of the next request. */
    Request next() throws InterruptedException {
        Request request = unanswered.poll(20, TimeUnit.SECONDS);
        if (request == null) {
            throw new AssertionError("no request came");
        }
        return request;
    }

    int requests() {
        return requests.get();
    }

    @Override
    public void close() throws IOException {
        server.close();
        for (Socket socket : sockets) {
            socket.close();
        }
    }

    /** Takes each line that is no request line, or that follows the head, for the body. */
    private void serve(Socket socket) throws IOException {
        var closed = new CountDownLatch(1);
        try (var lines = new BufferedReader(new InputStreamReader(socket.getInputStream(), ISO_8859_1))) {
            List<String> body = new CopyOnWriteArrayList<>();
            for (String line = lines.readLine(); line != null; line = lines.readLine()) {
                if (!line.endsWith(" HTTP/1.1")) {
                    body.add(line);
                    continue;
                }
                List<String> head = lines.lines()
                        .takeWhile(header -> !header.isEmpty())
                        .map(header -> header.toLowerCase(Locale.ROOT))
                        .toList();
                body = new CopyOnWriteArrayList<>();
                requests.incrementAndGet();
                unanswered.add(new Request(socket, head, body, closed));
            }
        } finally {
            closed.countDown();
        }
    }

    private static void inBackground(AutoCloseable work) {
        var thread = new Thread(() -> {
            try {
                work.close();
            } catch (Exception socketClosed) {
                // That is how each of these threads ends.
            }
        });
        thread.setDaemon(true);
        thread.start();
    }

    /** A request whose body may still be coming. */
    record Request(Socket socket, List<String> headers, List<String> body, CountDownLatch closed) {
        Request send(String text) throws IOException {
            socket.getOutputStream().write(text.getBytes(ISO_8859_1));
            return this;
        }

        boolean isClosedByTheClient() throws InterruptedException {
            return closed.await(10, TimeUnit.SECONDS);
        }
    }
}
