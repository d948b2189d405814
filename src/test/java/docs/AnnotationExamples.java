package docs;

import io.shenyu.executor.spring.BlockingTask;
import org.springframework.transaction.annotation.Transactional;

/** The code in docs/annotation.md. */
class AnnotationExamples {
    private final OrderRepository repository;

    AnnotationExamples(OrderRepository repository) {
        this.repository = repository;
    }

    @BlockingTask("orders-db")
    @Transactional
    public Order place(Order order) {
        return repository.save(order);
    }

    record Order(String tenant) {}

    interface OrderRepository {
        Order save(Order order);
    }
}
