package io.shenyu.executor.spring.aop;

import static io.shenyu.executor.spring.aop.Annotated.CALLER;
import static io.shenyu.executor.spring.aop.Annotated.application;
import static io.shenyu.executor.spring.aop.Annotated.where;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.mockito.Mockito.mock;
import static org.mockito.Mockito.withSettings;

import io.shenyu.executor.BlockingTaskExecutor;
import io.shenyu.executor.spring.BlockingTask;
import io.shenyu.executor.spring.BlockingTaskExecutorCustomizer;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.reflect.Proxy;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.aopalliance.intercept.MethodInterceptor;
import org.junit.jupiter.api.Test;
import org.mockito.MockMakers;
import org.springframework.aop.Advisor;
import org.springframework.aop.framework.ProxyFactory;
import org.springframework.aop.support.DefaultPointcutAdvisor;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.beans.factory.config.BeanDefinition;
import org.springframework.context.annotation.Scope;
import org.springframework.context.annotation.ScopedProxyMode;
import org.springframework.core.Ordered;
import org.springframework.scheduling.annotation.EnableScheduling;
import org.springframework.scheduling.annotation.Scheduled;

/** Which beans and methods the annotation reaches, and that it reaches no others. */
class CoverageTest {

    @Test
    void onAClassItCoversOwnAndInheritedMethodsButNotObjectsOrTheContainers() {
        application(WholeClass.class).run(context -> {
            WholeClass bean = context.getBean(WholeClass.class);
            assertThat(bean.own()).isEqualTo("db");
            assertThat(bean.inherited()).isEqualTo("db");
            assertThat(bean.elsewhere()).isEqualTo("mail");
            assertThat(bean.toString()).isEqualTo(CALLER);
            assertThat(bean.getOrder()).isZero();
        });
    }

    @Test
    void onAnInterfaceItCoversThatInterfacesMethods() {
        application(TwoInterfaces.class).run(context -> {
            TwoInterfaces bean = context.getBean(TwoInterfaces.class);
            Function<String, String> generic = bean;
            assertThat(generic.apply("in ")).isEqualTo("in db");
            assertThat(bean.apply("in ")).isEqualTo("in db");
            assertThat(bean.send()).isEqualTo("mail");
            assertThat(bean.neither()).isEqualTo(CALLER);
        });
    }

    @Test
    void itCoversBeansThatAreOnlyAnInterface() {
        Object plainProxy = Proxy.newProxyInstance(
                getClass().getClassLoader(),
                new Class<?>[] {Mailer.class},
                (proxy, method, arguments) -> method.getName().equals("hashCode") ? (Object) 1 : where());
        Mailer withoutTarget = ProxyFactory.getProxy(Mailer.class, (MethodInterceptor) call -> where());
        Mailer lambda = Annotated::where;

        for (Mailer mailer : new Mailer[] {(Mailer) plainProxy, withoutTarget, lambda}) {
            application()
                    .withBean(Mailer.class, () -> mailer)
                    .run(context ->
                            assertThat(context.getBean(Mailer.class).send()).isEqualTo("mail"));
        }
    }

    @Test
    void itCoversAFrozenProxy() {
        var frozen = new ProxyFactory(new Composed());
        frozen.setFrozen(true);
        application()
                .withBean(Composed.class, () -> (Composed) frozen.getProxy())
                .run(context ->
                        assertThat(context.getBean(Composed.class).find()).isEqualTo("db"));
    }

    @Test
    void aScopedBeanIsCoveredOnce() {
        application(Scoped.class).run(context -> {
            assertThat(context.getBean(Scoped.class).later().get()).isEqualTo("db");
            assertThat(context.getBean(BlockingTaskExecutor.class)
                            .domain("db")
                            .stats()
                            .submitted())
                    .isOne();
        });
    }

    @Test
    void aBeanInACircleGetsItsOwnProxy() {
        application(Circular.class)
                .withAllowCircularReferences(true)
                .run(context -> assertThat(context.getBean(Circular.class).throughItself())
                        .isEqualTo("db"));
    }

    @Test
    void theExecutorMayDependOnAnAnnotatedBean() {
        application(Composed.class, Customizer.class)
                .run(context ->
                        assertThat(context.getBean(Composed.class).find()).isEqualTo("db"));
    }

    @Test
    void aScheduledMethodIsCovered() {
        application(Job.class)
                .run(context -> assertThat(context.getBean(Job.class).ran().get(20, SECONDS))
                        .isEqualTo("db"));
    }

    @Test
    void anAnnotationOnItsClassLeavesAScheduledMethodAlone() {
        application(JobInAnnotatedClass.class)
                .run(context -> assertThat(
                                context.getBean(JobInAnnotatedClass.class).ran().get(20, SECONDS))
                        .isEqualTo(CALLER));
    }

    @Test
    void otherBeansAreNotProxiedAndIdleAdvisorsStayIdle() {
        MethodInterceptor hijack = call -> "hijacked";
        application(Composed.class, Base.class)
                .withBean(
                        Advisor.class,
                        () -> new DefaultPointcutAdvisor(hijack),
                        definition -> definition.setRole(BeanDefinition.ROLE_INFRASTRUCTURE))
                .run(context -> {
                    assertThat(context.getBean(Base.class)).isExactlyInstanceOf(Base.class);
                    assertThat(context.getBean(Composed.class).find()).isEqualTo("db");
                });
    }

    @Test
    void aMockExecutorDoesNotStopTheStart() {
        application(Composed.class)
                .withBean(
                        BlockingTaskExecutor.class,
                        () -> mock(BlockingTaskExecutor.class, withSettings().mockMaker(MockMakers.PROXY)))
                .run(context -> assertThat(context).hasNotFailed());
    }

    static class Base {
        public String inherited() {
            return where();
        }

        public final void finalInALibrary() {}
    }

    @BlockingTask("db")
    static class WholeClass extends Base implements Ordered {
        String own() {
            return helper();
        }

        @BlockingTask("mail")
        public String elsewhere() {
            return where();
        }

        @Override
        public int getOrder() {
            return where().equals(CALLER) ? 0 : 1;
        }

        @Override
        public String toString() {
            return where();
        }

        private static String helper() {
            return where();
        }
    }

    @BlockingTask("db")
    interface Finder extends Function<String, String> {}

    @BlockingTask("mail")
    public interface Mailer {
        String send();
    }

    static class TwoInterfaces implements Finder, Mailer {
        @Override
        public String apply(String text) {
            return text + where();
        }

        @Override
        public String send() {
            return where();
        }

        public String neither() {
            return where();
        }
    }

    @BlockingTask("db")
    @Retention(RetentionPolicy.RUNTIME)
    @interface InDatabase {}

    static class Composed {
        @InDatabase
        public String find() {
            return where();
        }
    }

    @Scope(value = BeanDefinition.SCOPE_PROTOTYPE, proxyMode = ScopedProxyMode.TARGET_CLASS)
    static class Scoped {
        @BlockingTask("db")
        public CompletableFuture<String> later() {
            return CompletableFuture.completedFuture(where());
        }
    }

    static class Circular extends Composed {
        @Autowired
        Circular self;

        public String throughItself() {
            return self.find();
        }
    }

    record Customizer(Composed needed) implements BlockingTaskExecutorCustomizer {
        @Override
        public void customize(BlockingTaskExecutor.Builder builder) {}
    }

    @EnableScheduling
    @BlockingTask("db")
    static class JobInAnnotatedClass {
        private final CompletableFuture<String> ran = new CompletableFuture<>();

        @Scheduled(fixedDelay = 3_600_000)
        @Scheduled(fixedDelay = 7_200_000)
        public void run() {
            ran.complete(where());
        }

        public CompletableFuture<String> ran() {
            return ran;
        }
    }

    @EnableScheduling
    static class Job {
        private final CompletableFuture<String> ran = new CompletableFuture<>();

        @Scheduled(fixedDelay = 3_600_000)
        @BlockingTask("db")
        public void run() {
            ran.complete(where());
        }

        public CompletableFuture<String> ran() {
            return ran;
        }
    }
}
