package io.shenyu.executor.spring.requests;

import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.actuate.autoconfigure.web.server.ManagementPortType;
import org.springframework.boot.actuate.endpoint.web.PathMappedEndpoints;
import org.springframework.context.ApplicationContext;
import org.springframework.http.server.PathContainer;
import org.springframework.util.ClassUtils;
import org.springframework.util.StringUtils;
import org.springframework.util.function.SingletonSupplier;
import org.springframework.web.util.pattern.PathPattern;

/** The paths of the actuator's endpoints on the application's own port. */
final class ActuatorPaths {
    private static final String ACTUATOR =
            "org.springframework.boot.actuate.autoconfigure.web.server.ManagementPortType";

    /** Found late, since filters are created before most beans. */
    private final Supplier<@Nullable List<PathPattern>> patterns;

    ActuatorPaths(ApplicationContext context) {
        this.patterns = SingletonSupplier.of(
                () -> ClassUtils.isPresent(ACTUATOR, context.getClassLoader()) ? find(context) : List.of());
    }

    boolean contain(PathContainer path) {
        return Objects.requireNonNull(patterns.get()).stream().anyMatch(pattern -> pattern.matches(path));
    }

    private static List<PathPattern> find(ApplicationContext context) {
        var endpoints = context.getBeanProvider(PathMappedEndpoints.class).getIfUnique();
        if (endpoints == null || ManagementPortType.get(context.getEnvironment()) != ManagementPortType.SAME) {
            return List.of();
        }
        String servlet = StringUtils.trimTrailingCharacter(
                context.getEnvironment().getProperty("spring.mvc.servlet.path", ""), '/');
        return endpoints.getAllPaths().stream()
                .filter(path -> !path.endsWith("/")) // an endpoint at the root would cover every path
                .map(path -> RequestRules.parse(servlet + path + "/**"))
                .toList();
    }
}
