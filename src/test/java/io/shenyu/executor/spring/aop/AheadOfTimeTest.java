package io.shenyu.executor.spring.aop;

import static org.assertj.core.api.Assertions.assertThat;
import static org.springframework.aot.hint.predicate.RuntimeHintsPredicates.reflection;

import io.shenyu.executor.spring.BlockingTask;
import io.shenyu.executor.spring.BlockingTaskAutoConfiguration;
import org.junit.jupiter.api.Test;
import org.springframework.aot.generate.ClassNameGenerator;
import org.springframework.aot.generate.DefaultGenerationContext;
import org.springframework.aot.generate.GeneratedFiles;
import org.springframework.aot.generate.InMemoryGeneratedFiles;
import org.springframework.boot.test.util.TestPropertyValues;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;
import org.springframework.context.aot.ApplicationContextAotGenerator;
import org.springframework.javapoet.ClassName;

class AheadOfTimeTest {

    @Test
    void theProxyIsGeneratedAndWhatAKeyReadsHasHints() {
        var files = new InMemoryGeneratedFiles();
        var generation =
                new DefaultGenerationContext(new ClassNameGenerator(ClassName.get("example", "Application")), files);
        try (var context = new AnnotationConfigApplicationContext()) {
            TestPropertyValues.of(Annotated.PREFIX + "domains.db=").applyTo(context);
            context.register(Orders.class, BlockingTaskAutoConfiguration.class);
            new ApplicationContextAotGenerator().processAheadOfTime(context, generation);
        }

        assertThat(files.getGeneratedFiles(GeneratedFiles.Kind.CLASS))
                .containsKey(Orders.class.getName().replace('.', '/') + "$$SpringCGLIB$$0.class");
        assertThat(reflection().onMethod(Orders.class, "place").invoke()).accepts(generation.getRuntimeHints());
        assertThat(reflection().onMethod(Order.class, "buyer").invoke()).accepts(generation.getRuntimeHints());
        assertThat(reflection().onField(Customer.class, "id")).accepts(generation.getRuntimeHints());
    }

    static class Customer {
        public long id;
    }

    record Order(Customer buyer) {}

    static class Orders {
        @BlockingTask(value = "db", key = "#order.buyer.id", timeout = "${set.only.at.run.time}", isolated = true)
        public void place(Order order) {}
    }
}
