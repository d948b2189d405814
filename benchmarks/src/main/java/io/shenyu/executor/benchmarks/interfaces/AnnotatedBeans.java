package io.shenyu.executor.benchmarks.interfaces;

import io.github.resilience4j.bulkhead.annotation.Bulkhead;
import io.github.resilience4j.timelimiter.annotation.TimeLimiter;
import io.shenyu.executor.spring.BlockingTask;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import org.springframework.resilience.annotation.ConcurrencyLimit;
import org.springframework.scheduling.annotation.Async;

/** The same two methods under each library's annotations. */
final class AnnotatedBeans {
    static final String NAME = "calls";

    private AnnotatedBeans() {}

    interface Plain {
        Object call(Callable<Object> task) throws Exception;
    }

    interface Staged {
        CompletableFuture<Object> start(Callable<CompletableFuture<Object>> call) throws Exception;
    }

    static class OnDomain implements Plain, Staged {
        @Override
        @BlockingTask(NAME)
        public Object call(Callable<Object> task) throws Exception {
            return task.call();
        }

        @BlockingTask(value = NAME, isolated = true)
        public Object callIsolated(Callable<Object> task) throws Exception {
            return task.call();
        }

        @Override
        @BlockingTask(NAME)
        public CompletableFuture<Object> start(Callable<CompletableFuture<Object>> call) throws Exception {
            return call.call();
        }
    }

    /** Resilience4j's time limiter takes no plain method. */
    static class OnBulkheadPool implements Staged {
        @Override
        @Bulkhead(name = NAME, type = Bulkhead.Type.THREADPOOL)
        @TimeLimiter(name = NAME)
        public CompletableFuture<Object> start(Callable<CompletableFuture<Object>> call) throws Exception {
            return call.call();
        }
    }

    static class InBulkheadSemaphore implements Staged {
        @Override
        @Bulkhead(name = NAME)
        @TimeLimiter(name = NAME)
        public CompletableFuture<Object> start(Callable<CompletableFuture<Object>> call) throws Exception {
            return call.call();
        }
    }

    static class InBulkheadAlone implements Plain {
        @Override
        @Bulkhead(name = NAME)
        public Object call(Callable<Object> task) throws Exception {
            return task.call();
        }
    }

    static class OnSpringPool implements Staged {
        @Override
        @Async(NAME)
        public CompletableFuture<Object> start(Callable<CompletableFuture<Object>> call) throws Exception {
            return call.call();
        }
    }

    static class InSpringLimit implements Plain {
        @Override
        @ConcurrencyLimit(limitString = "${slots}")
        public Object call(Callable<Object> task) throws Exception {
            return task.call();
        }
    }
}
