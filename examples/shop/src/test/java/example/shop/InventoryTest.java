package example.shop;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.test.annotation.DirtiesContext;
import org.springframework.test.context.transaction.AfterTransaction;
import org.springframework.transaction.annotation.Transactional;

/** Annotated methods run on the test's thread, and so in its transaction. */
@SpringBootTest(properties = {"shenyu.execution.blocking.task-timeout=30s", "warehouse.url=http://127.0.0.1"})
@Transactional
@DirtiesContext
class InventoryTest {
    @Autowired
    Inventory inventory;

    @Autowired
    Products products;

    @Autowired
    JdbcTemplate jdbc;

    @Test
    void aPurchaseLowersTheStock() {
        jdbc.update("INSERT INTO product VALUES (4, 'Spoon', 5)");

        inventory.takeOne(4);

        products.flush();
        assertThat(jdbc.queryForObject("SELECT stock FROM product WHERE id = 4", Long.class))
                .isEqualTo(4);
    }

    @AfterTransaction
    void nothingOutlivesTheRollback() {
        assertThat(inventory.find(4)).isEmpty();
    }
}
