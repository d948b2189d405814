package io.shenyu.executor.spring.aop;

import static io.shenyu.executor.spring.aop.Annotated.application;
import static io.shenyu.executor.spring.aop.Annotated.assertAnalysis;
import static io.shenyu.executor.spring.aop.Annotated.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import io.shenyu.executor.TaskHandle;
import io.shenyu.executor.spring.BlockingTask;
import io.shenyu.executor.spring.BlockingTaskAutoConfiguration;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.springframework.boot.Banner;
import org.springframework.boot.LazyInitializationBeanFactoryPostProcessor;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.autoconfigure.ImportAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.annotation.Bean;
import org.springframework.http.ResponseEntity;
import org.springframework.web.servlet.mvc.method.annotation.StreamingResponseBody;
import reactor.core.publisher.Flux;

/** An annotation that cannot do what it says stops the start. */
class MistakesTest {

    static Stream<Arguments> mistakes() {
        return Stream.of(
                arguments(Misspelt.class, "names the domain 'maill', which is unknown", "mail, "),
                arguments(Private.class, "the method is private", "public instance method"),
                arguments(InheritsPrivate.class, "the method is private", "public instance method"),
                arguments(Static.class, "the method is static", "public instance method"),
                arguments(FinalMethod.class, "the method is final", "let the method be overridden"),
                arguments(FinalInAnnotatedClass.class, "the method is final", "let the method be overridden"),
                arguments(FinalClass.class, "the class is final", "let the class be overridden"),
                arguments(BeanMethod.class, "only the creation of a bean", "that bean's class"),
                arguments(ReturnsFlux.class, "Flux<java.lang.String>", "such as a List"),
                arguments(ReturnsStream.class, "IntStream", "such as a List"),
                arguments(ReturnsFuture.class, "Future<java.lang.String>", "CompletableFuture"),
                arguments(ReturnsHandle.class, "TaskHandle<java.lang.String>", "CompletableFuture"),
                arguments(ReturnsStreamingBody.class, "StreamingResponseBody", "finished value"));
    }

    @ParameterizedTest
    @MethodSource("mistakes")
    void aMistakeStopsTheStartEvenInALazyBean(Class<?> bean, String problem, String fix) {
        String subject = "@BlockingTask on " + bean.getName() + ".call ";
        assertRefused(application(bean), subject, problem, fix);
        assertRefused(
                application(bean)
                        .withInitializer(context ->
                                context.addBeanFactoryPostProcessor(new LazyInitializationBeanFactoryPostProcessor())),
                subject);
    }

    @Test
    void withNoPropertyAnAnnotationStopsTheStart() {
        assertAnalysis(
                catchThrowable(() -> boot(OnlyOurs.class, Misspelt.class).run().close()),
                Misspelt.class.getName(),
                "no property under shenyu.execution.blocking is set");
    }

    @Test
    void withNeitherThereIsNoBeanOfOurs() {
        try (var context = boot(OnlyOurs.class).run()) {
            assertThat(context.getBeansOfType(Object.class).values())
                    .filteredOn(bean -> bean.getClass().getName().startsWith("io.shenyu"))
                    .hasOnlyElementsOfType(OnlyOurs.class);
        }
    }

    @Test
    void aTestSliceWithoutTheExecutorStarts() {
        try (var context = boot(Misspelt.class).run("--shenyu.execution.blocking.domains.db=")) {
            assertThat(context.getBean(Misspelt.class)).isExactlyInstanceOf(Misspelt.class);
        }
    }

    private static SpringApplicationBuilder boot(Class<?>... sources) {
        return new SpringApplicationBuilder(sources)
                .web(WebApplicationType.NONE)
                .bannerMode(Banner.Mode.OFF)
                .registerShutdownHook(false)
                .logStartupInfo(false);
    }

    @ImportAutoConfiguration(BlockingTaskAutoConfiguration.class)
    static class OnlyOurs {}

    static class Misspelt {
        @BlockingTask("maill")
        public void call() {}
    }

    static class Private {
        @BlockingTask("db")
        @SuppressWarnings("UnusedMethod")
        private void call() {}
    }

    static class InheritsPrivate extends Private {}

    static class Static {
        @BlockingTask("db")
        public static void call() {}
    }

    static class FinalMethod {
        @BlockingTask("db")
        public final void call() {}
    }

    @BlockingTask("db")
    static class FinalInAnnotatedClass {
        public final void call() {}
    }

    static final class FinalClass {
        @BlockingTask("db")
        public void call() {}
    }

    static class BeanMethod {
        @Bean
        @BlockingTask("db")
        public String call() {
            return "";
        }
    }

    abstract static class Returns<T> {
        @BlockingTask("db")
        public T call() {
            throw new UnsupportedOperationException();
        }
    }

    static class ReturnsFlux extends Returns<Flux<String>> {}

    static class ReturnsStream extends Returns<IntStream> {}

    static class ReturnsFuture extends Returns<Future<String>> {}

    static class ReturnsHandle extends Returns<TaskHandle<String>> {}

    static class ReturnsStreamingBody extends Returns<ResponseEntity<StreamingResponseBody>> {}
}
