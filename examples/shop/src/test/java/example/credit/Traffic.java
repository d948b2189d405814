package example.credit;

import io.shenyu.executor.spring.BlockingTask;
import java.util.concurrent.CountDownLatch;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.stereotype.Service;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RestController;

/** Routes that put the server's threads and the pool under load. */
@RestController
class Traffic {
    private final Backends backends;
    private final JdbcTemplate jdbc;

    Traffic(Backends backends, JdbcTemplate jdbc) {
        this.backends = backends;
        this.jdbc = jdbc;
    }

    @PostMapping("/query")
    void query() {
        backends.query();
    }

    @PostMapping("/query-in-transaction")
    @Transactional
    void queryInTransaction() {
        jdbc.queryForList("SELECT 1");
        backends.query();
    }

    @PostMapping("/mail")
    void mail() throws InterruptedException {
        backends.mail();
    }

    @PostMapping("/prices")
    void prices() throws InterruptedException {
        backends.prices();
    }

    @PostMapping("/ping")
    void ping() {}

    @Service
    static class Backends {
        private final JdbcTemplate jdbc;
        private final double seconds;

        Backends(JdbcTemplate jdbc, @Value("${query.millis:50}") int millis) {
            this.seconds = millis / 1000.0;
            this.jdbc = jdbc;
        }

        @BlockingTask("db")
        @Transactional
        void query() {
            jdbc.queryForList(RunningCredit.SLEEP, seconds);
        }

        @BlockingTask("mail")
        void mail() throws InterruptedException {
            new CountDownLatch(1).await();
        }

        @BlockingTask(value = "prices", isolated = true)
        void prices() throws InterruptedException {
            new CountDownLatch(1).await();
        }
    }
}
