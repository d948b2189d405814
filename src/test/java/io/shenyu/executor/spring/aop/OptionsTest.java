package io.shenyu.executor.spring.aop;

import static io.shenyu.executor.spring.aop.Annotated.PREFIX;
import static io.shenyu.executor.spring.aop.Annotated.application;
import static io.shenyu.executor.spring.aop.Annotated.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;

import io.shenyu.executor.BlockingTaskExecutor;
import io.shenyu.executor.Domain;
import io.shenyu.executor.TaskContext;
import io.shenyu.executor.spring.BlockingTask;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.core.annotation.AliasFor;
import org.springframework.transaction.annotation.Transactional;
import reactor.core.publisher.Mono;

/** The annotation's timeout and isolation. The test kit's clock stands still, so a method sees all of its time. */
class OptionsTest {

    @Test
    void aMethodsTimeIsItsOwnThenItsTransactionsThenItsDomains() {
        withTheKit(Times.class)
                .withPropertyValues("times.text=9s", "times.seconds=45")
                .run(context -> {
                    Times times = context.getBean(Times.class);
                    assertThat(times.own()).isEqualTo(5);
                    assertThat(times.placeholder()).isEqualTo(9);
                    assertThat(times.ofTransaction()).isEqualTo(60);
                    assertThat(times.ofTransactionsPlaceholder()).isEqualTo(45);
                    assertThat(times.ofDomain()).isEqualTo(30);
                    assertThat(times.future().join()).isEqualTo(6);
                    assertThat(times.mono().block()).isEqualTo(7);
                });
    }

    @Test
    void aClassOrAnAnnotationOfOnesOwnMaySetBoth() {
        withTheKit(Isolated.class).run(context -> {
            Isolated bean = context.getBean(Isolated.class);
            Thread caller = Thread.currentThread();
            assertThat(bean.ofClass(caller)).isEqualTo("moved for 8 s");
            assertThat(bean.composed(caller)).isEqualTo("moved for 2 s");
            assertThat(bean.aliased(caller)).isEqualTo("inline for 4 s");
        });
    }

    @Test
    void inATaskOfItsOwnDomainAnIsolatedMethodStaysAndKeepsItsTimeout() {
        withTheKit(Isolated.class).run(context -> {
            Domain db = context.getBean(BlockingTaskExecutor.class).domain("db");
            assertThat(db.callInline(() -> context.getBean(Isolated.class).ofClass(Thread.currentThread())))
                    .isEqualTo("inline for 8 s");
        });
    }

    @ParameterizedTest
    @ValueSource(strings = {"soon", "5", "1800", "0s", "-1s", "1.5s", "30:00", "${absent}"})
    void aBadTimeoutStopsTheStart(String text) {
        assertRefused(
                application(Times.class).withPropertyValues("times.text=" + text, "times.seconds=1"),
                "Times.placeholder has the timeout '" + text + "'",
                "such as 5s");
    }

    private static ApplicationContextRunner withTheKit(Class<?> bean) {
        return application(bean).withPropertyValues(PREFIX + "test-kit=true");
    }

    private static long seconds() {
        return TaskContext.current().remaining().toSeconds();
    }

    private static String describe(Thread caller) {
        return (caller.equals(Thread.currentThread()) ? "inline" : "moved") + " for " + seconds() + " s";
    }

    @BlockingTask("db")
    static class Times {
        @BlockingTask(value = "db", timeout = "5s")
        @Transactional(timeout = 60)
        long own() {
            return seconds();
        }

        @BlockingTask(value = "db", timeout = "${times.text}")
        long placeholder() {
            return seconds();
        }

        @Transactional(timeout = 60)
        long ofTransaction() {
            return seconds();
        }

        @Transactional(timeoutString = "${times.seconds}")
        long ofTransactionsPlaceholder() {
            return seconds();
        }

        @BlockingTask(value = "db", timeout = "${times.absent:}")
        @Transactional
        long ofDomain() {
            return seconds();
        }

        @BlockingTask(value = "db", timeout = "6000ms")
        CompletableFuture<Long> future() {
            return CompletableFuture.completedFuture(seconds());
        }

        @BlockingTask(value = "db", timeout = "PT7S")
        Mono<Long> mono() {
            return Mono.just(seconds());
        }
    }

    @BlockingTask(value = "mail", timeout = "2s", isolated = true)
    @Retention(RetentionPolicy.RUNTIME)
    @interface SendsMail {
        @AliasFor(annotation = BlockingTask.class)
        String timeout() default "2s";

        @AliasFor(annotation = BlockingTask.class)
        boolean isolated() default true;
    }

    @BlockingTask(value = "db", timeout = "8s", isolated = true)
    static class Isolated {
        String ofClass(Thread caller) {
            return describe(caller);
        }

        @SendsMail
        String composed(Thread caller) {
            return describe(caller);
        }

        @SendsMail(timeout = "4s", isolated = false)
        String aliased(Thread caller) {
            return describe(caller);
        }
    }
}
