package io.shenyu.executor.dubbo;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.netty.buffer.PooledByteBufAllocator;
import io.shenyu.executor.BlockingTaskExecutor;
import io.shenyu.executor.ExecutionMode;
import io.shenyu.executor.Fallback;
import io.shenyu.executor.TaskHandle;
import io.shenyu.executor.matrix.Jdk;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The deadlock that {@link UnpinnedEncoding} prevents. It would last, so it gets a JVM of its own. */
@Tag("dubbo")
class BusyBufferPoolTest {

    @Test
    void virtualThreadsOfJava21SurviveContentionForNettysBuffers(@TempDir Path folder) throws Exception {
        Optional<Jdk> java21 = Jdk.find(21);
        assumeTrue(java21.isPresent(), "JDK 21 is not installed");
        List<String> arguments = List.of(
                "-XX:TieredStopAtLevel=1",
                "-Djdk.virtualThreadScheduler.parallelism=1",
                "-Dio.netty.allocator.numDirectArenas=1",
                "-Djdk.net.hosts.file=" + folder.resolve("hosts"),
                "-cp",
                System.getProperty("java.class.path"),
                Flood.class.getName());

        assertThat(java21.get().run("java", arguments)).contains("1000 correct replies");
    }

    /** Sends names of many lengths, while another thread keeps the pool busy as an event loop would. */
    static final class Flood {
        private static final int WIDTH = 100;
        private static final int ROUNDS = 10;

        public static void main(String[] args) {
            try {
                System.out.println(correctReplies() + " correct replies");
            } catch (Throwable failure) {
                System.out.println("failed: " + failure);
            }
            Runtime.getRuntime().halt(0); // Dubbo's shutdown would wait for the pool too
        }

        private static int correctReplies() throws Exception {
            DubboFixture.startDubbo();
            var executor = BlockingTaskExecutor.builder()
                    .mode(ExecutionMode.VIRTUAL)
                    .fallback(Fallback.FAIL)
                    .domain("dubbo", domain -> domain.maxConcurrency(WIDTH).taskTimeout(DubboFixture.LONG))
                    .build();
            new Thread(Flood::keepPoolBusy).start();
            int correct = 0;
            for (int round = 0; round < ROUNDS; round++) {
                List<TaskHandle<Boolean>> calls = IntStream.range(0, WIDTH)
                        .mapToObj(call -> "x".repeat(call * call))
                        .map(name -> executor.submit(
                                "dubbo",
                                DubboTask.of(
                                        DubboFixture.warm,
                                        greeter -> greeter.greet(name).equals("Hello " + name))))
                        .toList();
                for (TaskHandle<Boolean> call : calls) {
                    correct += call.completion().toCompletableFuture().get(60, SECONDS) ? 1 : 0;
                }
            }
            return correct;
        }

        private static void keepPoolBusy() {
            while (true) {
                PooledByteBufAllocator.DEFAULT.directBuffer().release();
            }
        }
    }
}
