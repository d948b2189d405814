package example.shop;

import io.shenyu.executor.spring.BlockingTask;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import org.springframework.context.annotation.Profile;
import org.springframework.stereotype.Service;
import org.springframework.transaction.annotation.Transactional;

/** Annotated methods whose bodies the tests supply. */
@Service
@Profile("probes")
class Tasks {

    @BlockingTask("db")
    @Transactional
    void takeOne(Product product) {
        product.takeOne();
    }

    @BlockingTask("db")
    @Transactional
    <T> T inTransaction(Callable<T> body) throws Exception {
        return body.call();
    }

    @BlockingTask("hurried")
    <T> T hurried(Callable<T> body) throws Exception {
        return body.call();
    }

    @BlockingTask("hurried")
    <T> T hurriedWith(Object argument, Callable<T> body) throws Exception {
        return body.call();
    }

    @BlockingTask("hurried")
    @Transactional
    <T> T hurriedInTransaction(Callable<T> body) throws Exception {
        return body.call();
    }

    @BlockingTask(value = "db", isolated = true)
    String isolated(Object argument) {
        return "done";
    }

    @BlockingTask("db")
    CompletableFuture<String> later(Object argument) {
        return CompletableFuture.completedFuture("done");
    }
}
