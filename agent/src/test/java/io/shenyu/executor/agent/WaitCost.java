package io.shenyu.executor.agent;

import io.shenyu.executor.BlockingTaskExecutor;
import io.shenyu.executor.ExecutionMode;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Callable;

/** Measures round trips of one byte on loopback, in JVMs with and without the agent that take turns. */
public final class WaitCost {
    private static final int JVMS = 7;
    private static final int TRIPS = 20_000;

    /** Long enough that the reader has begun to wait, and short enough that its core does not go into a deep sleep. */
    private static final long REPLY_DELAY_NANOS = 10_000;

    private static final List<String> CASES =
            List.of("Outside a task", "Outside, with a read timeout", "Inside a task", "Inside, with a read timeout");

    private WaitCost() {}

    /** Takes the agent's JAR. Without an argument, it is one of the JVMs. */
    public static void main(String[] args) throws Exception {
        if (args.length == 0) {
            measureEachCase();
            return;
        }
        List<List<String>> without = new ArrayList<>();
        List<List<String>> with = new ArrayList<>();
        String classPath = System.getProperty("java.class.path");
        for (int i = 0; i < JVMS; i++) {
            without.add(Jvm.run(List.of("-cp", classPath, WaitCost.class.getName())));
            with.add(Jvm.run(List.of("-javaagent:" + args[0], "-cp", classPath, WaitCost.class.getName())));
        }
        System.out.println("| A round trip, ns: median (range) | Without the agent | With it | Added |");
        for (int i = 0; i < CASES.size(); i++) {
            long[] before = sorted(without, i);
            long[] after = sorted(with, i);
            System.out.printf(
                    "| %s | %s | %s | %d |%n",
                    CASES.get(i), spread(before), spread(after), after[JVMS / 2] - before[JVMS / 2]);
        }
    }

    private static void measureEachCase() throws Exception {
        try (BlockingTaskExecutor executor = BlockingTaskExecutor.builder()
                .mode(ExecutionMode.PLATFORM)
                .domain("cost", domain -> domain.taskTimeout(Duration.ofMinutes(1)))
                .build()) {
            Callable<Long> untimed = () -> medianRoundTrip(0);
            Callable<Long> timed = () -> medianRoundTrip(60_000);
            executor.domain("cost").call(untimed); // both warm up
            timed.call();
            System.out.println(untimed.call());
            System.out.println(timed.call());
            System.out.println(executor.domain("cost").call(untimed));
            System.out.println(executor.domain("cost").call(timed));
        }
    }

    /** Leaves out the server's delay. */
    private static long medianRoundTrip(int readTimeout) throws IOException {
        try (var server = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
                var socket = new Socket(server.getInetAddress(), server.getLocalPort());
                Socket peer = server.accept()) {
            socket.setSoTimeout(readTimeout);
            socket.setTcpNoDelay(true);
            peer.setTcpNoDelay(true);
            Rig.inBackground(() -> echo(peer.getInputStream(), peer.getOutputStream()));
            InputStream in = socket.getInputStream();
            OutputStream out = socket.getOutputStream();
            long[] nanos = new long[TRIPS];
            for (int i = 0; i < TRIPS; i++) {
                long start = System.nanoTime();
                out.write(1);
                in.skipNBytes(1);
                nanos[i] = System.nanoTime() - start;
            }
            Arrays.sort(nanos);
            return nanos[TRIPS / 2] - REPLY_DELAY_NANOS;
        }
    }

    private static void echo(InputStream in, OutputStream out) throws IOException {
        for (int value; (value = in.read()) >= 0; out.write(value)) {
            for (long start = System.nanoTime(); System.nanoTime() - start < REPLY_DELAY_NANOS; ) {
                Thread.onSpinWait();
            }
        }
    }

    private static long[] sorted(List<List<String>> outputs, int line) {
        return outputs.stream()
                .map(output ->
                        output.stream().filter(text -> text.matches("-?\\d+")).toList())
                .mapToLong(figures -> Long.parseLong(figures.get(line)))
                .sorted()
                .toArray();
    }

    private static String spread(long[] sorted) {
        return sorted[JVMS / 2] + " (" + sorted[0] + " to " + sorted[JVMS - 1] + ")";
    }
}
