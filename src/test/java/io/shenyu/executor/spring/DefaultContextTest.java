package io.shenyu.executor.spring;

import static io.shenyu.executor.spring.Applications.result;
import static io.shenyu.executor.spring.Applications.with;
import static org.assertj.core.api.Assertions.assertThat;

import io.micrometer.context.ContextRegistry;
import io.shenyu.executor.BlockingTaskExecutor;
import io.shenyu.executor.Domain;
import io.shenyu.executor.reactor.BlockingTaskMono;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.slf4j.MDC;
import org.springframework.boot.test.context.FilteredClassLoader;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.ApplicationContext;
import org.springframework.context.i18n.LocaleContext;
import org.springframework.context.i18n.LocaleContextHolder;
import org.springframework.security.authentication.TestingAuthenticationToken;
import org.springframework.security.core.Authentication;
import org.springframework.security.core.context.SecurityContext;
import org.springframework.security.core.context.SecurityContextHolder;
import org.springframework.security.core.context.SecurityContextImpl;
import reactor.util.context.Context;

/** Moved work keeps its user, its MDC and its locale. */
class DefaultContextTest {
    private static final String ADA = "ada, request 7, ja";
    private static final String NOBODY = "nobody, request null, null";

    private final ApplicationContextRunner application = with("domains.orders.max-concurrency=1");

    @AfterEach
    void signOut() {
        SecurityContextHolder.clearContext();
        LocaleContextHolder.resetLocaleContext();
        MDC.clear();
    }

    @ParameterizedTest
    @ValueSource(strings = {"nothing", "io.micrometer.context"})
    void aTaskHasThemWithNoSettingAndTheNextTaskDoesNot(String absentPackage) {
        application.withClassLoader(new FilteredClassLoader(absentPackage)).run(context -> {
            signIn();
            assertThat(orders(context).call(DefaultContextTest::who)).isEqualTo(ADA);
            signOut();
            assertThat(orders(context).call(DefaultContextTest::who)).isEqualTo(NOBODY);
        });
    }

    @Test
    void oneSettingRemovesThem() {
        application
                .withPropertyValues(Applications.prefixed("default-context=false"))
                .run(context -> {
                    signIn();
                    assertThat(orders(context).call(DefaultContextTest::who)).isEqualTo(NOBODY);
                });
    }

    @Test
    void aTaskThatSignsInSignsInNobodyElse() {
        application.run(context -> {
            orders(context).call(DefaultContextTest::signIn);

            assertThat(who()).isEqualTo(NOBODY);
            assertThat(orders(context).call(DefaultContextTest::who)).isEqualTo(NOBODY);
        });
    }

    @Test
    void theLocaleIsReadBeforeItsRequestIsReused() {
        application.run(context -> {
            var ofRequest = new AtomicReference<>(Locale.JAPANESE);
            var reused = new CountDownLatch(1);
            LocaleContextHolder.setLocaleContext(ofRequest::get);
            var task = orders(context).submit(() -> {
                reused.await();
                return LocaleContextHolder.getLocale();
            });
            ofRequest.set(Locale.FRENCH);
            reused.countDown();

            assertThat(result(task)).isEqualTo(Locale.JAPANESE);
        });
    }

    @Test
    void aMonoTakesThemFromItsSubscriberAndNotFromTheSubscribingThread() {
        application.run(context -> {
            var mono = BlockingTaskMono.fromCallable(orders(context), DefaultContextTest::who);
            var bob = new SecurityContextImpl(new TestingAuthenticationToken("bob", ""));
            signIn();

            assertThat(mono.contextWrite(Context.of("mdc", "not a map")).block())
                    .isEqualTo(NOBODY);
            assertThat(mono.contextWrite(
                                    Context.of(SecurityContext.class.getName(), bob, "mdc", Map.of("request", "8")))
                            .block())
                    .isEqualTo("bob, request 8, null");
        });
    }

    @Test
    void codeThatDoesNotUseTheExecutorGetsNoAccessor() {
        var accessors = ContextRegistry.getInstance().getThreadLocalAccessors();
        var before = List.copyOf(accessors);
        application.run(context -> assertThat(accessors).containsExactlyElementsOf(before));
    }

    private static String signIn() {
        SecurityContextHolder.getContext().setAuthentication(new TestingAuthenticationToken("ada", ""));
        LocaleContextHolder.setLocale(Locale.JAPANESE);
        MDC.put("request", "7");
        return who();
    }

    private static String who() {
        Authentication user = SecurityContextHolder.getContext().getAuthentication();
        LocaleContext locale = LocaleContextHolder.getLocaleContext();
        return (user == null ? "nobody" : user.getName()) + ", request " + MDC.get("request") + ", "
                + (locale == null ? null : locale.getLocale());
    }

    private static Domain orders(ApplicationContext context) {
        return context.getBean(BlockingTaskExecutor.class).domain("orders");
    }
}
