package docs;

import io.shenyu.executor.BlockingTaskExecutor;
import io.shenyu.executor.ContextPropagator;
import io.shenyu.executor.Domain;
import io.shenyu.executor.TaskCancelledException;
import io.shenyu.executor.TaskHandle;
import io.shenyu.executor.TaskRejectedException;
import io.shenyu.executor.TaskTimeoutException;
import io.shenyu.executor.reactor.BlockingTaskMono;
import io.shenyu.executor.spring.BlockingPlugins;
import io.shenyu.executor.spring.BlockingTaskExecutorCustomizer;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.context.annotation.Bean;
import org.springframework.http.HttpStatus;
import org.springframework.http.ProblemDetail;
import org.springframework.web.bind.annotation.ExceptionHandler;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RestController;
import reactor.core.publisher.Mono;

/** The examples of docs/spring-boot.md. */
final class SpringBootExamples {
    private static final ThreadLocal<String> TENANT = new ThreadLocal<>();

    private SpringBootExamples() {}

    record Order(long id) {}

    interface OrderStore {
        Order find(long id);
    }

    @RestController
    static class OrderController {
        private final Domain orders;
        private final OrderStore store;

        OrderController(BlockingTaskExecutor executor, OrderStore store) {
            this.orders = executor.domain("orders-db");
            this.store = store;
        }

        @GetMapping("/orders/{id}")
        Mono<Order> find(@PathVariable long id) {
            return BlockingTaskMono.fromCallable(orders, () -> store.find(id));
        }
    }

    record MvcController(Domain orders, OrderStore store) {
        @GetMapping("/orders/{id}")
        TaskHandle<Order> find(@PathVariable long id) {
            return orders.submit(() -> store.find(id));
        }
    }

    static class Advice {
        @ExceptionHandler({TaskRejectedException.class, TaskCancelledException.class})
        ProblemDetail unavailable() {
            return ProblemDetail.forStatus(HttpStatus.SERVICE_UNAVAILABLE);
        }

        @ExceptionHandler(TaskTimeoutException.class)
        ProblemDetail timedOut() {
            return ProblemDetail.forStatus(HttpStatus.GATEWAY_TIMEOUT);
        }
    }

    record Plugin(ObjectProvider<BlockingPlugins> provider, OrderStore store) {
        Mono<Order> find(long id) {
            BlockingPlugins plugins = provider.getIfAvailable(BlockingPlugins::none);
            return plugins.route(
                    "orders-db",
                    domain -> BlockingTaskMono.fromCallable(domain, () -> store.find(id)),
                    () -> originalPath(id));
        }

        private Mono<Order> originalPath(long id) {
            return Mono.fromCallable(() -> store.find(id));
        }
    }

    static class Customization {
        @Bean
        BlockingTaskExecutorCustomizer tenantPropagation() {
            return builder -> builder.addPropagator(ContextPropagator.of(TENANT));
        }
    }
}
