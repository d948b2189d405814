package io.shenyu.executor.carrierbench;

import io.shenyu.executor.carrierbench.server.MicronautServer;
import io.shenyu.executor.carrierbench.server.ReactorServer;
import java.util.Locale;

/** A server under test, with the transport and thread that its handlers must report. */
enum Contender {
    REACTIVE(ReactorServer.class, "Epoll\\w+ Thread.*reactor-.*"),
    JDK(ReactorServer.class, "Epoll\\w+ VirtualThread.*@ForkJoinPool.*"),
    CARRIER(ReactorServer.class, "Epoll\\w+ VirtualThread.*@shenyu-.*"),
    MICRONAUT_REACTIVE(MicronautServer.class, "Epoll\\w+ Thread.*default-.*"),
    MICRONAUT_JDK(MicronautServer.class, "Epoll\\w+ VirtualThread.*@ForkJoinPool.*"),
    MICRONAUT_CARRIER(MicronautServer.class, "Epoll\\w+ VirtualThread.*loom-on-netty.*@default-.*"),
    JDK_NIO(ReactorServer.class, "Nio\\w+ VirtualThread.*@ForkJoinPool.*"),
    CARRIER_NIO(ReactorServer.class, "Nio\\w+ VirtualThread.*@shenyu-.*");

    final Class<?> server;
    final String threadPattern;

    Contender(Class<?> server, String threadPattern) {
        this.server = server;
        this.threadPattern = threadPattern;
    }

    boolean runs(Handler handler) {
        return handler == Handler.AT_ONCE || (this != JDK_NIO && this != CARRIER_NIO);
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
