package io.shenyu.executor.spring.aop;

import static io.shenyu.executor.spring.aop.Annotated.CALLER;
import static io.shenyu.executor.spring.aop.Annotated.PREFIX;
import static io.shenyu.executor.spring.aop.Annotated.application;
import static io.shenyu.executor.spring.aop.Annotated.hang;
import static io.shenyu.executor.spring.aop.Annotated.where;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.shenyu.executor.BlockingTaskExecutor;
import io.shenyu.executor.TaskTimeoutException;
import io.shenyu.executor.spring.BlockingTask;
import io.shenyu.executor.testing.ExecutorTestKit;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.aop.Advisor;
import org.springframework.aop.framework.Advised;
import org.springframework.aop.framework.AopContext;
import org.springframework.beans.factory.config.BeanDefinition;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.cache.annotation.Cacheable;
import org.springframework.cache.annotation.EnableCaching;
import org.springframework.cache.concurrent.ConcurrentMapCacheManager;
import org.springframework.context.ApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Role;
import org.springframework.security.access.AccessDeniedException;
import org.springframework.security.access.prepost.PreAuthorize;
import org.springframework.security.authentication.TestingAuthenticationToken;
import org.springframework.security.authorization.method.AuthorizationManagerBeforeMethodInterceptor;
import org.springframework.security.core.context.SecurityContextHolder;
import org.springframework.transaction.TransactionDefinition;
import org.springframework.transaction.UnexpectedRollbackException;
import org.springframework.transaction.annotation.EnableTransactionManagement;
import org.springframework.transaction.annotation.Propagation;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.transaction.event.TransactionalEventListener;
import org.springframework.transaction.support.AbstractPlatformTransactionManager;
import org.springframework.transaction.support.DefaultTransactionStatus;
import org.springframework.transaction.support.SmartTransactionObject;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;
import org.springframework.transaction.support.TransactionTemplate;
import reactor.core.publisher.Mono;

/** Where the task begins among a method's other advice. The shop example does this with JPA and real servers. */
class OtherAdviceTest {
    private final Transactions transactions = new Transactions();
    private final ApplicationContextRunner application = application(Enabled.class, Accounts.class)
            .withBean(Transactions.class, () -> transactions)
            .withBean(ConcurrentMapCacheManager.class);

    @AfterEach
    void logOut() {
        SecurityContextHolder.clearContext();
    }

    @ParameterizedTest
    @ValueSource(classes = {Enabled.class, EnabledForInterfaces.class})
    void securityIsOutsideTheTaskAndTheTransactionInside(Class<?> configuration) {
        application(configuration, Security.class, Vault.class)
                .withBean(Transactions.class, () -> transactions)
                .withBean(ConcurrentMapCacheManager.class)
                .run(context -> {
                    logIn("ROLE_GUEST");
                    assertThatThrownBy(context.getBean(Safe.class)::open).isInstanceOf(AccessDeniedException.class);
                    assertThat(submitted(context)).isZero();

                    logIn("ROLE_OWNER");
                    assertThat(context.getBean(Safe.class).open()).isEqualTo("db");
                    assertThat(transactions.steps).containsExactly("begin in db", "commit in db");
                });
    }

    @Test
    void aCacheHitTakesNoSlot() {
        application.run(context -> {
            assertThat(context.getBean(Accounts.class).cached()).isEqualTo("db");
            assertThat(context.getBean(Accounts.class).cached()).isEqualTo("db");
            assertThat(submitted(context)).isOne();
        });
    }

    @Test
    void eachSubscriptionToAMonoPassesTheInnerAdviceAgain() {
        application.run(context -> {
            context.getBean(Accounts.class).reactive().repeat(1).blockLast();
            assertThat(transactions.steps)
                    .containsExactly("begin in db", "commit in db", "begin in db", "commit in db");
        });
    }

    @Test
    void aMovedCallRefusesToLeaveATransaction() {
        application.run(context -> {
            Accounts accounts = context.getBean(Accounts.class);
            for (Runnable call : List.<Runnable>of(accounts::isolated, accounts::later)) {
                assertThatThrownBy(() -> accounts.inTransaction(call))
                        .isInstanceOf(IllegalStateException.class)
                        .hasMessageContainingAll("refuses to leave the transaction", "Accounts.inTransaction");
            }
            assertThat(submitted(context)).isZero();
        });
    }

    @Test
    void unlessTheMethodLeavesItAnyway() {
        application.run(context -> {
            Accounts accounts = context.getBean(Accounts.class);
            accounts.inTransaction(() -> {
                assertThat(accounts.independent()).isEqualTo("db");
                assertThat(accounts.outside()).isEqualTo("db");
            });
            assertThat(transactions.steps)
                    .containsExactly("begin in " + CALLER, "begin in db", "commit in db", "commit in " + CALLER);
        });
    }

    @Test
    void aPlainCallRunsInItsCallersTransaction() {
        application.run(context -> {
            Accounts accounts = context.getBean(Accounts.class);
            accounts.inTransaction(accounts::joins);
            assertThat(transactions.steps).containsExactly("begin in " + CALLER, "commit in " + CALLER);
        });
    }

    @Test
    void aTransactionWhoseCallWasCutOffRollsBackAndSaysSo() {
        application.run(context -> {
            Accounts accounts = context.getBean(Accounts.class);
            assertThatThrownBy(() -> accounts.inTransaction(
                            () -> assertThatThrownBy(accounts::slow).hasCauseInstanceOf(TaskTimeoutException.class)))
                    .isInstanceOf(UnexpectedRollbackException.class);
            assertThat(transactions.steps).containsExactly("begin in " + CALLER, "rollback in " + CALLER);
        });
    }

    @Test
    void itCommitsIfTheCallNeverBeganWasIndependentOrThrewByItself() {
        application.withPropertyValues(PREFIX + "test-kit=true").run(context -> {
            Accounts accounts = context.getBean(Accounts.class);
            ExecutorTestKit kit = context.getBean(ExecutorTestKit.class);
            accounts.inTransaction(() -> {
                try (var timeouts = kit.timeOutCalls("quick")) {
                    assertThatThrownBy(accounts::slow).hasCauseInstanceOf(TaskTimeoutException.class);
                }
                assertThatThrownBy(() -> accounts.outside(() -> kit.advance(Duration.ofHours(1))))
                        .hasCauseInstanceOf(TaskTimeoutException.class);
                assertThatThrownBy(accounts::passesOnAnothersTimeout).isInstanceOf(TaskTimeoutException.class);
            });
            assertThat(transactions.steps).containsExactly("begin in " + CALLER, "commit in " + CALLER);
        });
    }

    @Test
    void aMethodThatSwallowsItsInterruptDoesNotCommit() {
        application.withPropertyValues(PREFIX + "test-kit=true").run(context -> {
            ExecutorTestKit kit = context.getBean(ExecutorTestKit.class);
            assertThatThrownBy(() -> context.getBean(Accounts.class)
                            .inTaskAndTransaction(() -> kit.advance(Duration.ofHours(1))))
                    .hasCauseInstanceOf(TaskTimeoutException.class);
            assertThat(transactions.steps).containsExactly("begin in db", "rollback in db");
        });
    }

    @Test
    void anyKindOfMethodMayBeCalledAfterTheCommit() {
        application.run(context -> {
            Accounts accounts = context.getBean(Accounts.class);
            List<String> heard = new ArrayList<>();
            accounts.inTransaction(() ->
                    TransactionSynchronizationManager.registerSynchronization(new TransactionSynchronization() {
                        @Override
                        public void afterCommit() {
                            heard.addAll(
                                    List.of(accounts.cached(), accounts.later().join()));
                        }
                    }));
            assertThat(heard).containsExactly("db", "db");
        });
    }

    @Test
    void aMethodFindsTheProxyThatItWasCalledThrough() {
        application.run(context -> {
            Accounts accounts = context.getBean(Accounts.class);
            ((Advised) accounts).setExposeProxy(true);
            accounts.inTaskAndTransaction(
                    () -> assertThat(AopContext.currentProxy()).isSameAs(accounts));
        });
    }

    @Test
    void inOneDomainCallsShareTheirTransaction() {
        application.run(context -> {
            Accounts accounts = context.getBean(Accounts.class);
            accounts.inTaskAndTransaction(accounts::joins);
            assertThat(transactions.steps).containsExactly("begin in db", "commit in db");
        });
    }

    @Test
    void aListenerMayBeATaskOnceTheTransactionIsOver() {
        application.run(context -> {
            List<String> heard = new CopyOnWriteArrayList<>();
            context.getBean(Accounts.class).inTransaction(() -> context.publishEvent(new Paid(heard)));
            assertThat(heard).containsExactly("mail");
        });
    }

    @Test
    void theTestKitRefusesWhatProductionWould() {
        application.withPropertyValues(PREFIX + "test-kit=true").run(context -> {
            Accounts accounts = context.getBean(Accounts.class);
            new TransactionTemplate(transactions).executeWithoutResult(test -> {
                accounts.joins();
                assertThatThrownBy(accounts::later).hasMessageContaining("refuses to leave the transaction");
            });
            assertThat(transactions.steps).containsExactly("begin in " + CALLER, "commit in " + CALLER);
        });
    }

    private static void logIn(String role) {
        SecurityContextHolder.getContext().setAuthentication(new TestingAuthenticationToken("ada", "", role));
    }

    private static long submitted(ApplicationContext context) {
        return context.getBean(BlockingTaskExecutor.class).domain("db").stats().submitted();
    }

    /** In this order, as under Boot, where the application's own configuration comes first. */
    @EnableCaching
    @EnableTransactionManagement(proxyTargetClass = true)
    static class Enabled {}

    @EnableTransactionManagement
    static class EnabledForInterfaces {}

    static class Security {
        @Bean
        @Role(BeanDefinition.ROLE_INFRASTRUCTURE)
        static Advisor preAuthorize() {
            return AuthorizationManagerBeforeMethodInterceptor.preAuthorize();
        }
    }

    interface Safe {
        String open();
    }

    static class Vault implements Safe {
        @Override
        @Transactional
        @BlockingTask("db")
        @PreAuthorize("hasRole('OWNER')")
        public String open() {
            return where();
        }
    }

    record Paid(List<String> heard) {}

    static class Accounts {
        @Transactional
        public void inTransaction(Runnable work) {
            work.run();
        }

        @BlockingTask("db")
        @Transactional
        public void inTaskAndTransaction(Runnable work) {
            work.run();
        }

        @BlockingTask("db")
        @Transactional
        public void joins() {}

        @BlockingTask("db")
        @Transactional
        public Mono<String> reactive() {
            return Mono.just(where());
        }

        @BlockingTask("db")
        public CompletableFuture<String> later() {
            return CompletableFuture.completedFuture(where());
        }

        @BlockingTask(value = "db", isolated = true)
        public void isolated() {}

        @BlockingTask(value = "quick", timeout = "300ms")
        public void slow() {
            hang();
        }

        @BlockingTask("db")
        public void passesOnAnothersTimeout() throws TaskTimeoutException {
            throw new TaskTimeoutException("mail", Duration.ofSeconds(1), true);
        }

        @BlockingTask("db")
        @Transactional(propagation = Propagation.NOT_SUPPORTED)
        public void outside(Runnable work) {
            work.run();
        }

        @BlockingTask(value = "db", isolated = true)
        @Transactional(propagation = Propagation.REQUIRES_NEW)
        public String independent() {
            return where();
        }

        @BlockingTask(value = "db", isolated = true)
        @Transactional(propagation = Propagation.NOT_SUPPORTED)
        public String outside() {
            return where();
        }

        @BlockingTask("db")
        @Cacheable("accounts")
        public String cached() {
            return where();
        }

        @BlockingTask("mail")
        @TransactionalEventListener
        public void onPaid(Paid event) {
            event.heard().add(where());
        }
    }

    /** Records where each transaction begins and ends. Like JTA's manager, it binds no resource to the thread. */
    static class Transactions extends AbstractPlatformTransactionManager {
        final List<String> steps = new CopyOnWriteArrayList<>();
        private final AtomicBoolean rollbackOnly = new AtomicBoolean();

        @Override
        protected Object doGetTransaction() {
            return new SmartTransactionObject() {
                @Override
                public boolean isRollbackOnly() {
                    return rollbackOnly.get();
                }
            };
        }

        @Override
        protected boolean isExistingTransaction(Object transaction) {
            return TransactionSynchronizationManager.isActualTransactionActive();
        }

        @Override
        protected Object doSuspend(Object transaction) {
            return transaction;
        }

        @Override
        protected void doResume(Object transaction, Object suspended) {}

        @Override
        protected void doSetRollbackOnly(DefaultTransactionStatus status) {
            rollbackOnly.set(true);
        }

        @Override
        protected void doBegin(Object transaction, TransactionDefinition definition) {
            steps.add("begin in " + where());
        }

        @Override
        protected void doCommit(DefaultTransactionStatus status) {
            steps.add("commit in " + where());
        }

        @Override
        protected void doRollback(DefaultTransactionStatus status) {
            steps.add("rollback in " + where());
        }
    }
}
