package io.shenyu.executor.starter;

import static io.shenyu.executor.starter.SmallGateway.listing;
import static org.assertj.core.api.Assertions.assertThat;

import io.shenyu.executor.BlockingTaskExecutor;
import io.shenyu.executor.Domain;
import io.shenyu.executor.starter.SmallGateway.Plugin;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RpcDefaultsTest {

    @ParameterizedTest
    @CsvSource({
        "dubbo, mode=platform, 1024, 1024, 64",
        "dubbo, domains.dubbo.max-concurrency=4000, 4000, 4000, 64",
        "dubbo, domains.dubbo.max-concurrency=16, 16, 128, 64",
        "dubbo, max-concurrency=200, 200, 200, 64",
        "dubbo, max-pending-tasks=0, 1024, 0, 64",
        "grpc, mode=platform, 64, 128, 64"
    })
    void propertiesOverrideTheDefaults(String plugin, String property, int slots, int queue, long megabytes) {
        listing(plugin, new Plugin(plugin, (exchange, chain) -> chain.execute(exchange)))
                .withPropertyValues("shenyu.execution.blocking." + property)
                .run(context -> assertThat(
                                context.getBean(BlockingTaskExecutor.class).domain(plugin))
                        .extracting(Domain::maxConcurrency, Domain::maxPendingTasks, Domain::maxRetainedBytes)
                        .containsExactly(slots, queue, megabytes << 20));
    }
}
