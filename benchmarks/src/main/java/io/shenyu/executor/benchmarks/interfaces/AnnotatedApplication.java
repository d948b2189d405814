package io.shenyu.executor.benchmarks.interfaces;

import static io.shenyu.executor.benchmarks.interfaces.AnnotatedBeans.NAME;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.shenyu.executor.benchmarks.contenders.AsyncContender;
import io.shenyu.executor.benchmarks.contenders.AsyncContender.Starter;
import io.shenyu.executor.benchmarks.contenders.Caller;
import io.shenyu.executor.benchmarks.contenders.Contender;
import io.shenyu.executor.benchmarks.contenders.JdkPool;
import io.shenyu.executor.benchmarks.contenders.Limits;
import io.shenyu.executor.benchmarks.contenders.Ours;
import io.shenyu.executor.benchmarks.interfaces.AnnotatedBeans.Plain;
import io.shenyu.executor.benchmarks.interfaces.AnnotatedBeans.Staged;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.boot.Banner;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.resilience.annotation.EnableResilientMethods;
import org.springframework.scheduling.annotation.EnableAsync;

/**
 * A Spring Boot application with one of the {@link AnnotatedBeans}, set up by auto-configuration and properties. The
 * timeout is one of those, so each timeout starts an application.
 */
final class AnnotatedApplication {
    /** The peer whose annotation has no deadline, with one added at each call site. */
    private static final String TIMED_BY_CALLER = "spring-async-timed";

    private static final String BULKHEAD_ALONE = "resilience4j-limit-inline";

    private final String contender;
    private final Limits limits;
    private final List<ConfigurableApplicationContext> started = new ArrayList<>();

    private AnnotatedApplication(String contender, Limits limits) {
        this.contender = contender;
        this.limits = limits;
    }

    /** A method that blocks, whose caller waits. Where a peer needs a future in its signature, the caller waits for that. */
    static Contender plainMethod(String name, Limits limits) {
        var application = new AnnotatedApplication(name, limits);
        return Contender.of(timeout -> application.caller(timeout).asSubmitter(), application::close);
    }

    /** The same, on a thread other than its caller's. Only our annotation differs. */
    static Contender isolatedMethod(String name, Limits limits) {
        if (!Ours.isNamed(name)) {
            return plainMethod(name, limits);
        }
        var application = new AnnotatedApplication(name, limits);
        return Contender.of(
                timeout -> {
                    Caller caller = ((AnnotatedBeans.OnDomain) application.start(timeout))::callIsolated;
                    return caller.asSubmitter();
                },
                application::close);
    }

    /** A method that starts an asynchronous call. */
    static Contender stageMethod(String name, Limits limits) {
        var application = new AnnotatedApplication(name, limits);
        return Backend.behind(new AsyncContender(application::starter, application::close));
    }

    private Caller caller(Duration timeout) {
        Object bean = start(timeout);
        if (bean instanceof Plain plain) {
            return plain::call;
        }
        boolean timed = contender.equals(TIMED_BY_CALLER);
        return task -> {
            var result = ((Staged) bean).start(() -> CompletableFuture.completedFuture(task.call()));
            return timed ? result.get(timeout.toNanos(), NANOSECONDS) : result.get();
        };
    }

    private Starter starter(Duration timeout) {
        var bean = (Staged) start(timeout);
        boolean timed = contender.equals(TIMED_BY_CALLER);
        return call -> {
            try {
                var result = bean.start(call);
                return timed ? result.orTimeout(timeout.toNanos(), NANOSECONDS) : result;
            } catch (Exception e) {
                return CompletableFuture.failedFuture(e);
            }
        };
    }

    private Object start(Duration timeout) {
        String millis = timeout.toMillis() + "ms";
        String timeLimiter = "resilience4j.timelimiter.instances.calls.timeout-duration=" + millis;
        return switch (contender) {
            case "platform", "virtual" ->
                start(
                        AutoConfigured.class,
                        AnnotatedBeans.OnDomain.class,
                        "shenyu.execution.blocking.mode=" + contender,
                        "shenyu.execution.blocking.fallback=fail",
                        "shenyu.execution.blocking.domains.calls.max-concurrency=" + limits.slots(),
                        "shenyu.execution.blocking.domains.calls.max-pending-tasks=" + limits.queue(),
                        "shenyu.execution.blocking.domains.calls.task-timeout=" + millis);
            case "resilience4j" ->
                start(
                        AutoConfigured.class,
                        AnnotatedBeans.OnBulkheadPool.class,
                        timeLimiter,
                        "resilience4j.thread-pool-bulkhead.instances.calls.core-thread-pool-size=" + limits.slots(),
                        "resilience4j.thread-pool-bulkhead.instances.calls.max-thread-pool-size=" + limits.slots(),
                        "resilience4j.thread-pool-bulkhead.instances.calls.queue-capacity=" + limits.queue(),
                        "resilience4j.thread-pool-bulkhead.instances.calls.writable-stack-trace-enabled=false");
            case "resilience4j-inline", BULKHEAD_ALONE ->
                start(
                        AutoConfigured.class,
                        contender.equals(BULKHEAD_ALONE)
                                ? AnnotatedBeans.InBulkheadAlone.class
                                : AnnotatedBeans.InBulkheadSemaphore.class,
                        timeLimiter,
                        "resilience4j.bulkhead.instances.calls.max-concurrent-calls=" + limits.total(),
                        "resilience4j.bulkhead.instances.calls.writable-stack-trace-enabled=false");
            case "spring-async", TIMED_BY_CALLER ->
                start(
                        WithAsync.class,
                        AnnotatedBeans.OnSpringPool.class,
                        "slots=" + limits.slots(),
                        "queue=" + limits.queue());
            case "spring-limit-inline" ->
                start(WithLimits.class, AnnotatedBeans.InSpringLimit.class, "slots=" + limits.slots());
            default -> throw new IllegalArgumentException("Unknown annotated contender: " + contender);
        };
    }

    private Object start(Class<?> configuration, Class<?> bean, String... properties) {
        var context = new SpringApplicationBuilder(configuration, bean)
                .bannerMode(Banner.Mode.OFF)
                .properties("logging.level.root=warn")
                .properties(properties)
                .run();
        started.add(context);
        return context.getBean(bean);
    }

    private void close() {
        started.forEach(ConfigurableApplicationContext::close);
    }

    @EnableAutoConfiguration
    static class AutoConfigured {}

    @EnableAsync(proxyTargetClass = true)
    static class WithAsync {
        @Bean(NAME)
        ExecutorService pool(@Value("${slots}") int slots, @Value("${queue}") int queue) {
            return JdkPool.create(new Limits(slots, queue));
        }
    }

    @EnableResilientMethods(proxyTargetClass = true)
    static class WithLimits {}
}
