package io.shenyu.executor.spring;

import static io.shenyu.executor.spring.configuration.BlockingTaskProperties.PREFIX;

import io.shenyu.executor.BlockingTaskExecutor;
import io.shenyu.executor.ContextPropagator;
import io.shenyu.executor.TaskListener;
import io.shenyu.executor.spring.actuator.ActuatorConfiguration;
import io.shenyu.executor.spring.aop.AnnotationConfiguration;
import io.shenyu.executor.spring.callers.CallerConfiguration;
import io.shenyu.executor.spring.configuration.ExecutorConfiguration;
import io.shenyu.executor.spring.configuration.InvalidSettingException;
import io.shenyu.executor.spring.configuration.OnBlockingPropertiesCondition;
import io.shenyu.executor.spring.configuration.Settings;
import io.shenyu.executor.spring.http.HttpConfiguration;
import io.shenyu.executor.spring.jdbc.JdbcConfiguration;
import io.shenyu.executor.spring.requests.RequestsConfiguration;
import io.shenyu.executor.spring.web.WebFluxConfiguration;
import io.shenyu.executor.spring.web.WebMvcConfiguration;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.context.ApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Conditional;
import org.springframework.context.annotation.Import;
import org.springframework.context.annotation.Lazy;
import org.springframework.util.ClassUtils;

/**
 * Provides a {@link BlockingTaskExecutor} and {@link BlockingPlugins} once a property under {@code
 * shenyu.execution.blocking} is set. It adds every {@link ContextPropagator} and {@link TaskListener} bean, and applies
 * every {@link BlockingDomainCustomizer} and {@link BlockingTaskExecutorCustomizer}.
 *
 * <p>The executor drains after the web server has stopped and before data sources close. It, its domains and its
 * listeners survive a stop and start of the context.
 *
 * <p>The manual describes the properties. What follows are the finer points.
 *
 * <h2>Properties</h2>
 *
 * <ul>
 *   <li>A misspelt key, a key at the wrong depth, a duration or size below 1000 with no unit, and a time such as
 *       {@code 30:00} each stop the start.
 *   <li>A source that cannot list its keys, such as JNDI, can supply values, but cannot declare a domain or turn the
 *       executor on.
 *   <li>One file must not have both {@code orders-db} and {@code ordersdb}. If two files spell a name differently,
 *       meters and threads follow the file that is overridden, so a profile renames no meter.
 *   <li>The names of environment variables also work as files in a config tree. A variable or the command line can
 *       declare a domain, unless its name looks like a slip for another domain's. To have both, declare them in a file.
 *   <li>At a refresh, a key that was removed goes back to its default. A domain whose settings change loses what code
 *       has set with {@code reconfigure} or {@code resize}.
 *   <li>The keys in {@code context-keys}, {@code mdc} included, join Micrometer's {@code ContextRegistry}, so
 *       {@code contextCapture()} and Reactor's automatic propagation see them.
 * </ul>
 *
 * <h2>Lifecycle</h2>
 *
 * <p>The executor stops in phase 1024, so the {@code stop()} of a bean that has it injected can still submit tasks.
 * However short Spring's limit for a phase is, a fifth of it is left for the grace period. Closing the bean is final.
 *
 * <h2>Data sources</h2>
 *
 * <p>No subclass can stand in for a pool whose class has a final method or a public field. {@code unwrap} returns the
 * real pool, which is not guarded. If tasks wait for a HikariCP pool that is smaller than their domain, one warning
 * names the setting to change.
 *
 * <h2>HTTP errors</h2>
 *
 * <ul>
 *   <li>503 and 504 also come through Reactor's {@code retryWhen}, and through a {@code Scheduler} or {@code @Async}
 *       over a domain. Where an operator combines several failures, they must all be the executor's.
 *   <li>A handler that names the executor's exception, or its JDK superclass, gets the original. The
 *       {@code ResponseStatusException} has no cause for a handler to show; a logged stack trace lists the original as
 *       suppressed.
 *   <li>Spring Security's login filters answer any failure of a {@code UserDetailsService} themselves, usually with
 *       401.
 *   <li>WebFlux hands these failures straight to a catch-all handler: those of a controller method that throws, or that
 *       takes the exchange and returns {@code Mono<Void>}, and those of {@code @ModelAttribute} methods and argument
 *       resolvers.
 *   <li>In MVC, a request whose controller returns a {@code TaskHandle} lasts until the task's deadline.
 *   <li>A cache annotation on a method that returns a {@code TaskHandle} stops the start. Return a {@code Mono} or a
 *       {@code CompletableFuture}, whose value Spring can cache.
 * </ul>
 *
 * <h2>HTTP clients</h2>
 *
 * <ul>
 *   <li>Boot's builders and a {@code RestClient} are proxies, and a template is of a subclass of {@code RestTemplate}.
 *       A request factory may be set before or after the client is built.
 *   <li>A cancellation reaches a connection only during the task's own exchange, and never the pool's next user of it.
 *       A task that has committed may go on calling until its later deadline.
 *   <li>With {@code HttpURLConnection}, a body that trickles frees the slot at the first byte after the deadline. The
 *       JDK keeps the socket open after that only if the body has a {@code Content-Length}.
 *   <li>For {@code requests.send-deadline-to}, the host of a {@code RestClient} or {@code RestTemplate} is the one that
 *       remains after all interceptors, such as a load balancer's.
 * </ul>
 *
 * <h2>The deadline of a request</h2>
 *
 * <ul>
 *   <li>A servlet request and its calls share one {@code committed()}: it is true if anything in the request may have
 *       been stored. A task that the request submits keeps its own timeout.
 *   <li>The 504 has {@code Cache-Control: no-store}. What the application's error handlers wrote is discarded too.
 *       Cookies, and the headers of CORS and Spring Security, are kept.
 *   <li>Nothing stops Tomcat while it parses a form.
 *   <li>A {@code task-timeout} under {@code domains.requests} takes the place of {@code requests.timeout}. With a
 *       {@code max-concurrency} there, a request that finds the slots and the queue full gets 503.
 * </ul>
 */
@AutoConfiguration
@Conditional(OnBlockingPropertiesCondition.class)
@Import({
    ExecutorConfiguration.class,
    ActuatorConfiguration.class,
    AnnotationConfiguration.class,
    CallerConfiguration.class,
    HttpConfiguration.class,
    JdbcConfiguration.class,
    RequestsConfiguration.class,
    WebFluxConfiguration.class,
    WebMvcConfiguration.class
})
public final class BlockingTaskAutoConfiguration {
    private static final String SHENYU_HANDLER = "org.apache.shenyu.web.handler.ShenyuWebHandler";

    BlockingTaskAutoConfiguration() {}

    /** Not lazy even in a lazy application, where an unknown plugin would otherwise fail a request, not the start. */
    @Bean
    @Lazy(false)
    BlockingPlugins blockingPlugins(Settings settings, BlockingTaskExecutor executor) {
        // An executor of the application's own may lack one.
        settings.plugins().forEach(plugin -> executor.domain(plugin.domain()));
        return new BlockingPlugins(settings.plugins(), executor::domain);
    }

    @Bean
    SmartInitializingSingleton blockingPluginsAreMoved(BlockingPlugins plugins, ApplicationContext context) {
        return () -> {
            if (isShenyuGateway(context) && !plugins.unasked().isEmpty()) {
                throw new InvalidSettingException(
                        PREFIX + ".plugins lists " + plugins.unasked()
                                + ", but nothing in this ShenYu gateway moves them onto the executor.",
                        "Add the dependency io.shenyu:shenyu-executor-starter, or set the list to []. A plugin that"
                                + " moves itself must call BlockingPlugins.domain(name) as its bean is created.");
            }
        };
    }

    /** Adds the listeners late, so that they may themselves depend on the executor. */
    @Bean
    SmartInitializingSingleton blockingTaskListeners(
            BlockingTaskExecutor executor, ObjectProvider<TaskListener> listeners) {
        return () -> listeners.orderedStream().forEach(executor::addListener);
    }

    /** In a lazy application this creates the handler, which is when the starter asks for the plugins. */
    private static boolean isShenyuGateway(ApplicationContext context) {
        ClassLoader loader = context.getClassLoader();
        return ClassUtils.isPresent(SHENYU_HANDLER, loader)
                && !context.getBeansOfType(ClassUtils.resolveClassName(SHENYU_HANDLER, loader))
                        .isEmpty();
    }
}
