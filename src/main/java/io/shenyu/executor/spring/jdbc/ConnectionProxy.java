package io.shenyu.executor.spring.jdbc;

import static org.springframework.aop.support.AopUtils.invokeJoinpointUsingReflection;

import io.shenyu.executor.jdbc.internal.Lease;
import java.lang.reflect.Method;
import java.sql.Connection;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.cglib.core.SpringNamingPolicy;
import org.springframework.cglib.proxy.Callback;
import org.springframework.cglib.proxy.Enhancer;
import org.springframework.cglib.proxy.Factory;
import org.springframework.cglib.proxy.MethodInterceptor;
import org.springframework.cglib.proxy.MethodProxy;
import org.springframework.objenesis.SpringObjenesis;
import org.springframework.util.ClassUtils;
import org.springframework.util.ConcurrentReferenceHashMap;

/**
 * Gives a guarded connection the type that its pool promises, such as Druid's. JDBC's methods go to the guard, and the
 * type's own to the pool's connection. A {@code ProxyFactory} for each connection would cost more than a quick query.
 */
record ConnectionProxy(Connection guarded, Lease lease) implements MethodInterceptor {
    private static final SpringObjenesis OBJENESIS = new SpringObjenesis();
    private static final Map<Class<?>, Class<?>> SUBCLASSES = new ConcurrentReferenceHashMap<>();
    private static final Map<Method, Optional<Method>> JDBC_METHODS = new ConcurrentReferenceHashMap<>();

    static Connection of(Class<?> type, Lease lease) {
        var proxy = (Factory) OBJENESIS.newInstance(SUBCLASSES.computeIfAbsent(type, ConnectionProxy::subclassOf));
        return lease.decorate(guarded -> {
            proxy.setCallbacks(new Callback[] {new ConnectionProxy(guarded, lease)});
            return (Connection) proxy;
        });
    }

    @Override
    @SuppressWarnings("ReferenceEquality")
    public @Nullable Object intercept(Object proxy, Method method, Object[] arguments, MethodProxy unused)
            throws Throwable {
        if (method.getDeclaringClass() == Lease.Holder.class) {
            return lease;
        }
        if (method.getName().equals("equals") && arguments.length == 1) {
            return proxy == arguments[0];
        }
        Optional<Method> standard = JDBC_METHODS.computeIfAbsent(method, ConnectionProxy::inJdbc);
        if (standard.isPresent()) {
            return invokeJoinpointUsingReflection(guarded, standard.get(), arguments);
        }
        // To ask for the driver's connection is to unwrap it.
        boolean unwraps = Connection.class.isAssignableFrom(method.getReturnType());
        Connection pooled = unwraps ? guarded.unwrap(lease.pooled().getClass()) : lease.pooled();
        return invokeJoinpointUsingReflection(pooled, method, arguments);
    }

    private static Optional<Method> inJdbc(Method method) {
        return Optional.ofNullable(
                ClassUtils.getMethodIfAvailable(Connection.class, method.getName(), method.getParameterTypes()));
    }

    private static Class<?> subclassOf(Class<?> type) {
        var enhancer = new Enhancer();
        if (type.isInterface()) {
            enhancer.setInterfaces(new Class<?>[] {type, Lease.Holder.class});
        } else {
            enhancer.setSuperclass(type);
            enhancer.setInterfaces(new Class<?>[] {Lease.Holder.class});
        }
        enhancer.setContextClass(type);
        enhancer.setClassLoader(type.getClassLoader());
        enhancer.setNamingPolicy(SpringNamingPolicy.INSTANCE);
        enhancer.setCallbackType(MethodInterceptor.class);
        return enhancer.createClass();
    }
}
