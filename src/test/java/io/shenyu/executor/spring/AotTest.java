package io.shenyu.executor.spring;

import static org.assertj.core.api.Assertions.assertThat;

import io.shenyu.executor.spring.configuration.BlockingTaskProperties;
import io.shenyu.executor.spring.configuration.DomainProperties;
import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.springframework.aot.generate.ClassNameGenerator;
import org.springframework.aot.generate.DefaultGenerationContext;
import org.springframework.aot.generate.InMemoryGeneratedFiles;
import org.springframework.aot.hint.predicate.RuntimeHintsPredicates;
import org.springframework.boot.test.util.TestPropertyValues;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;
import org.springframework.context.aot.ApplicationContextAotGenerator;
import org.springframework.javapoet.ClassName;

class AotTest {

    @Test
    void everyRecordThatIsReadReflectivelyHasHints() throws Exception {
        var generation = new DefaultGenerationContext(
                new ClassNameGenerator(ClassName.get("example", "Application")), new InMemoryGeneratedFiles());
        try (var context = new AnnotationConfigApplicationContext()) {
            TestPropertyValues.of(
                            "shenyu.execution.blocking.plugins=dubbo",
                            "management.endpoints.web.exposure.include=blockingtasks")
                    .applyTo(context);
            context.register(BlockingTaskAutoConfiguration.class);
            new ApplicationContextAotGenerator().processAheadOfTime(context, generation);
        }

        List<Class<?>> records = new ArrayList<>(List.of(
                BlockingTaskProperties.class, BlockingTaskProperties.Diagnostics.class, DomainProperties.class));
        records.addAll(List.of(Class.forName("io.shenyu.executor.spring.actuator.BlockingTasksEndpoint")
                .getDeclaredClasses()));
        var reflection = RuntimeHintsPredicates.reflection();
        for (Class<?> type : records) {
            assertThat(reflection
                            .onConstructor(type.getDeclaredConstructors()[0])
                            .invoke())
                    .as(type.getName())
                    .accepts(generation.getRuntimeHints());
            for (RecordComponent component : type.getRecordComponents()) {
                assertThat(reflection.onMethod(component.getAccessor()).invoke())
                        .as(component.toString())
                        .accepts(generation.getRuntimeHints());
            }
        }
    }
}
