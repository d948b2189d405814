package io.shenyu.executor.agent;

import io.grpc.Attributes;
import io.grpc.CallOptions;
import io.grpc.InsecureChannelCredentials;
import io.grpc.InsecureServerCredentials;
import io.grpc.ManagedChannel;
import io.grpc.MethodDescriptor;
import io.grpc.Server;
import io.grpc.ServerServiceDefinition;
import io.grpc.ServerTransportFilter;
import io.grpc.netty.shaded.io.grpc.netty.NettyChannelBuilder;
import io.grpc.netty.shaded.io.grpc.netty.NettyServerBuilder;
import io.grpc.stub.ClientCalls;
import io.grpc.stub.ServerCallStreamObserver;
import io.grpc.stub.ServerCalls;
import io.grpc.stub.StreamObserver;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.util.List;
import okhttp3.MediaType;
import okhttp3.OkHttpClient;
import okhttp3.Protocol;
import okhttp3.Request;
import okhttp3.RequestBody;
import okhttp3.Response;

/** Clients of HTTP/2, against a gRPC server whose messages are one byte. */
final class Http2Clients {
    private static final MethodDescriptor<Integer, Integer> ECHO = MethodDescriptor.newBuilder(
                    new OneByte(), new OneByte())
            .setType(MethodDescriptor.MethodType.UNARY)
            .setFullMethodName("Numbers/Echo")
            .build();

    private Http2Clients() {}

    static Client grpc(Rig rig) throws IOException {
        ManagedChannel channel = NettyChannelBuilder.forAddress(
                        Rig.HOST, serve(rig), InsecureChannelCredentials.create())
                .proxyDetector(address -> null)
                .build();
        rig.atEnd(channel::shutdownNow);
        return number -> ClientCalls.blockingUnaryCall(channel, ECHO, CallOptions.DEFAULT, number);
    }

    static Client okHttp(Rig rig) throws IOException {
        String url = "http://" + Rig.HOST + ":" + serve(rig) + "/" + ECHO.getFullMethodName();
        OkHttpClient client = new OkHttpClient.Builder()
                .protocols(List.of(Protocol.H2_PRIOR_KNOWLEDGE))
                .build();
        return number -> {
            byte[] frame = {0, 0, 0, 0, 1, (byte) number};
            Request request = new Request.Builder()
                    .url(url)
                    .header("te", "trailers")
                    .post(RequestBody.create(frame, MediaType.get("application/grpc")))
                    .build();
            try (Response response = client.newCall(request).execute()) {
                return response.body().bytes()[frame.length - 1];
            }
        };
    }

    private static int serve(Rig rig) throws IOException {
        Server server = NettyServerBuilder.forAddress(
                        new InetSocketAddress(Rig.LOOPBACK, 0), InsecureServerCredentials.create())
                .addTransportFilter(new ServerTransportFilter() {
                    @Override
                    public Attributes transportReady(Attributes transport) {
                        rig.connections.incrementAndGet();
                        return transport;
                    }
                })
                .addService(ServerServiceDefinition.builder("Numbers")
                        .addMethod(
                                ECHO, ServerCalls.asyncUnaryCall((number, reply) -> answer(rig.stall, number, reply)))
                        .build())
                .build()
                .start();
        rig.atEnd(server::shutdownNow);
        return server.getPort();
    }

    private static void answer(Stall stall, int number, StreamObserver<Integer> reply) {
        Runnable send = () -> {
            reply.onNext(number);
            reply.onCompleted();
        };
        if (number == Stall.NUMBER) {
            ((ServerCallStreamObserver<Integer>) reply).setOnCancelHandler(() -> stall.abandoned.complete(null));
            stall.released.thenRun(send);
            stall.arrive();
        } else {
            send.run();
        }
    }

    private static final class OneByte implements MethodDescriptor.Marshaller<Integer> {
        @Override
        public InputStream stream(Integer number) {
            return new ByteArrayInputStream(new byte[] {number.byteValue()});
        }

        @Override
        public Integer parse(InputStream stream) {
            try {
                return stream.read();
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }
}
