package io.shenyu.executor.starter;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.shenyu.executor.BlockingTaskExecutor;
import io.shenyu.executor.DomainStats;
import io.shenyu.executor.spring.BlockingTaskAutoConfiguration;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.function.BiFunction;
import org.apache.shenyu.common.config.ShenyuConfig;
import org.apache.shenyu.common.dto.AlarmContent;
import org.apache.shenyu.plugin.api.ShenyuPlugin;
import org.apache.shenyu.plugin.api.ShenyuPluginChain;
import org.apache.shenyu.plugin.api.result.DefaultShenyuResult;
import org.apache.shenyu.plugin.api.utils.SpringBeanUtils;
import org.apache.shenyu.plugin.base.alert.AlarmService;
import org.apache.shenyu.web.handler.ShenyuWebHandler;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.test.context.runner.ReactiveWebApplicationContextRunner;
import org.springframework.context.ApplicationContext;
import org.springframework.http.server.reactive.ReactorHttpHandlerAdapter;
import org.springframework.web.server.ServerWebExchange;
import org.springframework.web.server.adapter.WebHttpHandlerBuilder;
import reactor.core.publisher.Mono;
import reactor.netty.DisposableServer;
import reactor.netty.http.server.HttpServer;

/** ShenYu's own handler and chain on a Netty server, with only the plugins of a test. */
final class SmallGateway implements AutoCloseable {
    private static final HttpClient CLIENT =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    /** ShenYu keeps the first alarm service that it finds for as long as the JVM runs. */
    static final BlockingQueue<AlarmContent> ALARMS = new LinkedBlockingQueue<>();

    private final ApplicationContext context;
    private final DisposableServer server;

    SmallGateway(ApplicationContext context) {
        this.context = context;
        SpringBeanUtils.getInstance().setApplicationContext(context);
        server = HttpServer.create()
                .host("127.0.0.1")
                .port(0)
                .handle(new ReactorHttpHandlerAdapter(
                        WebHttpHandlerBuilder.applicationContext(context).build()))
                .bindNow();
    }

    static ReactiveWebApplicationContextRunner listing(String names, ShenyuPlugin... plugins) {
        return listing(names, new ShenyuConfig(), plugins);
    }

    static ReactiveWebApplicationContextRunner listing(String names, ShenyuConfig config, ShenyuPlugin... plugins) {
        return new ReactiveWebApplicationContextRunner()
                .withConfiguration(AutoConfigurations.of(
                        BlockingTaskAutoConfiguration.class, ShenyuStarterAutoConfiguration.class))
                .withPropertyValues("shenyu.execution.blocking.plugins=" + names)
                .withBean(ShenyuConfig.class, () -> config)
                .withBean(DefaultShenyuResult.class)
                .withBean(AlarmService.class, () -> ALARMS::add)
                .withBean(
                        "webHandler",
                        ShenyuWebHandler.class,
                        () -> new ShenyuWebHandler(List.of(plugins), null, config));
    }

    CompletableFuture<HttpResponse<String>> get(String path) {
        var request = HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port() + path))
                .timeout(Duration.ofSeconds(30));
        return CLIENT.sendAsync(request.build(), HttpResponse.BodyHandlers.ofString());
    }

    int port() {
        return server.port();
    }

    DomainStats stats(String domain) {
        return context.getBean(BlockingTaskExecutor.class).domain(domain).stats();
    }

    @Override
    public void close() {
        server.disposeNow();
    }

    static Mono<Void> answer(ServerWebExchange exchange, String text) {
        var response = exchange.getResponse();
        return response.writeWith(Mono.just(response.bufferFactory().wrap(text.getBytes(UTF_8))));
    }

    /** Plugins of this kind run in the order in which they are given. */
    record Plugin(String named, BiFunction<ServerWebExchange, ShenyuPluginChain, Mono<Void>> body)
            implements ShenyuPlugin {

        @Override
        public Mono<Void> execute(ServerWebExchange exchange, ShenyuPluginChain chain) {
            return body.apply(exchange, chain);
        }

        @Override
        public int getOrder() {
            return 0;
        }
    }
}
