import io.shenyu.executor.BlockingTaskExecutor;
import io.shenyu.executor.ExecutionMode;
import io.shenyu.executor.TaskHandle;
import java.time.Duration;

public class Example {
    public static void main(String[] args) {
        try (BlockingTaskExecutor executor = BlockingTaskExecutor.builder()
                .mode(ExecutionMode.VIRTUAL) // platform threads on Java 17, with the same rules
                .domain("orders", domain -> domain.maxConcurrency(32).taskTimeout(Duration.ofSeconds(2)))
                .build()) {

            TaskHandle<String> order = executor.submit("orders", () -> {
                Thread.sleep(100); // JDBC, Dubbo, an old SDK
                return "order 42";
            });

            order.completion()
                    .exceptionally(failure -> "rejected, timed out or failed: " + failure)
                    .thenAccept(System.out::println);
        } // close() lets accepted tasks finish
    }
}
