package io.shenyu.executor.agent;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import com.mongodb.client.MongoClient;
import com.mongodb.client.MongoClients;
import java.io.DataInputStream;
import java.io.IOException;
import java.net.Socket;
import java.nio.ByteBuffer;
import org.bson.BsonDocument;
import org.bson.Document;
import org.bson.RawBsonDocument;

/** MongoDB's synchronous driver, against a server that knows the handshake and a command {@code echo}. */
final class MongoDbClient {
    private static final int HEADER_BYTES = 16;
    private static final int OP_REPLY = 1;
    private static final int OP_MSG = 2013;

    private MongoDbClient() {}

    static Client start(Rig rig) throws IOException {
        int port = rig.serve(connection -> {
            while (true) {
                answer(connection, rig.stall);
            }
        });
        MongoClient client = rig.closing(MongoClients.create("mongodb://" + Rig.HOST + ":" + port + "/?maxPoolSize=1"));
        return number -> client.getDatabase("test")
                .runCommand(new Document("echo", number))
                .getInteger("echo");
    }

    private static void answer(Socket connection, Stall stall) throws IOException {
        var in = new DataInputStream(connection.getInputStream());
        int length = Integer.reverseBytes(in.readInt());
        int requestId = Integer.reverseBytes(in.readInt());
        in.skipNBytes(4);
        boolean message = Integer.reverseBytes(in.readInt()) == OP_MSG;
        byte[] body = in.readNBytes(length - HEADER_BYTES);

        // Flags and a section's kind come before a message's document; a reply has a cursor and a count there.
        byte[] prefix = new byte[message ? 5 : 20];
        String answer = "{ok: 1, ismaster: true, minWireVersion: 0, maxWireVersion: 21}";
        if (message) {
            BsonDocument command = new RawBsonDocument(body, prefix.length, body.length - prefix.length);
            if (command.containsKey("echo")) {
                int number = command.getInt32("echo").getValue();
                stall.holdIfAsked(number, connection);
                answer = "{ok: 1, echo: " + number + "}";
            }
        } else {
            prefix[16] = 1;
        }
        ByteBuffer document = RawBsonDocument.parse(answer).getByteBuffer().asNIO();
        ByteBuffer reply = ByteBuffer.allocate(HEADER_BYTES + prefix.length + document.remaining())
                .order(LITTLE_ENDIAN);
        reply.putInt(reply.capacity()).putInt(0).putInt(requestId).putInt(message ? OP_MSG : OP_REPLY);
        connection.getOutputStream().write(reply.put(prefix).put(document).array());
    }
}
