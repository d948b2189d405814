package io.shenyu.executor.agent;

import static io.shenyu.executor.agent.Rig.readLine;
import static io.shenyu.executor.agent.Rig.write;

import java.io.IOException;
import java.net.Socket;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicReference;

/** A protocol of one line each way. */
final class SocketClients {
    private SocketClients() {}

    /** It trusts {@code isClosed()}, so a socket that failed and stayed open would give it the late reply. */
    static Client keepingItsSocket(Rig rig, Route route) throws IOException {
        Callable<Socket> connect = route.to(rig, echoing(rig.stall));
        var kept = new AtomicReference<Socket>();
        return number -> {
            if (kept.get() == null || kept.get().isClosed()) {
                kept.set(connect.call());
            }
            return echo(kept.get(), number);
        };
    }

    static Rig.Protocol echoing(Stall stall) {
        return connection -> {
            while (true) {
                int number = Integer.parseInt(readLine(connection));
                stall.holdIfAsked(number, connection);
                write(connection, number + "\n");
            }
        };
    }

    static int echo(Socket socket, int number) throws IOException {
        write(socket, number + "\n");
        return Integer.parseInt(readLine(socket));
    }
}
