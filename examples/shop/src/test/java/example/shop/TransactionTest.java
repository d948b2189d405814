package example.shop;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.transaction.support.TransactionTemplate;

/** The annotation beside JPA's transactions, repositories and aspects, outside any request. */
class TransactionTest extends RunningShop {
    @Autowired
    Purchases purchases;

    @Autowired
    Tasks tasks;

    @Autowired
    TransactionTemplate transactions;

    @Autowired
    Audit audit;

    @BeforeEach
    void clear() {
        purchases.deleteAllInBatch();
    }

    @Test
    void aRepositorysOwnAndInheritedMethodsAreTasks() {
        long before = executor.domain("db").stats().submitted();

        purchases.save(new Purchase(1));

        assertThat(purchases.countByIdGreaterThan(0)).isOne();
        assertThat(executor.domain("db").stats().submitted() - before).isEqualTo(2);
    }

    @Test
    void aTaskThatInsertsAndThenThrowsLeavesNoRow() {
        assertThatThrownBy(() -> tasks.inTransaction(() -> {
                    purchases.saveAndFlush(new Purchase(1));
                    throw new ArithmeticException();
                }))
                .isInstanceOf(ArithmeticException.class);

        assertThat(purchases.count()).isZero();
    }

    @Test
    void aTaskIsRolledBackWithItsCallersTransaction() {
        transactions.executeWithoutResult(transaction -> {
            purchases.saveAndFlush(new Purchase(1));
            transaction.setRollbackOnly();
        });

        assertThat(purchases.count()).isZero();
    }

    @Test
    void anAspectInsideTheTransactionRunsInTheTask() throws Exception {
        tasks.inTransaction(() -> null);

        assertThat(audit.last).isEqualTo("inTransaction in db");
    }
}
