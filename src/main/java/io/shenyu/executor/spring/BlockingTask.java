package io.shenyu.executor.spring;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Inherited;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Runs a bean's method as a task, under the limits and the timeout of a domain. On a class or an interface, it covers
 * each method that has no annotation of its own. As with {@code @Transactional}, a bean's calls to itself are not covered.
 *
 * <p>A plain method runs {@linkplain io.shenyu.executor.Domain#callInline inline}: on its caller's thread, with its caller's
 * context and transaction. If it is cut off after it began, that transaction can only roll back.
 *
 * <p>A method that is {@link #isolated}, or returns {@code CompletionStage}, {@code CompletableFuture} or {@code Mono},
 * moves to a thread of the domain. It throws {@link IllegalStateException} rather than leave its caller's transaction.
 *
 * <p>A method that does not declare {@link io.shenyu.executor.TaskTimeoutException} throws it as the cause of an {@link
 * java.lang.reflect.UndeclaredThrowableException}. An unknown domain, a bad key or timeout, or a method that cannot be
 * covered stops the application's start.
 */
@Documented
@Inherited
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.METHOD, ElementType.TYPE})
public @interface BlockingTask {

    /** Returns the name of the domain. */
    String value();

    /**
     * Returns a SpEL expression over the arguments, such as {@code #tenant} or {@code #order.customerId}, whose value is
     * the task's {@linkplain io.shenyu.executor.TaskOptions#withKey key}. If that value is null, the task has no key.
     */
    String key() default "";

    /**
     * Returns the time to the deadline, with a unit, such as {@code 5s} or {@code ${orders.timeout}}. By default it is the
     * timeout of the method's {@code @Transactional}, or else the domain's.
     */
    String timeout() default "";

    /**
     * Returns whether a plain method moves to a thread of the domain. Its caller is then free at the deadline, even if the
     * method cannot be stopped.
     */
    boolean isolated() default false;
}
