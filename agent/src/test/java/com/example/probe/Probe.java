package com.example.probe;

import io.shenyu.executor.BlockingTaskExecutor;
import io.shenyu.executor.ExecutionMode;
import io.shenyu.executor.TaskHandle;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.SocketException;
import java.net.SocketTimeoutException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.logging.Level;
import java.util.logging.Logger;

/** An application that cancels a read from a silent server, and prints whether that stopped it. */
public final class Probe {
    private Probe() {}

    /** Takes the read's own timeout, in milliseconds. */
    public static void main(String[] args) throws Exception {
        Logger.getLogger("").setLevel(Level.SEVERE);
        try (var server = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
                var socket = new Socket(server.getInetAddress(), server.getLocalPort());
                BlockingTaskExecutor executor = BlockingTaskExecutor.builder()
                        .mode(ExecutionMode.PLATFORM)
                        .domain("probe", domain -> domain.taskTimeout(Duration.ofMinutes(1)))
                        .build()) {
            socket.setSoTimeout(Integer.parseInt(args[0]));
            var reader = new CompletableFuture<Thread>();
            var outcome = new CompletableFuture<String>();
            TaskHandle<?> read = executor.submit("probe", () -> {
                reader.complete(Thread.currentThread());
                try {
                    return outcome.complete("read " + socket.getInputStream().read());
                } catch (SocketException e) {
                    return outcome.complete(e.getMessage());
                } catch (SocketTimeoutException e) {
                    return outcome.complete("held its slot");
                }
            });
            while (!outcome.isDone() && !reader.join().getStackTrace()[0].isNativeMethod()) {
                Thread.sleep(1);
            }
            read.cancel();
            System.out.println(outcome.join());
        }
    }
}
