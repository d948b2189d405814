package io.shenyu.executor.agent;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.net.Socket;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;

/** Enough of a server for PostgreSQL's real driver. An {@code UPDATE} stalls, and then counts the stall's number of rows. */
final class PostgresStandIn {
    private PostgresStandIn() {}

    static Connection connect(Rig rig) throws IOException, SQLException {
        int port = rig.serve(connection -> serve(connection, rig.stall));
        return rig.closing(DriverManager.getConnection("jdbc:postgresql://" + Rig.HOST + ":" + port
                + "/test?user=test&sslmode=disable&gssEncMode=disable&preferQueryMode=simple"));
    }

    private static void serve(Socket connection, Stall stall) throws IOException {
        var in = new DataInputStream(connection.getInputStream());
        in.skipNBytes(in.readInt() - 4);
        send(connection, 'R', "\0\0\0\0");
        send(connection, 'S', "server_version\0" + "15.0\0");
        send(connection, 'Z', "I");
        while (in.readByte() == 'Q') {
            boolean update = new String(in.readNBytes(in.readInt() - 4), UTF_8).startsWith("UPDATE");
            stall.holdIfAsked(update ? Stall.NUMBER : 0, connection);
            send(connection, 'C', update ? "UPDATE " + Stall.NUMBER + "\0" : "SET\0");
            send(connection, 'Z', "I");
        }
    }

    private static void send(Socket connection, char type, String body) throws IOException {
        var out = new DataOutputStream(connection.getOutputStream());
        out.write(type);
        out.writeInt(4 + body.length());
        out.writeBytes(body);
    }
}
