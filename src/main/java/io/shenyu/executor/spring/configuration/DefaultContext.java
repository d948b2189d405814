package io.shenyu.executor.spring.configuration;

import io.shenyu.executor.internal.PlainCopy;
import io.shenyu.executor.internal.SubscriberContext;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.context.i18n.LocaleContext;
import org.springframework.context.i18n.LocaleContextHolder;
import org.springframework.context.i18n.SimpleTimeZoneAwareLocaleContext;
import org.springframework.context.i18n.TimeZoneAwareLocaleContext;
import org.springframework.security.core.context.SecurityContext;
import org.springframework.security.core.context.SecurityContextHolder;
import org.springframework.security.core.context.SecurityContextHolderStrategy;
import org.springframework.util.ClassUtils;
import reactor.util.context.ContextView;

/**
 * Carries the security context, the MDC and the locale to moved tasks. It stays out of the shared {@code ContextRegistry},
 * through which Reactor would carry them in code that never uses the executor.
 */
public final class DefaultContext {
    /** The key of Spring's own accessor. */
    private static final String LOCALE = "org.springframework.context.i18n.LocaleContextThreadLocalAccessor";

    private final List<Local<?>> locals = new ArrayList<>();

    DefaultContext(BlockingTaskProperties properties, BeanFactory beans) {
        boolean all = properties.defaultContext();
        if ((all || properties.contextKeys().stream().anyMatch(Mdc.KEY::equalsIgnoreCase))
                && isPresent("org.slf4j.MDC")) {
            locals.add(new Local<Map<String, String>>(Mdc.KEY, Map.class, Mdc::read, Mdc::replaceWith));
        }
        if (all) {
            locals.add(new Local<LocaleContext>(
                    LOCALE, LocaleContext.class, DefaultContext::locale, LocaleContextHolder::setLocaleContext));
        }
        if (all && isPresent("org.springframework.security.core.context.SecurityContextHolder")) {
            locals.add(Security.local(beans));
        }
    }

    /** Returns this thread's values, under the keys that they have in a subscriber's context. */
    public Map<String, Object> capture() {
        Map<String, Object> values = new HashMap<>();
        locals.forEach(local -> values.compute(local.key, (key, none) -> local.read.get()));
        return values;
    }

    Runnable wrap(Runnable task) {
        Object subscriberContext = SubscriberContext.current();
        Runnable wrapped = task;
        for (Local<?> local : locals) {
            wrapped = local.carry(subscriberContext, wrapped);
        }
        return wrapped;
    }

    /** MVC's own context reads the request each time that it is asked, and the task may outlive that request. */
    private static @Nullable LocaleContext locale() {
        LocaleContext context = LocaleContextHolder.getLocaleContext();
        return context == null
                ? null
                : new SimpleTimeZoneAwareLocaleContext(
                        context.getLocale(),
                        context instanceof TimeZoneAwareLocaleContext zoned ? zoned.getTimeZone() : null);
    }

    private static boolean isPresent(String className) {
        return ClassUtils.isPresent(className, DefaultContext.class.getClassLoader());
    }

    /** A thread-local, in which null means no value. */
    private record Local<V>(String key, Class<?> type, Supplier<@Nullable V> read, Consumer<@Nullable V> write) {

        /** A subscribing thread may be in the middle of another request, so its own value is never taken. */
        Runnable carry(@Nullable Object subscriberContext, Runnable task) {
            V value = subscriberContext == null ? read.get() : valueIn(subscriberContext);
            return () -> {
                V previous = read.get();
                write.accept(value);
                try {
                    task.run();
                } finally {
                    write.accept(previous);
                }
            };
        }

        @SuppressWarnings("unchecked") // checked against the type
        private @Nullable V valueIn(Object subscriberContext) {
            Object value = ((ContextView) subscriberContext).getOrDefault(key, null);
            return type.isInstance(value) ? (V) PlainCopy.of(value) : null;
        }
    }

    /** Apart, since the application need not have Spring Security. */
    private record Security(@Nullable SecurityContextHolderStrategy bean) {

        static Local<SecurityContext> local(BeanFactory beans) {
            var security = new Security(
                    beans.getBeanProvider(SecurityContextHolderStrategy.class).getIfUnique());
            return new Local<>(SecurityContext.class.getName(), SecurityContext.class, security::read, security::write);
        }

        /** An empty context is not shared, or a task that signs in would sign its submitter in too. */
        private @Nullable SecurityContext read() {
            SecurityContext context = holder().getContext();
            return context.getAuthentication() == null ? null : context;
        }

        private void write(@Nullable SecurityContext context) {
            if (context == null) {
                holder().clearContext();
            } else {
                holder().setContext(context);
            }
        }

        private SecurityContextHolderStrategy holder() {
            return bean == null ? SecurityContextHolder.getContextHolderStrategy() : bean;
        }
    }
}
