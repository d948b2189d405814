package io.shenyu.executor.spring.aop;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static org.springframework.core.annotation.MergedAnnotations.SearchStrategy.TYPE_HIERARCHY;

import io.shenyu.executor.internal.Quoted;
import io.shenyu.executor.spring.BlockingTask;
import io.shenyu.executor.spring.configuration.InvalidSettingException;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Proxy;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.springframework.aop.support.AopUtils;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.boot.convert.DurationStyle;
import org.springframework.context.Lifecycle;
import org.springframework.context.SmartLifecycle;
import org.springframework.core.Ordered;
import org.springframework.core.annotation.MergedAnnotation;
import org.springframework.core.annotation.MergedAnnotations;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.scheduling.annotation.Schedules;
import org.springframework.util.ClassUtils;
import org.springframework.util.ReflectionUtils;
import org.springframework.util.StringValueResolver;

/**
 * A method that the annotation covers.
 *
 * @param type the bean's class, or its annotated interface if the class is generated
 * @param source the method, class or interface that carries the annotation
 */
record AnnotatedMethod(Class<?> type, Method method, BlockingTask annotation, AnnotatedElement source) {
    /** The container calls these through the proxy, some of them after the executor has stopped. */
    private static final List<Class<?>> CALLBACKS =
            List.of(Lifecycle.class, SmartLifecycle.class, Ordered.class, SmartInitializingSingleton.class);

    /** Returns whether the annotation occurs anywhere in the type's hierarchy. This is asked of every bean. */
    static boolean occursIn(Class<?> type) {
        if (type.getName().startsWith("java.")) {
            return false;
        }
        try {
            return MergedAnnotations.from(type).isPresent(BlockingTask.class)
                    || Stream.of(type.getDeclaredMethods())
                            .anyMatch(method -> method.getDeclaredAnnotations().length > 0
                                    && MergedAnnotations.from(method).isPresent(BlockingTask.class))
                    || Stream.of(type.getInterfaces()).anyMatch(AnnotatedMethod::occursIn)
                    || (type.getSuperclass() != null && occursIn(type.getSuperclass()));
        } catch (LinkageError missingLibrary) {
            return false; // no proxy could be made of it either
        }
    }

    /** Returns each method of the type that may turn out to be covered. */
    static Stream<Method> candidatesIn(Class<?> type) {
        return (isGenerated(type) ? Stream.of(type.getInterfaces()) : Stream.of(type))
                .flatMap(each -> Stream.of(ReflectionUtils.getAllDeclaredMethods(each)));
    }

    /** Finds what covers a call of this method on a bean of this class. */
    static Optional<AnnotatedMethod> find(Class<?> type, Method called) {
        Method specific = AopUtils.getMostSpecificMethod(called, type);
        Method method = isGenerated(type) ? called : specific;
        if (method.isSynthetic()) {
            return Optional.empty();
        }
        return Stream.concat(
                        MergedAnnotations.from(specific, TYPE_HIERARCHY).stream(BlockingTask.class),
                        MergedAnnotations.from(type, TYPE_HIERARCHY).stream(BlockingTask.class)
                                .filter(annotation -> covers((Class<?>) sourceOf(annotation), type, method)))
                .findFirst()
                .map(found -> {
                    AnnotatedElement source = sourceOf(found);
                    Class<?> annotated = source instanceof Method own ? own.getDeclaringClass() : (Class<?>) source;
                    return new AnnotatedMethod(
                            isGenerated(type) ? annotated : type, method, found.synthesize(), source);
                });
    }

    /** Returns whether the class is a JDK proxy's or a lambda's, whose interfaces say all there is to say. */
    static boolean isGenerated(Class<?> type) {
        return Proxy.isProxyClass(type) || ClassUtils.isLambdaClass(type);
    }

    /** Returns the name of the method's tasks. */
    String name() {
        return ClassUtils.getShortName(type) + "." + method.getName();
    }

    /** Begins a sentence about the annotation. */
    String subject() {
        return "@BlockingTask on " + type.getName() + "." + method.getName();
    }

    /** Returns the annotation's timeout, unless it is empty. */
    Optional<Duration> timeout(StringValueResolver placeholders) {
        String text = annotation.timeout();
        try {
            text = requireNonNullElse(placeholders.resolveStringValue(text), "").strip();
            if (text.isEmpty()) {
                return Optional.empty();
            }
            Duration timeout = DurationStyle.detectAndParse(text);
            if (timeout.compareTo(Duration.ZERO) > 0 && !text.matches("\\+?[0-9]+")) {
                return Optional.of(timeout);
            }
        } catch (IllegalArgumentException unresolvedOrMalformed) {
            // Refused below.
        }
        throw refused(
                "has the timeout " + Quoted.text(text) + ", which is invalid",
                "Write a positive whole number and a unit, such as 5s or 1500ms, or the placeholder of a property that is"
                        + " set to one.");
    }

    InvalidSettingException refused(String problem, String fix) {
        return new InvalidSettingException(subject() + " " + problem + ".", fix);
    }

    private static boolean covers(Class<?> annotated, Class<?> type, Method method) {
        int modifiers = method.getModifiers();
        if (Modifier.isPrivate(modifiers)
                || Modifier.isStatic(modifiers)
                || ReflectionUtils.isObjectMethod(method)
                || Stream.of(Scheduled.class, Schedules.class)
                        .anyMatch(MergedAnnotations.from(method, TYPE_HIERARCHY)::isPresent)
                || CALLBACKS.stream().anyMatch(each -> each.isAssignableFrom(type) && has(each, method))) {
            return false;
        }
        if (annotated.isInterface()) {
            return has(annotated, method);
        }
        // A library's base class may have methods that no proxy can override, and that its user cannot change.
        return annotated.isAssignableFrom(method.getDeclaringClass())
                || (Modifier.isPublic(modifiers) && !Modifier.isFinal(modifiers));
    }

    /** Ignores the parameters' types, which an implementation of a generic interface narrows. */
    private static boolean has(Class<?> anInterface, Method method) {
        return Stream.of(anInterface.getMethods())
                .anyMatch(each -> each.getName().equals(method.getName())
                        && each.getParameterCount() == method.getParameterCount());
    }

    private static AnnotatedElement sourceOf(MergedAnnotation<BlockingTask> annotation) {
        return (AnnotatedElement) requireNonNull(annotation.getSource());
    }
}
