package docs;

import io.shenyu.executor.Domain;

/** The example of docs/guarantees.md. */
final class InlineExamples {
    Order find(Domain domain, Orders orders, long id) throws Exception {
        Order order = domain.callInline(() -> orders.find(id));
        return order;
    }

    record Order(long id) {}

    interface Orders {
        Order find(long id);
    }
}
