package docs;

import io.shenyu.executor.TaskCancelledException;
import io.shenyu.executor.TaskRejectedException;
import io.shenyu.executor.TaskTimeoutException;
import io.shenyu.executor.reactor.BlockingTaskMono;
import io.shenyu.executor.spring.BlockingPlugins;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.http.HttpStatus;
import org.springframework.http.ProblemDetail;
import org.springframework.web.bind.annotation.ExceptionHandler;
import reactor.core.publisher.Mono;

/** The examples of docs/spring-boot.md. */
final class SpringBootExamples {
    private SpringBootExamples() {}

    record Order(long id) {}

    interface OrderStore {
        Order find(long id);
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
}
