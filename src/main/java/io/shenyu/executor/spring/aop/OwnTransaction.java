package io.shenyu.executor.spring.aop;

import static org.springframework.transaction.TransactionDefinition.PROPAGATION_NOT_SUPPORTED;
import static org.springframework.transaction.TransactionDefinition.PROPAGATION_REQUIRES_NEW;

import io.shenyu.executor.TaskContext;
import io.shenyu.executor.internal.OngoingTask;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import org.springframework.transaction.NoTransactionException;
import org.springframework.transaction.annotation.AnnotationTransactionAttributeSource;
import org.springframework.transaction.interceptor.TransactionAspectSupport;
import org.springframework.transaction.interceptor.TransactionAttribute;
import org.springframework.util.StringValueResolver;

/**
 * What a method's {@code @Transactional} says.
 *
 * @param independent whether the method runs outside its caller's transaction
 */
record OwnTransaction(
        boolean declared, boolean independent, @Nullable Duration timeout) {
    static final OwnTransaction NONE = new OwnTransaction(false, false, null);

    static OwnTransaction of(AnnotatedMethod annotated, StringValueResolver placeholders) {
        var source = new AnnotationTransactionAttributeSource(false);
        source.setEmbeddedValueResolver(placeholders);
        TransactionAttribute own = source.getTransactionAttribute(annotated.method(), annotated.type());
        if (own == null) {
            return NONE;
        }
        int propagation = own.getPropagationBehavior();
        return new OwnTransaction(
                true,
                propagation == PROPAGATION_NOT_SUPPORTED || propagation == PROPAGATION_REQUIRES_NEW,
                own.getTimeout() > 0 ? Duration.ofSeconds(own.getTimeout()) : null);
    }

    /**
     * Runs inside the transaction as the method ends. Spring would commit if the method has swallowed its interrupt or
     * thrown a checked exception, and only a guarded data source would refuse that.
     */
    void rollBackIfAborted() {
        if (declared && TaskContext.find().orElse(null) instanceof OngoingTask task && task.isStopping()) {
            Current.markForRollback();
        }
    }

    /** Apart, since the JVM loads the class that a method catches, and the application need not have spring-tx. */
    private static final class Current {
        static void markForRollback() {
            try {
                TransactionAspectSupport.currentTransactionStatus().setRollbackOnly();
            } catch (NoTransactionException reactive) {
                // That kind rolls back when its Mono is disposed of.
            }
        }
    }
}
