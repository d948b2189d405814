package io.shenyu.executor.testbed;

import io.netty.resolver.DefaultAddressResolverGroup;
import io.prometheus.client.CollectorRegistry;
import io.prometheus.client.exporter.HTTPServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import org.apache.shenyu.common.config.ShenyuConfig;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.annotation.Bean;
import reactor.netty.http.client.HttpClient;

/** ShenYu with its Dubbo and gRPC plugins. It knows nothing of the starter, which configures itself. */
@EnableAutoConfiguration
public class GatewayApplication {
    static final String STARTED = "The gateway is ready";
    static final String STOPPED = "The gateway has stopped";

    public static void main(String[] arguments) throws IOException {
        run(arguments);
    }

    /**
     * Serves until anything comes on standard input. The JVM ends when that closes, so that a gateway never outlives
     * whoever started it.
     */
    @SuppressWarnings("SystemExitOutsideMain")
    public static void run(String[] arguments, Class<?>... moreBeans) throws IOException {
        int status = 1;
        try {
            var context = new SpringApplicationBuilder(GatewayApplication.class)
                    .sources(moreBeans)
                    .properties("spring.config.name=gateway")
                    .run(arguments);
            System.out.println(STARTED);
            if (System.in.read() != -1) {
                context.close();
                System.out.println(STOPPED);
                System.in.readAllBytes();
            }
            status = 0;
        } finally {
            System.exit(status); // ShenYu's threads would keep even a JVM that failed to start.
        }
    }

    /** Netty's own DNS resolver would open a UDP socket on all interfaces. */
    @Bean
    static BeanPostProcessor jdkResolver() {
        return new BeanPostProcessor() {
            @Override
            public Object postProcessAfterInitialization(Object bean, String name) {
                return bean instanceof HttpClient client ? client.resolver(DefaultAddressResolverGroup.INSTANCE) : bean;
            }
        };
    }

    /** The server that ShenYu's metrics plugin starts, without that plugin's own meters. */
    @Bean
    HTTPServer metricsEndpoint(ShenyuConfig config) throws IOException {
        var address = new InetSocketAddress(
                InetAddress.getLoopbackAddress(), config.getMetrics().getPort());
        return new HTTPServer(address, CollectorRegistry.defaultRegistry, true);
    }
}
