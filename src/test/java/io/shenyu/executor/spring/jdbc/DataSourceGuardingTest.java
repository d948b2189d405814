package io.shenyu.executor.spring.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.zaxxer.hikari.HikariDataSource;
import io.shenyu.executor.BlockingTaskExecutor;
import io.shenyu.executor.Domain;
import io.shenyu.executor.TaskHandle;
import io.shenyu.executor.jdbc.GuardedDataSource;
import io.shenyu.executor.spring.BlockingTaskAutoConfiguration;
import io.shenyu.executor.spring.bystander.PoolOfAnotherPackage;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.logging.Level;
import java.util.logging.Logger;
import java.util.stream.IntStream;
import javax.sql.DataSource;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.postgresql.ds.PGSimpleDataSource;
import org.springframework.aop.framework.Advised;
import org.springframework.aop.framework.ProxyFactory;
import org.springframework.aop.support.AopUtils;
import org.springframework.beans.BeanUtils;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.ApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Scope;
import org.springframework.context.annotation.ScopedProxyMode;

/** Which beans get the guard, and that they stay what they were. The shop example tests it on real servers. */
class DataSourceGuardingTest {
    private static final Logger LOGGER = Logger.getLogger("io.shenyu.executor");
    private static final Connection POOLED = (Connection) Proxy.newProxyInstance(
            DataSourceGuardingTest.class.getClassLoader(),
            new Class<?>[] {Connection.class},
            (self, method, arguments) -> null);

    private final List<String> warnings = new CopyOnWriteArrayList<>();
    private final ApplicationContextRunner unconfigured = new ApplicationContextRunner()
            .withConfiguration(AutoConfigurations.of(BlockingTaskAutoConfiguration.class));
    private final ApplicationContextRunner application =
            unconfigured.withPropertyValues("shenyu.execution.blocking.domains.db.task-timeout=30s");

    @BeforeEach
    void captureWarnings() {
        LOGGER.setFilter(record -> record.getLevel().equals(Level.WARNING) && !warnings.add(record.getMessage()));
    }

    @AfterEach
    void releaseWarnings() {
        LOGGER.setFilter(null);
    }

    @Test
    void aConnectionIsGuardedWhoeverTakesIt() {
        application.withBean(Pool.class).run(context -> {
            assertThat(isGuardedInATask(context, context.getBean(Pool.class))).isTrue();
            assertThat(context.getBean(Pool.class).getConnection()).isNotSameAs(POOLED);
            assertThat(warnings).isEmpty();
        });
    }

    @Test
    void theBeanIsUntouchedWithThePropertyOffOrWithoutTheExecutor() {
        var pool = new Pool();
        for (var each : List.of(
                unconfigured, application.withPropertyValues("shenyu.execution.blocking.guard-data-sources=false"))) {
            each.withBean(Pool.class, () -> pool)
                    .run(context -> assertThat(context.getBean(Pool.class)).isSameAs(pool));
        }
    }

    @Test
    void everyMethodReachesTheRealBean() {
        var pool = new Pool();
        application.withBean(Pool.class, () -> pool).run(context -> {
            Pool bean = context.getBean(Pool.class);

            assertThat(bean).isNotSameAs(pool).hasToString(pool.toString());
            assertThat(bean.packagePrivateState()).isSameAs(pool.state);
            assertThat(bean.protectedState()).isSameAs(pool.state);
            assertThat(bean.unwrap(Pool.class)).isSameAs(pool);
            assertThatThrownBy(() -> bean.unwrap(String.class)).isExactlyInstanceOf(SQLException.class);
        });
    }

    @Test
    void aHikariPoolIsBoundAndIsClosedAtShutdown() {
        HikariDataSource[] real = new HikariDataSource[1];
        application
                .withUserConfiguration(BoundPool.class)
                .withPropertyValues("orders.maximum-pool-size=3")
                .run(context -> {
                    HikariDataSource bean = context.getBean(HikariDataSource.class);
                    real[0] = bean.unwrap(HikariDataSource.class);

                    assertThat(bean.isWrapperFor(GuardedDataSource.class)).isTrue();
                    assertThat(bean.getMaximumPoolSize()).isEqualTo(3);
                    assertThat(real[0].isClosed()).isFalse();
                });
        assertThat(real[0].isClosed()).isTrue();
    }

    @Test
    void anApplicationsOwnSubclassOfHikarisPoolIsGuarded() {
        application.withBean(OwnHikariPool.class).run(context -> {
            assertThat(isGuardedInATask(context, context.getBean(OwnHikariPool.class)))
                    .isTrue();
            assertThat(warnings).isEmpty();
        });
    }

    /** Spring Cloud's refresh looks this way for a Hikari pool, which it must not bind again. */
    @Test
    void springFindsThePoolBehindTheBean() {
        var pool = new HikariDataSource();
        application.withBean(DataSource.class, () -> pool).run(context -> {
            DataSource bean = context.getBean(DataSource.class);

            assertThat(AopUtils.isAopProxy(bean)).isTrue();
            assertThat(bean).isInstanceOf(Advised.class);
            assertThat(((Advised) bean).getTargetSource().getTarget()).isSameAs(pool);
            assertThat(AopUtils.getTargetClass(bean)).isEqualTo(HikariDataSource.class);
            assertThat(((Advised) bean).isFrozen())
                    .as("takes no advice that it would not apply")
                    .isTrue();
        });
    }

    @ParameterizedTest
    @ValueSource(
            classes = {FinalPool.class, PoolWithFinalMethod.class, PoolWithPublicField.class, PoolFromTwoPackages.class
            })
    void aBeanThatNoSubclassCanStandInForIsPassedOverWithOneWarning(Class<? extends DataSource> type) {
        application
                .withBean(
                        "orders",
                        DataSource.class,
                        () -> BeanUtils.instantiateClass(type),
                        bean -> bean.setScope("prototype"))
                .run(context -> {
                    assertThat(List.of(context.getBean("orders"), context.getBean("orders")))
                            .hasOnlyElementsOfType(type)
                            .allMatch(bean -> bean.getClass() == type);
                    assertThat(warnings)
                            .singleElement()
                            .asString()
                            .contains("'orders'", type.getName(), "GuardedDataSource.of");
                });
    }

    @Test
    void aBeanThatIsGuardedAlreadyIsLeftAlone() {
        DataSource guarded = GuardedDataSource.of(new FinalPool());
        application.withBean(DataSource.class, () -> guarded).run(context -> {
            assertThat(context.getBean(DataSource.class)).isSameAs(guarded);
            assertThat(warnings).isEmpty();
        });
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aBeanThatIsAProxyKeepsItsInterfacesAndItsAdvice(boolean subclass) {
        var factory = new ProxyFactory(new Pool());
        factory.setProxyTargetClass(subclass);
        var advised = (DataSource) factory.getProxy();
        application.withBean(DataSource.class, () -> advised).run(context -> {
            DataSource bean = context.getBean(DataSource.class);

            assertThat(isGuardedInATask(context, bean)).isTrue();
            assertThat(((Advised) bean).getTargetSource()).isSameAs(factory.getTargetSource());
            assertThat(bean instanceof Pool).isEqualTo(subclass);
        });
    }

    @Test
    void aScopedBeanIsGuardedBehindItsProxy() {
        application.withUserConfiguration(ScopedPool.class).run(context -> {
            assertThat(isGuardedInATask(context, context.getBean(DataSource.class)))
                    .isTrue();
            assertThat(warnings).isEmpty();
        });
    }

    @Test
    void aCircularReferenceStillStarts() {
        application
                .withAllowCircularReferences(true)
                .withBean(PoolInACircle.class)
                .withBean(User.class)
                .run(context -> {
                    assertThat(context.getBean(User.class).pool).isSameAs(context.getBean(DataSource.class));
                    assertThat(warnings).singleElement().asString().contains("circular reference");
                });
    }

    @ParameterizedTest
    @ValueSource(ints = {2, 64})
    void tasksThatWaitForASmallerPoolAreReportedOnce(int slots) {
        application
                .withPropertyValues("shenyu.execution.blocking.domains.db.max-concurrency=" + slots)
                .withBean(ExhaustedPool.class)
                .run(context -> {
                    DataSource pool = context.getBean(DataSource.class);
                    Domain db = context.getBean(BlockingTaskExecutor.class).domain("db");
                    var calls = IntStream.range(0, 6)
                            .mapToObj(call -> db.submit(() -> pool.getConnection()))
                            .toList();
                    TaskHandle.all(calls).completion().toCompletableFuture().join();

                    assertThat(warnings)
                            .hasSize(slots == 2 ? 0 : 1)
                            .allSatisfy(warning -> assertThat(warning)
                                    .contains("'db'", "64 slots", "2 connections", "domains.db.max-concurrency"));
                });
    }

    @SuppressWarnings("ReferenceEquality")
    private static boolean isGuardedInATask(ApplicationContext context, DataSource dataSource) throws Exception {
        return context.getBean(BlockingTaskExecutor.class)
                .domain("db")
                .submit(() -> dataSource.getConnection() != POOLED)
                .completion()
                .toCompletableFuture()
                .get(20, TimeUnit.SECONDS);
    }

    static class Pool extends PGSimpleDataSource {
        private final Object state = new Object();

        @Override
        public Connection getConnection() {
            return POOLED;
        }

        Object packagePrivateState() {
            return state;
        }

        protected Object protectedState() {
            return state;
        }
    }

    static final class FinalPool extends Pool {}

    static class PoolWithFinalMethod extends Pool {
        final Object finalState() {
            return protectedState();
        }
    }

    static class PoolWithPublicField extends Pool {
        public int borrowed;
    }

    /** Its superclass has a package-private method. */
    static class PoolFromTwoPackages extends PoolOfAnotherPackage {}

    static class OwnHikariPool extends HikariDataSource {
        @Override
        public Connection getConnection() {
            return POOLED;
        }
    }

    /** The warning goes by the real clock, so this has to take its time. */
    static class ExhaustedPool extends HikariDataSource {
        ExhaustedPool() {
            setMaximumPoolSize(2);
        }

        @Override
        public Connection getConnection() throws SQLException {
            try {
                Thread.sleep(300);
            } catch (InterruptedException e) {
                throw new SQLException(e);
            }
            return POOLED;
        }
    }

    static class PoolInACircle extends Pool {
        @Autowired
        User user;
    }

    static class User {
        @Autowired
        DataSource pool;
    }

    @EnableConfigurationProperties
    static class BoundPool {
        @Bean
        @ConfigurationProperties("orders")
        HikariDataSource orders() {
            return new HikariDataSource();
        }
    }

    static class ScopedPool {
        @Bean
        @Scope(scopeName = "prototype", proxyMode = ScopedProxyMode.TARGET_CLASS)
        Pool orders() {
            return new Pool();
        }
    }
}
