package io.shenyu.executor.spring;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.shenyu.executor.TaskHandle;
import io.shenyu.executor.spring.configuration.BlockingTaskProperties;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.springframework.boot.Banner;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.boot.env.YamlPropertySourceLoader;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.ApplicationContextInitializer;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.core.env.StandardEnvironment;
import org.springframework.core.env.SystemEnvironmentPropertySource;
import org.springframework.core.io.ByteArrayResource;

/** Builds the applications under test. */
final class Applications {
    static final String VARIABLE = "SHENYU_EXECUTION_BLOCKING_";

    private Applications() {}

    /** A context with our auto-configuration alone, and these properties under our prefix. */
    static ApplicationContextRunner with(String... properties) {
        return new ApplicationContextRunner()
                .withConfiguration(AutoConfigurations.of(BlockingTaskAutoConfiguration.class))
                .withPropertyValues(prefixed(properties));
    }

    /** A whole application, on a free loopback port if it has a server. */
    static SpringApplicationBuilder application(WebApplicationType type, Class<?>... sources) {
        return new SpringApplicationBuilder(sources)
                .web(type)
                .bannerMode(Banner.Mode.OFF)
                .registerShutdownHook(false)
                .properties("server.address=127.0.0.1", "server.port=0", "logging.level.root=warn");
    }

    static String[] prefixed(String... properties) {
        return Arrays.stream(properties)
                .map(property -> BlockingTaskProperties.PREFIX + "." + property)
                .toArray(String[]::new);
    }

    static ApplicationContextInitializer<ConfigurableApplicationContext> yaml(String text) {
        return context -> {
            try {
                new YamlPropertySourceLoader()
                        .load("application.yml", new ByteArrayResource(text.getBytes(UTF_8)))
                        .forEach(context.getEnvironment().getPropertySources()::addLast);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        };
    }

    static ApplicationContextInitializer<ConfigurableApplicationContext> variables(Map<String, Object> variables) {
        String name = StandardEnvironment.SYSTEM_ENVIRONMENT_PROPERTY_SOURCE_NAME;
        return context -> context.getEnvironment()
                .getPropertySources()
                .replace(name, new SystemEnvironmentPropertySource(name, variables));
    }

    static <T> T result(TaskHandle<T> task) throws Exception {
        return task.completion().toCompletableFuture().get(20, TimeUnit.SECONDS);
    }
}
