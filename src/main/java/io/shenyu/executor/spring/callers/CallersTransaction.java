package io.shenyu.executor.spring.callers;

import static org.springframework.transaction.support.TransactionSynchronizationManager.getResourceMap;
import static org.springframework.transaction.support.TransactionSynchronizationManager.isSynchronizationActive;

import io.shenyu.executor.TaskContext;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.transaction.CannotCreateTransactionException;
import org.springframework.transaction.ConfigurableTransactionManager;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.TransactionDefinition;
import org.springframework.transaction.TransactionException;
import org.springframework.transaction.TransactionExecution;
import org.springframework.transaction.TransactionExecutionListener;
import org.springframework.transaction.support.DefaultTransactionDefinition;
import org.springframework.transaction.support.ResourceHolderSupport;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;
import org.springframework.util.ClassUtils;

/**
 * Protects the transaction and the JPA sessions of a thread that calls a task. A moved task is outside them, so it must not
 * look as if it were inside. An inline task is inside them, so they must not save half of its work.
 */
public final class CallersTransaction implements BeanPostProcessor, TransactionExecutionListener {
    private static final boolean JPA = ClassUtils.isPresent(
                    "jakarta.persistence.EntityManager", CallersTransaction.class.getClassLoader())
            && ClassUtils.isPresent(
                    "org.springframework.orm.jpa.EntityManagerHolder", CallersTransaction.class.getClassLoader());

    /** Marks a transaction that has reached its commit. Spring still calls it active during {@code afterCommit()}. */
    private static final TransactionSynchronization OVER = new TransactionSynchronization() {};

    private final BeanFactory beans;

    /** The holders of the open sessions that have lost changes, each with the call that caused it. */
    private final Map<Object, String> cleared = Collections.synchronizedMap(new WeakHashMap<>());

    CallersTransaction(BeanFactory beans) {
        this.beans = beans;
    }

    /** Throws if a method on another thread would escape a rollback, lose changes to an entity, or lose a filter. */
    public void checkMayBeLeft(String method, boolean independent, @Nullable Object[] arguments) {
        boolean underWay = TransactionSynchronizationManager.isActualTransactionActive()
                && isSynchronizationActive()
                && !TransactionSynchronizationManager.getSynchronizations().contains(OVER);
        if (underWay && !independent) {
            String name = TransactionSynchronizationManager.getCurrentTransactionName();
            throw new IllegalStateException(method + " refuses to leave the transaction"
                    + (name == null ? "" : " of " + name)
                    + " that is under way: the method runs on another thread, and a rollback would not undo its work."
                    + " Call it outside the transaction, or make it a plain method that is not isolated. If it is meant to"
                    + " be independent, give it @Transactional with the propagation NOT_SUPPORTED or REQUIRES_NEW.");
        }
        if (JPA) {
            for (BoundSession session : BoundSession.all()) {
                // A finished transaction's entities are only data, such as an event's.
                if (underWay || !session.holder().isSynchronizedWithTransaction()) {
                    session.checkManagesNoneOf(arguments, method);
                }
                // An independent method has a session of its own on any thread.
                if (!underWay) {
                    session.checkHasNoFilter(method);
                }
            }
        }
    }

    void releaseIdleConnections() {
        if (JPA) {
            BoundSession.releaseConnections();
        }
    }

    /** Makes sure that nothing saves the work of an inline call that was cut off on this thread. */
    public void discardWorkOf(String call) {
        if (JPA) {
            for (BoundSession session : BoundSession.all()) {
                if (!session.markForRollback() && session.mayHaveUnsavedChanges()) {
                    session.entities().clear();
                    cleared.put(session.holder(), call);
                }
            }
        }
        // Not by throwing from beforeCommit, which leaks the connection. The holders cover managers that are no beans.
        for (Object resource : getResourceMap().values()) {
            if (resource instanceof ResourceHolderSupport holder && holder.isSynchronizedWithTransaction()) {
                holder.setRollbackOnly();
            }
        }
        beans.getBeanProvider(PlatformTransactionManager.class).forEach(CallersTransaction::failAsParticipant);
    }

    /** Spring clears an open-in-view session with the rollback, before the call that began the transaction has ended. */
    @Override
    public void beforeRollback(TransactionExecution transaction) {
        if (JPA && transaction.isNewTransaction()) {
            for (BoundSession session : BoundSession.all()) {
                if (session.holder().isSynchronizedWithTransaction()) {
                    noteLoss(session, session::mayHaveUnsavedChanges);
                }
            }
        }
    }

    private void noteLoss(BoundSession session, BooleanSupplier hadChanges) {
        TaskContext.find()
                .filter(task -> task.isCancelled() && hadChanges.getAsBoolean())
                .ifPresent(task -> cleared.put(session.holder(), "a call in the domain '" + task.domain() + "'"));
    }

    /** The only way to reach a transaction that binds nothing to the thread, as JTA's does not. */
    private static void failAsParticipant(PlatformTransactionManager manager) {
        var joining = new DefaultTransactionDefinition(TransactionDefinition.PROPAGATION_MANDATORY);
        joining.setReadOnly(true);
        try {
            manager.rollback(manager.getTransaction(joining));
        } catch (TransactionException none) {
            // This manager has no transaction on this thread.
        }
    }

    /** Boot gives listener beans only to the managers that it creates itself. */
    @Override
    public Object postProcessAfterInitialization(Object bean, String name) {
        if (bean instanceof PlatformTransactionManager && bean instanceof ConfigurableTransactionManager manager) {
            var listeners = new ArrayList<>(manager.getTransactionExecutionListeners());
            if (!listeners.contains(this)) {
                listeners.add(this);
                manager.setTransactionExecutionListeners(listeners);
            }
        }
        return bean;
    }

    @Override
    public void beforeBegin(TransactionExecution transaction) {
        if (transaction.isReadOnly() || cleared.isEmpty()) {
            return;
        }
        for (Object resource : getResourceMap().values()) {
            String call = resource instanceof ResourceHolderSupport ? cleared.get(resource) : null;
            if (call != null) {
                throw new CannotCreateTransactionException("This request's JPA session (spring.jpa.open-in-view) had"
                        + " unsaved changes when " + call + " timed out or was cancelled. They were discarded, and its"
                        + " entities are detached, so the request can no longer write.");
            }
        }
    }

    @Override
    public void afterBegin(TransactionExecution transaction, @Nullable Throwable failure) {
        if (JPA && !transaction.isReadOnly() && TaskContext.find().isPresent()) {
            for (BoundSession session : BoundSession.all()) {
                session.onRollbackOfFlushedChanges(() -> noteLoss(session, () -> true));
            }
        }
    }

    @Override
    public void beforeCommit(TransactionExecution transaction) {
        if (transaction.isNewTransaction() && isSynchronizationActive()) {
            TransactionSynchronizationManager.registerSynchronization(OVER);
        }
    }

    /** Marks inline code whose caller decides by itself whether to {@link #discardWorkOf} it. */
    public interface HandledByCaller {}
}
