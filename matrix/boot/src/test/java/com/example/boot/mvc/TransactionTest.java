package com.example.boot.mvc;

import static org.assertj.core.api.Assertions.assertThat;

import io.shenyu.executor.BlockingTaskExecutor;
import io.shenyu.executor.spring.BlockingTask;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.context.annotation.Import;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.test.context.transaction.AfterTransaction;
import org.springframework.test.context.transaction.BeforeTransaction;
import org.springframework.transaction.annotation.Transactional;

@Import(TransactionTest.Orders.class)
@SpringBootTest(properties = "shenyu.execution.blocking.test-kit=true")
@Transactional
class TransactionTest {
    @Autowired
    JdbcTemplate jdbc;

    @BeforeTransaction
    void createTable() {
        jdbc.execute("create table if not exists orders (id int)");
    }

    @Test
    void onlyInlineCallsShareTheTestsTransaction(@Autowired Orders orders, @Autowired BlockingTaskExecutor executor)
            throws Exception {
        jdbc.update("insert into orders values (1)");
        orders.add(2);

        assertThat(executor.domain("orders-db").callInline(this::count)).isEqualTo(2);
        assertThat(executor.domain("orders-db").call(this::count)).isZero();
    }

    @AfterTransaction
    void nothingOutlivesTheRollback() {
        assertThat(count()).isZero();
    }

    private int count() {
        return jdbc.queryForObject("select count(*) from orders", Integer.class);
    }

    static class Orders {
        private final JdbcTemplate jdbc;

        Orders(JdbcTemplate jdbc) {
            this.jdbc = jdbc;
        }

        @BlockingTask("orders-db")
        @Transactional
        public void add(int id) {
            jdbc.update("insert into orders values (?)", id);
        }
    }
}
