package io.shenyu.executor.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CyclicBarrier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
class ThreadCacheTest {

    @Test
    void idleThreadsRetireButForThoseToKeep() {
        var cache = cache(Duration.ofMillis(1));
        cache.keepOneThread();
        var together = new CyclicBarrier(4);
        List<Thread> threads = Stream.generate(() -> CompletableFuture.supplyAsync(() -> meet(together), cache::start))
                .limit(4)
                .toList()
                .stream()
                .map(CompletableFuture::join)
                .toList();

        await().until(() -> threads.stream()
                .filter(Thread::isAlive)
                .allMatch(thread -> thread.getName().equals("test-1")));
        await().until(() -> threadOf(cache).getName().equals("test-1"));

        cache.close();
        await().until(() -> !cache.anyAlive());
    }

    @Test
    void noJobIsLostToARetiringThread() {
        var cache = cache(Duration.ofNanos(20_000));

        for (int i = 0; i < 5_000; i++) {
            assertThat(threadOf(cache)).isInstanceOf(OwnedThread.class);
        }
    }

    @Test
    void onceClosedItRunsJobsButKeepsNoThread() throws InterruptedException {
        var cache = cache(Duration.ofDays(1));
        cache.close();

        Thread thread = threadOf(cache);

        thread.join();
        assertThat(thread.getName()).isEqualTo("test-1");
    }

    private ThreadCache cache(Duration keepAlive) {
        return new ThreadCache(OwnedThread.factory(this, "test-", null), keepAlive);
    }

    private static Thread threadOf(ThreadCache cache) {
        return CompletableFuture.supplyAsync(Thread::currentThread, cache::start)
                .join();
    }

    private static Thread meet(CyclicBarrier barrier) {
        try {
            barrier.await();
            return Thread.currentThread();
        } catch (Exception e) {
            throw new AssertionError(e);
        }
    }
}
