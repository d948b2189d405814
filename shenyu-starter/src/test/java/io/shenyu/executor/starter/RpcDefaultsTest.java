package io.shenyu.executor.starter;

import static io.shenyu.executor.starter.SmallGateway.listing;
import static org.assertj.core.api.Assertions.assertThat;

import io.shenyu.executor.BlockingTaskExecutor;
import io.shenyu.executor.Domain;
import io.shenyu.executor.starter.SmallGateway.Plugin;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.beans.factory.config.BeanPostProcessor;

class RpcDefaultsTest {

    @ParameterizedTest
    @CsvSource({
        "dubbo, mode=platform, 4096, 8192, 8192, 1365",
        "dubbo, mode=platform, 384, 3072, 3072, 128",
        "dubbo, mode=platform, 128, 2048, 2048, 64",
        "dubbo, domains.dubbo.max-concurrency=9000, 384, 9000, 9000, 128",
        "dubbo, domains.dubbo.max-concurrency=16, 384, 16, 128, 128",
        "dubbo, max-concurrency=200, 384, 200, 200, 128",
        "dubbo, max-pending-tasks=0, 384, 3072, 0, 128",
        "dubbo, max-retained-bytes=1MB, 384, 3072, 3072, 1",
        "grpc, mode=platform, 384, 256, 256, 128"
    })
    void theLimitsFollowTheHeapUnlessPropertiesSetThem(
            String plugin, String property, long heapMegabytes, int slots, int queue, long megabytes) {
        listing(plugin, new Plugin(plugin, (exchange, chain) -> chain.execute(exchange)))
                .withInitializer(context -> context.getBeanFactory().addBeanPostProcessor(new BeanPostProcessor() {
                    @Override
                    public Object postProcessAfterInitialization(Object bean, String name) {
                        return bean instanceof RpcDefaults ? new RpcDefaults(heapMegabytes << 20) : bean;
                    }
                }))
                .withPropertyValues("shenyu.execution.blocking." + property)
                .run(context -> assertThat(
                                context.getBean(BlockingTaskExecutor.class).domain(plugin))
                        .extracting(
                                Domain::maxConcurrency,
                                Domain::maxPendingTasks,
                                domain -> domain.maxRetainedBytes() >> 20)
                        .containsExactly(slots, queue, megabytes));
    }
}
