package io.shenyu.executor.spring;

import static io.shenyu.executor.spring.Applications.with;
import static io.shenyu.executor.spring.ConfigurationAsTypedTest.assertFails;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.shenyu.executor.BlockingTaskExecutor;
import io.shenyu.executor.TaskHandle;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.cache.annotation.CacheEvict;
import org.springframework.cache.annotation.Cacheable;
import org.springframework.cache.annotation.EnableCaching;
import org.springframework.cache.concurrent.ConcurrentMapCacheManager;

class CachingTest {
    private final ApplicationContextRunner caching =
            with("domains.prices=").withUserConfiguration(Enabled.class).withBean(ConcurrentMapCacheManager.class);

    @ParameterizedTest
    @ValueSource(classes = {CachesHandle.class, EvictsWithHandle.class})
    void aCacheAnnotationOnAHandleFailsTheStart(Class<?> service) {
        assertFails(caching.withBean(service), service.getName() + ".price", "Return a CompletableFuture");
    }

    @Test
    void theAdvisedFormCachesAValueButNoFailure() {
        caching.withBean(Prices.class).run(context -> {
            Prices prices = context.getBean(Prices.class);
            assertThatThrownBy(
                            () -> prices.cached(() -> Integer.parseInt("none")).get())
                    .hasCauseInstanceOf(NumberFormatException.class);
            assertThat(prices.cached(() -> 1).get()).isOne();
            assertThat(prices.cached(() -> 2).get()).isOne();
        });
    }

    @EnableCaching
    static class Enabled {}

    static class Prices {
        private final BlockingTaskExecutor executor;

        Prices(BlockingTaskExecutor executor) {
            this.executor = executor;
        }

        public TaskHandle<Integer> fresh(Callable<Integer> backend) {
            return executor.submit("prices", backend);
        }

        @Cacheable(cacheNames = "prices", key = "'tea'")
        public CompletableFuture<Integer> cached(Callable<Integer> backend) {
            return fresh(backend).completion().toCompletableFuture();
        }
    }

    static class CachesHandle extends Prices {
        CachesHandle(BlockingTaskExecutor executor) {
            super(executor);
        }

        @Cacheable("prices")
        public TaskHandle<Integer> price() {
            return fresh(() -> 1);
        }
    }

    static class EvictsWithHandle extends Prices {
        EvictsWithHandle(BlockingTaskExecutor executor) {
            super(executor);
        }

        @CacheEvict("prices")
        public TaskHandle<Integer> price() {
            return fresh(() -> 1);
        }
    }
}
