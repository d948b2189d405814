package docs;

import io.netty.bootstrap.Bootstrap;
import io.netty.bootstrap.ServerBootstrap;
import io.netty.channel.EventLoop;
import io.netty.channel.epoll.EpollIoHandler;
import io.netty.channel.epoll.EpollServerSocketChannel;
import io.netty.channel.epoll.EpollSocketChannel;
import io.shenyu.executor.BlockingTaskExecutor;
import io.shenyu.executor.Domain;
import io.shenyu.executor.carrier.EventLoopCarrier;
import io.shenyu.executor.carrier.reactor.CarrierLoopResources;
import io.shenyu.executor.reactor.BlockingTaskMono;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import reactor.netty.DisposableServer;
import reactor.netty.http.client.HttpClient;
import reactor.netty.http.server.HttpServer;
import reactor.netty.resources.ConnectionProvider;

/** The code of carrier/README.md. */
public final class CarrierExamples {
    private final Map<EventLoop, HttpClient> clients = new ConcurrentHashMap<>();

    public static BlockingTaskExecutor executor(EventLoopCarrier carrier) {
        BlockingTaskExecutor executor = BlockingTaskExecutor.builder()
                .domain("orders", domain -> domain.virtualThreads(carrier))
                .build();
        return executor;
    }

    public static DisposableServer serve(EventLoopCarrier carrier, Domain orders, Callable<String> findOrder) {
        DisposableServer server = HttpServer.create()
                .host("127.0.0.1")
                .runOn(new CarrierLoopResources(carrier))
                .handle((request, response) -> response.sendString(BlockingTaskMono.fromCallable(orders, findOrder)))
                .bindNow();
        return server;
    }

    public HttpClient clientOfThisLoop(EventLoopCarrier carrier) {
        EventLoop loop = carrier.currentLoop().orElseGet(carrier.group()::next);
        return clients.computeIfAbsent(
                loop,
                key -> HttpClient.create(ConnectionProvider.create("backend", 64))
                        .runOn(key));
    }

    public static ServerBootstrap plainNetty() {
        EventLoopCarrier carrier = EventLoopCarrier.start(4, EpollIoHandler.newFactory());
        ServerBootstrap server = new ServerBootstrap().group(carrier.group()).channel(EpollServerSocketChannel.class);
        return server;
    }

    public static Bootstrap plainClient(EventLoopCarrier carrier) {
        Bootstrap client = new Bootstrap()
                .group(carrier.currentLoop().orElseGet(carrier.group()::next))
                .channel(EpollSocketChannel.class);
        return client;
    }
}
