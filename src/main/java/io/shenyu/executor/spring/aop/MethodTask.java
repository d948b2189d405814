package io.shenyu.executor.spring.aop;

import io.shenyu.executor.BlockingTaskExecutor;
import io.shenyu.executor.Domain;
import io.shenyu.executor.TaskOptions;
import io.shenyu.executor.internal.Quoted;
import io.shenyu.executor.internal.engine.Engine;
import io.shenyu.executor.internal.engine.UnknownDomainException;
import io.shenyu.executor.reactor.BlockingTaskMono;
import io.shenyu.executor.spring.configuration.InvalidSettingException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.UndeclaredThrowableException;
import java.util.concurrent.CompletionStage;
import java.util.function.Supplier;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.ProxyMethodInvocation;
import org.springframework.context.annotation.Bean;
import org.springframework.core.KotlinDetector;
import org.springframework.util.ClassUtils;
import org.springframework.util.ReflectionUtils;
import reactor.core.publisher.Mono;

/** Turns the calls of one method into tasks. Whatever does not depend on the call is settled on construction. */
final class MethodTask {
    private static final boolean TRANSACTIONS = isPresent("org.springframework.transaction.TransactionManager");
    private static final boolean JPA = TRANSACTIONS
            && isPresent("jakarta.persistence.EntityManager")
            && isPresent("org.springframework.orm.jpa.EntityManagerHolder");

    private final AnnotatedMethod annotated;
    private final Supplier<BlockingTaskExecutor> executor;
    private final ResultKind kind;
    private final TaskOptions<Object> named;
    private final @Nullable KeyExpression key;

    /** Looked up late, because the executor may itself depend on annotated beans. */
    private volatile @Nullable Domain domain;

    MethodTask(AnnotatedMethod annotated, Supplier<BlockingTaskExecutor> executor) {
        checkAProxyCanIntercept(annotated);
        this.annotated = annotated;
        this.executor = executor;
        this.kind = ResultKind.of(annotated);
        this.named = TaskOptions.defaults().withName(annotated.name());
        this.key = annotated.annotation().key().isBlank() ? null : new KeyExpression(annotated);
    }

    Domain domain() {
        Domain known = domain;
        if (known == null) {
            String name = annotated.annotation().value();
            try {
                known = executor.get().domain(name);
            } catch (UnknownDomainException e) {
                throw InvalidSettingException.unknownDomain(
                        annotated.subject() + " names the domain " + Quoted.text(name) + ", which is unknown.",
                        name,
                        e.choices());
            }
            domain = known;
        }
        return known;
    }

    @Nullable
    Object run(MethodInvocation call) throws Exception {
        Object value = key == null ? null : key.valueFor(call.getArguments());
        TaskOptions<Object> options = value == null ? named : named.withKey(value);
        return kind == ResultKind.VALUE ? await(domain(), call, options) : start(domain(), call, options);
    }

    private @Nullable Object await(Domain domain, MethodInvocation call, TaskOptions<Object> options) throws Exception {
        try {
            if (TRANSACTIONS && !Engine.callsInPlace(domain)) {
                CallersTransaction.checkMayBeLeft(annotated);
                if (JPA) {
                    return OpenInView.call(annotated, call.getArguments(), () -> proceed(call), domain, options);
                }
            }
            return domain.call(() -> proceed(call), options);
        } catch (InterruptedException e) {
            Exception thrown = asDeclared(e, call);
            if (thrown instanceof UndeclaredThrowableException) {
                Thread.currentThread().interrupt();
            }
            throw thrown;
        }
    }

    /** Wraps what the method does not declare. Spring would do so too, but with no message. */
    Exception asDeclared(Exception checked, MethodInvocation call) {
        return KotlinDetector.isKotlinType(annotated.type())
                        || ReflectionUtils.declaresException(call.getMethod(), checked.getClass())
                ? checked
                : new UndeclaredThrowableException(checked, checked.getMessage());
    }

    @SuppressWarnings("NullAway") // the domain fails a task that returns no stage
    private Object start(Domain domain, MethodInvocation call, TaskOptions<Object> options) {
        if (TRANSACTIONS && !Engine.runsOnCaller(domain)) {
            CallersTransaction.checkMayBeLeft(annotated);
            if (JPA) {
                OpenInView.leaveBehind(annotated, call.getArguments());
            }
        }
        return kind == ResultKind.MONO
                ? Reactive.defer(domain, (ProxyMethodInvocation) call, options)
                : domain.<Object>submitAsync(() -> (CompletionStage<?>) proceed(call), options)
                        .completion()
                        .toCompletableFuture();
    }

    /** Lets any throwable through a {@code Callable} as it is. */
    @SuppressWarnings("unchecked")
    private static <E extends Throwable> @Nullable Object proceed(MethodInvocation call) throws E {
        try {
            return call.proceed();
        } catch (Throwable thrown) {
            throw (E) thrown;
        }
    }

    private static void checkAProxyCanIntercept(AnnotatedMethod annotated) {
        Method method = annotated.method();
        Class<?> type = annotated.type();
        int modifiers = method.getModifiers();
        if (Modifier.isPrivate(modifiers) || Modifier.isStatic(modifiers)) {
            throw annotated.refused(
                    "cannot take effect, because the method is "
                            + (Modifier.isStatic(modifiers) ? "static" : "private"),
                    "Annotate a public instance method, and call it from another bean.");
        }
        if (Modifier.isFinal(modifiers | type.getModifiers()) || (type.isSealed() && !type.isInterface())) {
            String what = Modifier.isFinal(modifiers) ? "method" : "class";
            throw annotated.refused(
                    "cannot take effect, because the " + what + " is " + (type.isSealed() ? "sealed" : "final"),
                    KotlinDetector.isKotlinType(type)
                            ? "Declare the class and the function 'open', or use Kotlin's compiler plugin 'spring'."
                            : "Spring makes a subclass of the bean, so let the " + what + " be overridden.");
        }
        if (!Modifier.isPublic(modifiers)
                && !Modifier.isProtected(modifiers)
                && !method.getDeclaringClass().getPackageName().equals(type.getPackageName())) {
            throw annotated.refused(
                    "cannot take effect, because the method is private to another package", "Make it public.");
        }
        if (method.isAnnotationPresent(Bean.class)) {
            throw annotated.refused(
                    "would cover only the creation of a bean", "Annotate that bean's class or methods.");
        }
    }

    private static boolean isPresent(String className) {
        return ClassUtils.isPresent(className, MethodTask.class.getClassLoader());
    }

    /** Apart, since the application need not have Reactor. */
    private static final class Reactive {

        /** An invocation can proceed only once, and each subscription calls the method. */
        @SuppressWarnings("NullAway") // the subscription fails if the method returns no Mono
        static Object defer(Domain domain, ProxyMethodInvocation call, TaskOptions<Object> options) {
            return BlockingTaskMono.<Object>defer(domain, () -> (Mono<?>) proceed(call.invocableClone()), options);
        }
    }
}
