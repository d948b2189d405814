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
 *
 * <h2>Where it applies</h2>
 *
 * <p>On a class it leaves out {@code @Scheduled} methods, those of {@code Object}, and Spring's lifecycle callbacks.
 * The task begins just outside the method's transaction. A call from a task of the same domain takes no second slot. It
 * needs no AspectJ, and works under Spring AOT.
 *
 * <h2>Mistakes that stop the start</h2>
 *
 * <ul>
 *   <li>The domain is unknown, the timeout is invalid, or the key names something that the parameters do not have. A
 *       parameter's name needs the compiler's {@code -parameters} flag, which Boot's build plugins set; {@code #p0}
 *       does not.
 *   <li>The method is private, static or final, or its class is final. In Kotlin, use the {@code kotlin-spring} plugin
 *       or {@code open}.
 *   <li>The method's work would go on outside the task: it is a {@code suspend} function, or returns a {@code Flux},
 *       {@code Flow}, {@code Stream}, {@code Iterator}, plain {@code Future}, {@code TaskHandle},
 *       {@code DeferredResult} or the like. Return a {@code List}, a {@code CompletableFuture} or a {@code Mono}.
 * </ul>
 *
 * <h2>Results and sessions</h2>
 *
 * <p>If a plain method swallows its interrupt and returns, its caller still gets the timeout, and the result is dropped
 * unclosed.
 *
 * <p>If a request had no transaction and the method began one, Spring detaches all of the session's entities with the
 * rollback, as after any failure. Load them again before you change them.
 *
 * <p>A moved method may be called once its caller's transaction has committed. It refuses an entity of its caller's
 * session as an argument, or directly inside a collection, map, array or {@code Optional}. One that returns a
 * {@code Mono} gets the security context, the MDC and the locale of the thread that called it.
 *
 * <h2>Waiting callers</h2>
 *
 * <p>While calls hold three quarters of the web server's platform threads, a stalled domain rejects instead of
 * queueing. A call that uses up an inherited deadline marks its domain as stalled only if that was at least nine tenths
 * of its own timeout. The number of threads is read from {@code server.tomcat.threads.max}, or from Jetty's or
 * Undertow's property.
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
