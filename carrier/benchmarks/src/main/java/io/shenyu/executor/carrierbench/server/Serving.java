package io.shenyu.executor.carrierbench.server;

import io.netty.channel.Channel;
import java.io.IOException;

/** What all servers have in common, and what the driver expects of them. */
public final class Serving {
    public static final String HOST = "127.0.0.1";
    public static final String REPLY = "order 42 has shipped";
    public static final int LOOPS = Runtime.getRuntime().availableProcessors();

    private Serving() {}

    /** Prints the port, and ends the process when the driver closes its input or dies. */
    static void announceAndServe(int port) throws IOException {
        System.out.println(port);
        System.in.readAllBytes();
        Runtime.getRuntime().halt(0);
    }

    /** Turns a wrong answer of the backend or the database into an error status, which the generator counts. */
    static String verified(String answer) {
        if (!REPLY.equals(answer)) {
            throw new IllegalStateException("wrong answer: " + answer);
        }
        return answer;
    }

    static String transportAndThread(Channel channel) {
        return channel.getClass().getSimpleName() + " " + Thread.currentThread();
    }
}
