package io.shenyu.executor.spring.aop;

import io.shenyu.executor.BlockingTaskExecutor;
import io.shenyu.executor.Domain;
import io.shenyu.executor.TaskOptions;
import io.shenyu.executor.internal.Quoted;
import io.shenyu.executor.internal.engine.Engine;
import io.shenyu.executor.internal.engine.UnknownDomainException;
import io.shenyu.executor.reactor.BlockingTaskMono;
import io.shenyu.executor.spring.callers.CallerConfiguration;
import io.shenyu.executor.spring.callers.CallersTransaction;
import io.shenyu.executor.spring.configuration.DefaultContext;
import io.shenyu.executor.spring.configuration.InvalidSettingException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.UndeclaredThrowableException;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletionStage;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.ProxyMethodInvocation;
import org.springframework.beans.factory.config.ConfigurableBeanFactory;
import org.springframework.beans.factory.config.EmbeddedValueResolver;
import org.springframework.context.annotation.Bean;
import org.springframework.core.KotlinDetector;
import org.springframework.util.ReflectionUtils;
import reactor.core.publisher.Mono;
import reactor.util.context.Context;

/** Turns the calls of one method into tasks. Whatever does not depend on the call is settled once. */
final class MethodTask {
    private final AnnotatedMethod annotated;
    private final ConfigurableBeanFactory beans;
    private final String subject;
    private final ResultKind kind;
    private final boolean isolated;
    private final @Nullable KeyExpression key;

    /** Made late, because the executor may itself depend on annotated beans, and AOT processing has no properties. */
    private volatile @Nullable Binding binding;

    MethodTask(AnnotatedMethod annotated, ConfigurableBeanFactory beans) {
        checkAProxyCanIntercept(annotated);
        this.annotated = annotated;
        this.beans = beans;
        this.subject = annotated.subject();
        this.kind = ResultKind.of(annotated);
        this.isolated = annotated.annotation().isolated();
        this.key = annotated.annotation().key().isBlank() ? null : new KeyExpression(annotated);
    }

    @SuppressWarnings("ConstantValue") // a mock executor has no domain until a test stubs it
    Binding binding() {
        Binding known = binding;
        if (known == null || known.domain == null) {
            known = bind();
            binding = known;
        }
        return known;
    }

    @Nullable
    Object run(MethodInvocation call) throws Exception {
        Binding bound = binding();
        Object value = key == null ? null : key.valueFor(call.getArguments());
        TaskOptions<Object> options = value == null ? bound.options : bound.options.withKey(value);
        // A thread that holds a slot of the domain could wait for ever for a second one.
        boolean staysHere = kind == ResultKind.VALUE && (!isolated || Engine.callsInPlace(bound.domain));
        try {
            return staysHere ? callInline(bound, call, options) : move(bound, call, options);
        } catch (InterruptedException e) {
            Exception thrown = asDeclared(e, call);
            if (thrown instanceof UndeclaredThrowableException) {
                Thread.currentThread().interrupt();
            }
            throw thrown;
        }
    }

    @SuppressWarnings("ReferenceEquality")
    private @Nullable Object callInline(Binding bound, MethodInvocation call, TaskOptions<Object> options)
            throws Exception {
        var attempt = new Attempt(call);
        try {
            return bound.domain.callInline(attempt, options);
        } catch (Throwable thrown) {
            // The method's own exception, even another task's timeout, does what it would without the annotation.
            if (attempt.began
                    && thrown != attempt.failure
                    && bound.callers != null
                    && !bound.transaction.independent()) {
                bound.callers.discardWorkOf(annotated.name());
            }
            throw thrown;
        }
    }

    /** Runs inside the method's transaction, as the method ends. */
    void beforeItsTransactionEnds() {
        binding().transaction.rollBackIfAborted();
    }

    @SuppressWarnings("NullAway") // the domain fails a task that returns no stage
    private @Nullable Object move(Binding bound, MethodInvocation call, TaskOptions<Object> options) throws Exception {
        if (bound.callers != null) {
            bound.callers.checkMayBeLeft(subject, bound.transaction.independent(), call.getArguments());
        }
        return switch (kind) {
            case VALUE -> bound.domain.call(() -> proceed(call), options);
            case STAGE ->
                bound.domain
                        .<Object>submitAsync(() -> (CompletionStage<?>) proceed(call), options)
                        .completion()
                        .toCompletableFuture();
            case MONO -> Reactive.defer(bound, (ProxyMethodInvocation) call, options);
        };
    }

    private Binding bind() {
        var placeholders = new EmbeddedValueResolver(beans);
        CallersTransaction callers = CallerConfiguration.OptionalTransaction.in(beans);
        OwnTransaction own = callers == null ? OwnTransaction.NONE : OwnTransaction.of(annotated, placeholders);
        TaskOptions<Object> named = TaskOptions.defaults().withName(annotated.name());
        Duration timeout = annotated.timeout(beans::resolveEmbeddedValue).orElse(own.timeout());
        return new Binding(
                domain(),
                timeout == null ? named : named.withTimeout(timeout),
                own,
                callers,
                beans.getBean(DefaultContext.class));
    }

    private Domain domain() {
        String name = annotated.annotation().value();
        try {
            return beans.getBean(BlockingTaskExecutor.class).domain(name);
        } catch (UnknownDomainException e) {
            throw InvalidSettingException.unknownDomain(
                    annotated.subject() + " names the domain " + Quoted.text(name) + ", which is unknown.",
                    name,
                    e.choices());
        }
    }

    /** Wraps what the method does not declare. Spring would do so too, but with no message. */
    Exception asDeclared(Exception checked, MethodInvocation call) {
        return KotlinDetector.isKotlinType(annotated.type())
                        || ReflectionUtils.declaresException(call.getMethod(), checked.getClass())
                ? checked
                : new UndeclaredThrowableException(checked, checked.getMessage());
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

    /**
     * What the method needs of its application.
     *
     * @param callers null if the application has no transactions
     */
    record Binding(
            Domain domain,
            TaskOptions<Object> options,
            OwnTransaction transaction,
            @Nullable CallersTransaction callers,
            DefaultContext context) {}

    /** One inline call, which remembers how far it got. */
    private static final class Attempt implements Callable<@Nullable Object>, CallersTransaction.HandledByCaller {
        private final MethodInvocation call;
        boolean began;

        @Nullable
        Throwable failure;

        Attempt(MethodInvocation call) {
            this.call = call;
        }

        @Override
        public @Nullable Object call() {
            began = true;
            try {
                return MethodTask.<RuntimeException>proceed(call);
            } catch (Throwable thrown) {
                failure = thrown;
                throw thrown;
            }
        }
    }

    /** Apart, since the application need not have Reactor. */
    private static final class Reactive {

        /**
         * An invocation can proceed only once, and each subscription calls the method. Without the annotation, its body
         * would have run now, so it gets this thread's user unless the subscriber brings one.
         */
        @SuppressWarnings("NullAway") // the subscription fails if the method returns no Mono
        static Object defer(Binding bound, ProxyMethodInvocation call, TaskOptions<Object> options) {
            Mono<Object> task =
                    BlockingTaskMono.defer(bound.domain, () -> (Mono<?>) proceed(call.invocableClone()), options);
            Map<String, Object> callers = bound.context.capture();
            return callers.isEmpty()
                    ? task
                    : task.contextWrite(own -> Context.of(callers).putAll(own.readOnly()));
        }
    }
}
