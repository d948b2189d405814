package io.shenyu.executor.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.shenyu.executor.BlockingTaskExecutor;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.autoconfigure.ImportAutoConfiguration;
import org.springframework.context.Lifecycle;

@DisabledOnOs(value = OS.WINDOWS, disabledReason = "it has no SIGTERM")
class SigtermIT {
    private static final int WRITES = 150;
    private static final int EXIT_ON_SIGTERM = 143;

    @Test
    void acceptedWritesAllRunBeforeTheirStoreCloses(@TempDir Path folder) throws Exception {
        try (var child = ChildJvm.start(Store.class, folder, jar -> true, List.of())) {
            assertThat(child.awaitLine("queued ")).isEqualTo("86");
            child.process().destroy();

            assertThat(child.awaitExit()).isEqualTo(EXIT_ON_SIGTERM);
            assertThat(child.lines("closed after ")).containsExactly(String.valueOf(WRITES));
            assertThat(child.everything()).contains("never started, by domain: {reads=1}");
        }
    }

    /** No write ends before the shutdown has begun. The limits and the grace period are the defaults. */
    @ImportAutoConfiguration(BlockingTaskAutoConfiguration.class)
    static class Store implements AutoCloseable {
        private final AtomicInteger written = new AtomicInteger();

        public static void main(String[] args) throws InterruptedException {
            var context = Applications.application(WebApplicationType.NONE, Store.class)
                    .registerShutdownHook(true)
                    .properties(Applications.prefixed(
                            "task-timeout=2m",
                            "domains.writes=",
                            "domains.reads.max-concurrency=1",
                            "domains.reads.drain-on-shutdown=false"))
                    .run();
            var writes = context.getBean(BlockingTaskExecutor.class).domain("writes");
            var lifecycle = context.getBean("blockingTaskLifecycle", Lifecycle.class);
            Store store = context.getBean(Store.class);
            var stopping = new CountDownLatch(1);
            for (int i = 0; i < WRITES; i++) {
                writes.submit(() -> {
                    stopping.await();
                    Thread.sleep(200);
                    return store.written.incrementAndGet();
                });
            }
            for (int i = 0; i < 2; i++) {
                context.getBean(BlockingTaskExecutor.class).submit("reads", () -> stopping.await(1, TimeUnit.MINUTES));
            }
            System.out.println("queued " + writes.stats().pending());
            await().atMost(Duration.ofMinutes(2)).pollInSameThread().until(() -> !lifecycle.isRunning());
            stopping.countDown();
        }

        @Override
        public void close() {
            System.out.println("closed after " + written);
        }
    }
}
