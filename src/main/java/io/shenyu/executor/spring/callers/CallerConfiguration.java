package io.shenyu.executor.spring.callers;

import io.shenyu.executor.BlockingTaskExecutor;
import io.shenyu.executor.internal.engine.Engine;
import io.shenyu.executor.spring.BlockingTaskExecutorCustomizer;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnWebApplication;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Import;
import org.springframework.core.env.Environment;

/** Gives the executor its policy for calling threads. */
@Import({
    CallerConfiguration.Transactions.class,
    CallerConfiguration.Jpa.class,
    CallerConfiguration.Pools.class,
    CallerConfiguration.Servlet.class
})
public final class CallerConfiguration {
    CallerConfiguration() {}

    /** Set late, so that an executor of the application's own gets it too. */
    @Bean
    SmartInitializingSingleton blockingTaskCallerPolicy(
            BlockingTaskExecutor executor, ObjectProvider<RequestThreads> requestThreads, BeanFactory beans) {
        return () -> {
            if (executor instanceof Engine engine) {
                RequestThreads threads = requestThreads.getIfAvailable();
                engine.setCallerPolicy(new SpringCallers(
                        threads,
                        beans.containsBean(Pools.BEAN) ? (PoolWaits) beans.getBean(Pools.BEAN) : null,
                        OptionalTransaction.in(beans)));
                if (threads != null) {
                    threads.warnIfSlotsCanTakeAll(engine.domains());
                }
            }
        };
    }

    /** Not a method of the configuration, whose signatures Spring loads even where there is no spring-tx. */
    public static final class OptionalTransaction {
        private OptionalTransaction() {}

        /** Returns null if the application can have no transactions. By name, since the class cannot be loaded then. */
        public static @Nullable CallersTransaction in(BeanFactory beans) {
            return beans.containsBean(Transactions.BEAN) ? (CallersTransaction) beans.getBean(Transactions.BEAN) : null;
        }
    }

    @ConditionalOnClass(name = "org.springframework.transaction.TransactionManager")
    static final class Transactions {
        static final String BEAN = "blockingTaskCallersTransaction";

        Transactions() {}

        @Bean(BEAN)
        static CallersTransaction blockingTaskCallersTransaction(BeanFactory beans) {
            return new CallersTransaction(beans);
        }
    }

    @ConditionalOnClass(name = {"org.hibernate.Session", "org.springframework.orm.jpa.EntityManagerHolder"})
    static final class Jpa {
        Jpa() {}

        /** A propagator runs on the thread that submits a moved task, which may be about to wait for it. */
        @Bean
        static BlockingTaskExecutorCustomizer blockingTaskOpenInView() {
            return builder -> builder.addPropagator(task -> {
                BoundSession.releaseConnections();
                return task;
            });
        }
    }

    @ConditionalOnClass(name = "javax.sql.DataSource")
    static final class Pools {
        static final String BEAN = "blockingTaskPoolWaits";

        @Bean(BEAN)
        PoolWaits blockingTaskPoolWaits() {
            return new PoolWaits();
        }
    }

    @ConditionalOnWebApplication(type = ConditionalOnWebApplication.Type.SERVLET)
    static final class Servlet {

        @Bean
        RequestThreads blockingTaskRequestThreads(Environment environment) {
            return new RequestThreads(environment);
        }
    }
}
