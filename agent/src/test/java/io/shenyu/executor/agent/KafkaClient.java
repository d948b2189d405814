package io.shenyu.executor.agent;

import java.io.DataInputStream;
import java.io.IOException;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.message.ApiVersionsResponseData;
import org.apache.kafka.common.message.ApiVersionsResponseData.ApiVersion;
import org.apache.kafka.common.message.MetadataResponseData;
import org.apache.kafka.common.message.MetadataResponseData.MetadataResponseBroker;
import org.apache.kafka.common.message.MetadataResponseData.MetadataResponsePartition;
import org.apache.kafka.common.message.MetadataResponseData.MetadataResponseTopic;
import org.apache.kafka.common.message.ProduceResponseData;
import org.apache.kafka.common.message.ProduceResponseData.PartitionProduceResponse;
import org.apache.kafka.common.message.ProduceResponseData.TopicProduceResponse;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.protocol.ApiMessage;
import org.apache.kafka.common.requests.RequestHeader;
import org.apache.kafka.common.requests.RequestUtils;
import org.apache.kafka.common.requests.ResponseHeader;
import org.apache.kafka.common.serialization.IntegerSerializer;

/** Kafka's producer, against a broker of one partition that gives each record its own value as its offset. */
final class KafkaClient {
    private static final String TOPIC = "numbers";

    /** The last version of both requests in which a topic has a name, and nothing follows the record. */
    private static final short VERSION = 8;

    private KafkaClient() {}

    static Client start(Rig rig) throws IOException {
        int port = rig.serve(connection -> {
            while (true) {
                answer(connection, rig.stall);
            }
        });
        // One request at a time: this broker drops what arrives while it stalls, such as a refresh of the metadata.
        var producer = new KafkaProducer<>(
                Map.of(
                        "bootstrap.servers", Rig.HOST + ":" + port,
                        "enable.idempotence", "false",
                        "max.in.flight.requests.per.connection", "1"),
                new IntegerSerializer(),
                new IntegerSerializer());
        rig.atEnd(() -> producer.close(Duration.ZERO));
        return number ->
                (int) producer.send(new ProducerRecord<>(TOPIC, number)).get().offset();
    }

    private static void answer(Socket connection, Stall stall) throws IOException {
        var in = new DataInputStream(connection.getInputStream());
        ByteBuffer request = ByteBuffer.wrap(in.readNBytes(in.readInt()));
        RequestHeader header = RequestHeader.parse(request);
        ApiMessage answer = switch (header.apiKey()) {
            case API_VERSIONS -> versions();
            case METADATA -> metadata(connection.getLocalPort());
            default -> {
                int number = request.getInt(request.limit() - 5); // the record ends with its count of headers
                stall.holdIfAsked(number, connection);
                yield stored(number);
            }
        };
        ResponseHeader head = header.toResponseHeader();
        ByteBuffer reply = RequestUtils.serialize(head.data(), head.headerVersion(), answer, header.apiVersion());
        connection
                .getOutputStream()
                .write(ByteBuffer.allocate(4 + reply.remaining())
                        .putInt(reply.remaining())
                        .put(reply)
                        .array());
    }

    private static ApiMessage versions() {
        var versions = new ApiVersionsResponseData();
        for (ApiKeys api : List.of(ApiKeys.METADATA, ApiKeys.PRODUCE)) {
            versions.apiKeys().add(new ApiVersion().setApiKey(api.id).setMaxVersion(VERSION));
        }
        return versions;
    }

    private static ApiMessage metadata(int port) {
        var cluster = new MetadataResponseData();
        cluster.brokers().add(new MetadataResponseBroker().setHost(Rig.HOST).setPort(port));
        cluster.topics()
                .add(new MetadataResponseTopic()
                        .setName(TOPIC)
                        .setPartitions(List.of(new MetadataResponsePartition())));
        return cluster;
    }

    private static ApiMessage stored(int offset) {
        var stored = new ProduceResponseData();
        stored.responses()
                .add(new TopicProduceResponse()
                        .setName(TOPIC)
                        .setPartitionResponses(List.of(new PartitionProduceResponse().setBaseOffset(offset))));
        return stored;
    }
}
