package io.shenyu.executor.spring.callers;

import static java.util.Objects.requireNonNull;

import jakarta.persistence.Entity;
import jakarta.persistence.EntityManager;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.hibernate.Session;
import org.hibernate.collection.spi.AbstractPersistentCollection;
import org.hibernate.engine.spi.SharedSessionContractImplementor;
import org.jspecify.annotations.Nullable;
import org.springframework.core.annotation.AnnotationUtils;
import org.springframework.orm.jpa.EntityManagerHolder;
import org.springframework.transaction.support.TransactionSynchronizationManager;
import org.springframework.util.ClassUtils;

/** A JPA session that a transaction, or open-in-view, has bound to the current thread. */
record BoundSession(EntityManagerHolder holder, EntityManager entities) {
    private static final boolean HIBERNATE =
            ClassUtils.isPresent("org.hibernate.Session", BoundSession.class.getClassLoader());

    /** Hibernate enables this filter in each session, for {@code @TenantId}. */
    private static final String TENANT_FILTER = "_tenantId";

    static List<BoundSession> all() {
        List<BoundSession> sessions = new ArrayList<>();
        for (Object resource :
                TransactionSynchronizationManager.getResourceMap().values()) {
            if (resource instanceof EntityManagerHolder holder
                    && holder.getEntityManager().isOpen()) {
                sessions.add(new BoundSession(holder, holder.getEntityManager()));
            }
        }
        return sessions;
    }

    /**
     * Spring has Hibernate keep a connection until the request ends. Requests that wait in a domain's queue would then
     * hold the pool that its running tasks need. A session takes another connection when it next needs one.
     */
    static void releaseConnections() {
        for (BoundSession bound : all()) {
            if (HIBERNATE
                    && !bound.holder.isSynchronizedWithTransaction()
                    && bound.entities.getDelegate() instanceof SharedSessionContractImplementor session) {
                var connection = session.getJdbcCoordinator().getLogicalConnection();
                // A stream of results may still be reading from it.
                if (!connection.getResourceRegistry().hasRegisteredResources() && !session.isTransactionInProgress()) {
                    connection.manualDisconnect();
                }
            }
        }
    }

    /** Returns false if the session is in no transaction. */
    boolean markForRollback() {
        try {
            var transaction = entities.getTransaction();
            if (transaction.isActive()) {
                transaction.setRollbackOnly();
            }
            return transaction.isActive();
        } catch (IllegalStateException underJta) {
            return entities.isJoinedToTransaction();
        }
    }

    /** Only Hibernate can tell that it has none. */
    boolean mayHaveUnsavedChanges() {
        try {
            return !HIBERNATE || !(entities.getDelegate() instanceof Session session) || session.isDirty();
        } catch (RuntimeException halfMadeChange) {
            return true;
        }
    }

    /** Follows the session from the first transaction that begins with entities from before it. */
    void onRollbackOfFlushedChanges(Runnable action) {
        if (HIBERNATE && entities.getDelegate() instanceof Session session) {
            FlushedChanges.watch(session, action);
        }
    }

    void checkManagesNoneOf(@Nullable Object[] arguments, String moved) {
        if (Arrays.stream(arguments).flatMap(BoundSession::withElements).anyMatch(this::manages)) {
            throw new IllegalStateException(moved + " refuses an entity of its caller's JPA session. The method"
                    + " runs on another thread, so it cannot share that session, and changes to the entity would not be"
                    + " saved. Pass the entity's id, or make it a plain method that is not isolated.");
        }
    }

    void checkHasNoFilter(String moved) {
        if (HIBERNATE && entities.getDelegate() instanceof SharedSessionContractImplementor session) {
            var filters = session.getLoadQueryInfluencers();
            for (String name : filters.getEnabledFilterNames()) {
                if (!name.equals(TENANT_FILTER)
                        && !requireNonNull(filters.getEnabledFilter(name)).isAutoEnabled()) {
                    throw new IllegalStateException(moved + " refuses to lose the Hibernate filter '" + name
                            + "' of its caller's session. The method runs on another thread, and would see the rows that"
                            + " the filter hides. Make it a plain method that is not isolated, or have Hibernate enable"
                            + " the filter in every session.");
                }
            }
        }
    }

    private static Stream<?> withElements(@Nullable Object argument) {
        if (argument instanceof Collection<?> collection && !isLazyCollection(argument)) {
            return Arrays.stream(collection.toArray());
        } else if (argument instanceof Map<?, ?> map && !isLazyCollection(argument)) {
            return Arrays.stream(map.values().toArray());
        } else if (argument instanceof Object[] array) {
            return Arrays.stream(array);
        }
        return argument instanceof Optional<?> optional ? optional.stream() : Stream.ofNullable(argument);
    }

    private static boolean isLazyCollection(Object value) {
        return HIBERNATE && value instanceof AbstractPersistentCollection<?> collection && !collection.wasInitialized();
    }

    @SuppressWarnings("ReferenceEquality")
    private boolean manages(@Nullable Object value) {
        if (value == null) {
            return false;
        }
        if (isLazyCollection(value)) {
            return ((AbstractPersistentCollection<?>) value).getSession() == entities.getDelegate();
        }
        try {
            return AnnotationUtils.findAnnotation(value.getClass(), Entity.class) != null && entities.contains(value);
        } catch (IllegalArgumentException ofAnotherPersistenceUnit) {
            return false;
        }
    }
}
