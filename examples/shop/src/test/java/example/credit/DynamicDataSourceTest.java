package example.credit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.baomidou.dynamic.datasource.DynamicRoutingDataSource;
import com.baomidou.dynamic.datasource.annotation.DS;
import com.baomidou.dynamic.datasource.annotation.DSTransactional;
import com.baomidou.dynamic.datasource.aop.DynamicDataSourceAnnotationAdvisor;
import com.baomidou.dynamic.datasource.aop.DynamicDataSourceAnnotationInterceptor;
import com.baomidou.dynamic.datasource.aop.DynamicLocalTransactionInterceptor;
import com.baomidou.dynamic.datasource.processor.DsSpelExpressionProcessor;
import io.shenyu.executor.TaskContext;
import io.shenyu.executor.TaskTimeoutException;
import io.shenyu.executor.spring.BlockingTask;
import io.shenyu.executor.spring.BlockingTaskAutoConfiguration;
import io.shenyu.executor.testing.ExecutorTestKit;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import javax.sql.DataSource;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.springframework.aop.Advisor;
import org.springframework.beans.factory.config.BeanDefinition;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Role;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.transaction.annotation.EnableTransactionManagement;

/** The dynamic-datasource library keeps its choice of database, and its transactions, in thread-locals of its own. */
class DynamicDataSourceTest {
    private final ApplicationContextRunner application = new ApplicationContextRunner()
            .withConfiguration(AutoConfigurations.of(BlockingTaskAutoConfiguration.class))
            .withUserConfiguration(Advice.class, Notes.class)
            .withPropertyValues("shenyu.execution.blocking.test-kit=true", "shenyu.execution.blocking.domains.db=")
            .withBean(
                    DynamicRoutingDataSource.class,
                    () -> new DynamicRoutingDataSource(List.of(() -> Map.of(
                            "master", CreditApplication.pool("north"), "south", CreditApplication.pool("south")))));

    @BeforeEach
    void createTables() {
        RunningCredit.createTables();
    }

    @Test
    void aMethodWritesToTheDatabaseThatItNames() {
        application.run(context -> {
            context.getBean(Notes.class).write();

            assertThat(notesIn("south")).containsExactly("db");
            assertThat(notesIn("north")).isEmpty();
        });
    }

    @Test
    void itsTransactionCommitsUnlessItFailsOrTimesOut() {
        application.run(context -> {
            Notes notes = context.getBean(Notes.class);
            ExecutorTestKit kit = context.getBean(ExecutorTestKit.class);

            assertThatThrownBy(() -> notes.writeAndThen(() -> Integer.parseInt("x")))
                    .isInstanceOf(NumberFormatException.class);
            assertThatThrownBy(() -> notes.writeAndThen(() -> kit.advance(Duration.ofHours(1))))
                    .hasCauseInstanceOf(TaskTimeoutException.class);
            assertThat(notesIn("south")).isEmpty();

            notes.writeAndThen(() -> {});
            assertThat(notesIn("south")).containsExactly("db");
        });
    }

    private static List<String> notesIn(String schema) {
        return RunningCredit.SERVER.queryForList("SELECT note FROM " + schema + ".entry", String.class);
    }

    /** As that library's starter declares it. */
    @EnableTransactionManagement(proxyTargetClass = true)
    static class Advice {
        @Bean
        @Role(BeanDefinition.ROLE_INFRASTRUCTURE)
        static Advisor choice() {
            var advisor = new DynamicDataSourceAnnotationAdvisor(
                    new DynamicDataSourceAnnotationInterceptor(true, new DsSpelExpressionProcessor()), DS.class);
            advisor.setOrder(Integer.MIN_VALUE);
            return advisor;
        }

        @Bean
        @Role(BeanDefinition.ROLE_INFRASTRUCTURE)
        static Advisor transaction() {
            return new DynamicDataSourceAnnotationAdvisor(
                    new DynamicLocalTransactionInterceptor(true), DSTransactional.class);
        }
    }

    @BlockingTask("db")
    static class Notes {
        private final JdbcTemplate jdbc;

        Notes(DataSource router) {
            jdbc = new JdbcTemplate(router);
        }

        @DS("south")
        public void write() {
            jdbc.update(
                    "INSERT INTO entry (note) VALUES (?)", TaskContext.current().domain());
        }

        @DS("south")
        @DSTransactional
        public void writeAndThen(Runnable step) {
            write();
            step.run();
        }
    }
}
