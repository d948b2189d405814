package example.chain;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.zaxxer.hikari.HikariDataSource;
import io.grpc.MethodDescriptor;
import io.grpc.Server;
import io.grpc.ServerInterceptor;
import io.grpc.ServerInterceptors;
import io.grpc.ServerServiceDefinition;
import io.grpc.Status;
import io.grpc.netty.shaded.io.grpc.netty.NettyServerBuilder;
import io.grpc.stub.ServerCalls;
import io.grpc.stub.StreamObserver;
import io.shenyu.executor.Domain;
import io.shenyu.executor.grpc.DeadlineInterceptors;
import io.shenyu.executor.jdbc.GuardedDataSource;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.concurrent.atomic.AtomicInteger;
import javax.sql.DataSource;

/** A gRPC service that sells a product in one transaction. Its handler is the same with the executor and without. */
final class OrderService {
    static final MethodDescriptor<String, String> ORDER = MethodDescriptor.newBuilder(new Text(), new Text())
            .setType(MethodDescriptor.MethodType.UNARY)
            .setFullMethodName("Orders/Order")
            .build();

    private final AtomicInteger running = new AtomicInteger();
    private final DataSource database;
    private final Server server;

    private OrderService(DataSource database, ServerInterceptor... interceptors) throws IOException {
        this.database = database;
        var service = ServerServiceDefinition.builder("Orders")
                .addMethod(ORDER, ServerCalls.asyncUnaryCall(this::order))
                .build();
        this.server = NettyServerBuilder.forAddress(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0))
                .addService(ServerInterceptors.intercept(service, interceptors))
                .build()
                .start();
    }

    static OrderService withExecutor(String url, Domain domain) throws IOException {
        return new OrderService(GuardedDataSource.of(pool(url)), DeadlineInterceptors.server(domain));
    }

    static OrderService plain(String url) throws IOException {
        return new OrderService(pool(url));
    }

    int port() {
        return server.getPort();
    }

    boolean isIdle() {
        return running.get() == 0;
    }

    private void order(String product, StreamObserver<String> reply) {
        running.incrementAndGet();
        try (Connection connection = database.getConnection();
                PreparedStatement sell = connection.prepareStatement("UPDATE stock SET sold = sold + 1 WHERE id = ?")) {
            sell.setString(1, product);
            sell.executeUpdate();
            connection.commit();
            reply.onNext("ordered");
            reply.onCompleted();
        } catch (SQLException e) {
            reply.onError(Status.INTERNAL.withCause(e).asException());
        } finally {
            running.decrementAndGet();
        }
    }

    private static DataSource pool(String url) {
        var pool = new HikariDataSource();
        pool.setJdbcUrl(url);
        pool.setAutoCommit(false);
        return pool;
    }

    /** Stands for generated messages. */
    private static final class Text implements MethodDescriptor.Marshaller<String> {
        @Override
        public InputStream stream(String text) {
            return new ByteArrayInputStream(text.getBytes(UTF_8));
        }

        @Override
        public String parse(InputStream bytes) {
            try {
                return new String(bytes.readAllBytes(), UTF_8);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }
}
