package example.credit;

import io.shenyu.executor.spring.BlockingTask;
import java.util.concurrent.Callable;
import org.springframework.stereotype.Service;
import org.springframework.transaction.annotation.Propagation;
import org.springframework.transaction.annotation.Transactional;

/** Annotated methods whose bodies the tests supply. */
@Service
@BlockingTask(value = "db", timeout = "${steps.timeout:60ms}")
class Steps {

    <T> T plain(Callable<T> body) throws Exception {
        return body.call();
    }

    @Transactional
    <T> T transactional(Callable<T> body) throws Exception {
        return body.call();
    }

    @Transactional(propagation = Propagation.REQUIRES_NEW)
    <T> T independent(Callable<T> body) throws Exception {
        return body.call();
    }
}
