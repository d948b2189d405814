package io.shenyu.executor.agent;

import static io.shenyu.executor.agent.Rig.LOOPBACK;

import java.io.DataInputStream;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.Socket;
import java.util.concurrent.Callable;
import javax.net.ServerSocketFactory;

/** The ways in which a {@code Socket} reaches its server. */
enum Route {
    DIRECT,
    TLS,
    SOCKS_PROXY,
    HTTP_PROXY,
    TLS_THROUGH_A_PROXY;

    /** Starts the server, and returns how to connect to it. A proxy stands in for the server once its tunnel is open. */
    Callable<Socket> to(Rig rig, Rig.Protocol protocol) throws IOException {
        int port = rig.serve(
                this == TLS ? Tls.CONTEXT.getServerSocketFactory() : ServerSocketFactory.getDefault(), connection -> {
                    switch (this) {
                        case SOCKS_PROXY -> acceptSocks(connection);
                        case HTTP_PROXY, TLS_THROUGH_A_PROXY -> acceptConnect(connection);
                        case DIRECT, TLS -> {}
                    }
                    protocol.serve(
                            this == TLS_THROUGH_A_PROXY
                                    ? Tls.CONTEXT.getSocketFactory().createSocket(connection, null, true)
                                    : connection);
                });
        var address = new InetSocketAddress(LOOPBACK, port);
        return () -> {
            Socket socket = unconnected(address);
            socket.setTcpNoDelay(true);
            socket.connect(address);
            return this == TLS_THROUGH_A_PROXY
                    ? Tls.CONTEXT.getSocketFactory().createSocket(socket, Rig.HOST, port, true)
                    : socket;
        };
    }

    Socket unconnected(InetSocketAddress proxy) throws IOException {
        return switch (this) {
            case DIRECT -> new Socket();
            case TLS -> Tls.CONTEXT.getSocketFactory().createSocket();
            case SOCKS_PROXY -> new Socket(new Proxy(Proxy.Type.SOCKS, proxy));
            case HTTP_PROXY, TLS_THROUGH_A_PROXY -> new Socket(new Proxy(Proxy.Type.HTTP, proxy));
        };
    }

    private static void acceptSocks(Socket connection) throws IOException {
        var in = new DataInputStream(connection.getInputStream());
        in.skipNBytes(1);
        in.skipNBytes(in.readUnsignedByte()); // the ways to authenticate
        connection.getOutputStream().write(new byte[] {5, 0});
        in.skipNBytes(10); // a request for an IPv4 address
        connection.getOutputStream().write(new byte[] {5, 0, 0, 1, 127, 0, 0, 1, 0, 0});
    }

    private static void acceptConnect(Socket connection) throws IOException {
        HttpClients.readHead(connection);
        Rig.write(connection, "HTTP/1.1 200 OK\r\n\r\n");
    }
}
