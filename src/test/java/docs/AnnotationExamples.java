package docs;

import io.shenyu.executor.TaskTimeoutException;
import io.shenyu.executor.spring.BlockingTask;
import java.util.List;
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

    @BlockingTask(value = "orders-db", timeout = "500ms")
    public List<Order> recent(String tenant) throws TaskTimeoutException {
        return repository.findByTenant(tenant);
    }

    record Order(String tenant) {}

    interface OrderRepository {
        Order save(Order order);

        List<Order> findByTenant(String tenant);
    }
}
