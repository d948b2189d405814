package example.shop;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.zaxxer.hikari.HikariDataSource;
import io.shenyu.executor.TaskTimeoutException;
import jakarta.persistence.EntityManager;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import org.hibernate.Hibernate;
import org.hibernate.Session;
import org.hibernate.engine.spi.SessionImplementor;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.mock.web.MockHttpServletRequest;
import org.springframework.orm.jpa.support.OpenEntityManagerInViewInterceptor;
import org.springframework.transaction.support.TransactionTemplate;
import org.springframework.web.context.request.ServletWebRequest;
import org.springframework.web.context.request.WebRequest;

/** Each test is the body of a controller, inside the interceptor that Boot installs by default. */
class OpenInViewTest extends RunningShop {
    private final WebRequest request = new ServletWebRequest(new MockHttpServletRequest());
    private final CompletableFuture<Void> release = new CompletableFuture<>();

    @Autowired
    OpenEntityManagerInViewInterceptor openInView;

    @Autowired
    EntityManager entities;

    @Autowired
    Tasks tasks;

    @Autowired
    Products products;

    @Autowired
    HikariDataSource pool;

    @Autowired
    JdbcTemplate jdbc;

    @Autowired
    TransactionTemplate transactions;

    @BeforeEach
    void beginRequest() {
        jdbc.update("UPDATE product SET stock = 100");
        openInView.preHandle(request);
    }

    @AfterEach
    void endRequest() {
        openInView.afterCompletion(request, null);
        release.complete(null);
        awaitFreeSlots();
        assertThat(borrowedConnections()).as("connections that have leaked").isZero();
    }

    @Test
    void anEntityOfTheControllerThatATaskChangesIsSaved() {
        tasks.takeOne(entities.find(Product.class, 1L));

        assertThat(stock()).isEqualTo(99);
    }

    @Test
    void whatATaskReturnsStillLoadsLazily() throws Exception {
        Product product = tasks.inTransaction(() -> entities.getReference(Product.class, 1L));

        assertThat(Hibernate.isInitialized(product)).isFalse();
        assertThat(product.getName()).isEqualTo("Teapot");
    }

    @Test
    void aStreamOfResultsOutlivesATask() {
        try (var products = entities.unwrap(Session.class)
                .createQuery("from Product order by id", Product.class)
                .getResultStream()) {
            assertThat(products.map(product -> tasks.later(product.getId()).join()))
                    .hasSize(3);
        }
    }

    @Test
    void afterAQueryTimesOutTheRequestGoesOn() {
        assertTimesOut(() ->
                entities.createNativeQuery(Database.SLEEP).setParameter(1, 20).getResultList());

        tasks.takeOne(entities.find(Product.class, 1L));
        assertThat(stock()).isEqualTo(99);
    }

    @Test
    void afterAChangeIsDiscardedTheRequestCanReadButNotWrite() throws Exception {
        Product product = entities.find(Product.class, 1L);
        assertThatThrownBy(() -> tasks.hurriedWith(product, () -> {
                    product.takeOne();
                    return release.get();
                }))
                .isInstanceOf(TaskTimeoutException.class);

        assertThatThrownBy(() -> tasks.takeOne(product))
                .hasMessageContainingAll("open-in-view", "Tasks.hurriedWith", "can no longer write");
        assertThat(products.findById(1L).map(Product::getStock)).contains(100L);
    }

    @Test
    void norIsAChangeLostInSilenceWhenTheMethodsOwnTransactionRollsBack() {
        Product product = entities.find(Product.class, 1L);
        product.takeOne();
        timeOutInTransaction();

        assertThatThrownBy(() -> tasks.takeOne(product)).hasMessageContaining("can no longer write");
        assertThat(stock()).isEqualTo(100);
    }

    @Test
    void norOneThatTheMethodHadFlushed() {
        Product product = entities.find(Product.class, 1L);
        product.takeOne();
        assertThatThrownBy(() -> tasks.hurriedInTransaction(() -> {
                    entities.createQuery("from Product", Product.class).getResultList();
                    return release.get();
                }))
                .isInstanceOf(TaskTimeoutException.class);

        assertThatThrownBy(() -> tasks.takeOne(product)).hasMessageContaining("can no longer write");
    }

    @Test
    void theRequestGetsAnotherConnectionForOneThatATaskLeftInDoubt() {
        assertTimesOut(() -> {
            entities.find(Product.class, 1L);
            assertThat(catchThrowable(release::get)).isInstanceOf(InterruptedException.class);
            return entities.find(Product.class, 2L);
        });
        assertThat(entities.unwrap(SessionImplementor.class)
                        .getJdbcCoordinator()
                        .getLogicalConnection()
                        .isPhysicallyConnected())
                .isFalse();

        tasks.takeOne(entities.find(Product.class, 1L));
        assertThat(stock()).isEqualTo(99);
    }

    @Test
    void afterSuchARollbackWithNoChangeTheRequestCanWrite() {
        entities.find(Product.class, 1L);
        timeOutInTransaction();

        tasks.takeOne(entities.find(Product.class, 1L));
        assertThat(stock()).isEqualTo(99);
    }

    @Test
    void aMethodsOwnExceptionLeavesTheSessionAsItWouldWithoutTheAnnotation() throws Exception {
        changeAndThrow(new IOException("declined"));

        assertThat(stock()).isEqualTo(99);
    }

    @Test
    void aTaskThatTimedOutAndChangedNothingLeavesTheEntitiesAttached() {
        Product product = entities.find(Product.class, 1L);
        assertThatThrownBy(() -> tasks.hurriedWith(product, release::get)).isInstanceOf(TaskTimeoutException.class);

        tasks.takeOne(product);
        assertThat(stock()).isEqualTo(99);
    }

    @Test
    void theRequestHoldsNoConnectionWhileItWaitsForADomainThatItCallsItself() throws Exception {
        Product product = entities.getReference(Product.class, 2L);
        entities.find(Product.class, 1L);

        assertThat(executor.domain("db").call(this::borrowedConnections)).isZero();
        assertThat(product.getName()).isNotEmpty();
    }

    @Test
    void aTransactionKeepsItsConnectionAcrossSuchACall() {
        transactions.executeWithoutResult(transaction -> {
            entities.find(Product.class, 1L).takeOne();
            entities.flush();
            executor.domain("db")
                    .submit(() -> "done")
                    .completion()
                    .toCompletableFuture()
                    .join();
        });

        assertThat(stock()).isEqualTo(99);
    }

    @Test
    void aMovedMethodRefusesTheRequestsEntities() {
        Product product = entities.find(Product.class, 1L);

        Product reference = entities.getReference(Product.class, 2L);

        for (Object argument :
                List.of(product, List.of(product), reference, Optional.of(product), Map.of(1, product))) {
            assertThatThrownBy(() -> tasks.later(argument))
                    .isInstanceOf(IllegalStateException.class)
                    .hasMessageContainingAll("Tasks.later", "refuses an entity");
        }
        assertThatThrownBy(() -> tasks.isolated(product)).hasMessageContaining("refuses an entity");
        assertThat(tasks.later(product.getId()).join()).isEqualTo("done");
        assertThat(tasks.isolated(new Product())).isEqualTo("done");
        assertThat(borrowedConnections()).isZero();
    }

    @Test
    void itRefusesALazyCollectionWithoutLoadingIt() {
        jdbc.update("INSERT INTO purchase VALUES (-1)");
        Purchase purchase = entities.find(Purchase.class, -1L);
        List<String> notes = purchase.notes();
        jdbc.update("DELETE FROM purchase");

        assertThatThrownBy(() -> tasks.later(notes)).hasMessageContaining("refuses an entity");
        entities.detach(purchase);
        assertThat(tasks.later(purchase).join()).isEqualTo("done");
        assertThat(Hibernate.isInitialized(notes)).isFalse();
    }

    private void changeAndThrow(Exception failure) throws Exception {
        Product product = entities.find(Product.class, 1L);
        assertThatThrownBy(() -> tasks.hurriedWith(product, () -> {
                    product.takeOne();
                    throw failure;
                }))
                .isSameAs(failure);
        tasks.inTransaction(() -> "an audit row");
    }

    private void timeOutInTransaction() {
        assertThatThrownBy(() -> tasks.hurriedInTransaction(release::get))
                .isInstanceOf(TaskTimeoutException.class)
                .hasCauseInstanceOf(InterruptedException.class);
    }

    private void assertTimesOut(Callable<?> body) {
        assertThatThrownBy(() -> tasks.hurried(body)).isInstanceOf(TaskTimeoutException.class);
    }

    private int borrowedConnections() {
        return pool.getHikariPoolMXBean().getActiveConnections();
    }

    private Long stock() {
        return jdbc.queryForObject("SELECT stock FROM product WHERE id = 1", Long.class);
    }
}
