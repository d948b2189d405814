package io.shenyu.executor.jdbc;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.sql.SQLException;
import java.sql.Wrapper;
import org.jspecify.annotations.Nullable;

/** Stands between the application, which holds the proxy, and one JDBC object of the pool. */
abstract class Guard<T extends Wrapper> implements InvocationHandler {
    private static final Object[] NO_ARGUMENTS = {};

    final T target;
    final T proxy;

    Guard(Class<? extends T> type, T target) {
        this.target = target;
        this.proxy = type.cast(Proxy.newProxyInstance(Guard.class.getClassLoader(), new Class<?>[] {type}, this));
    }

    /** Handles a method that is neither {@link Object}'s nor {@link Wrapper}'s. */
    abstract @Nullable Object intercept(Method method, Object[] arguments) throws SQLException;

    /** Returns an unguarded object, which the application has asked for by its type. */
    Object unwrapTarget(Class<?> type) throws SQLException {
        return type.isInstance(target) ? target : target.unwrap(type);
    }

    @Override
    @SuppressWarnings("ReferenceEquality")
    public final @Nullable Object invoke(Object self, Method method, Object @Nullable [] given) throws SQLException {
        Object[] arguments = given == null ? NO_ARGUMENTS : given;
        if (method.getDeclaringClass() == Object.class) {
            return method.getName().equals("equals") ? self == arguments[0] : forward(method, arguments);
        }
        if (method.getDeclaringClass() == Wrapper.class) {
            Class<?> type = (Class<?>) arguments[0];
            if (method.getName().equals("unwrap")) {
                return type.isInstance(self) ? self : unwrapTarget(type);
            }
            return type.isInstance(target) || target.isWrapperFor(type);
        }
        return intercept(method, arguments);
    }

    /** Calls the target, and throws what it throws. */
    final @Nullable Object forward(Method method, Object[] arguments) throws SQLException {
        try {
            return method.invoke(target, arguments);
        } catch (InvocationTargetException wrapper) {
            Throwable failure = wrapper.getCause();
            if (failure instanceof RuntimeException unchecked) {
                throw unchecked;
            }
            if (failure instanceof Error error) {
                throw error;
            }
            throw failure instanceof SQLException declared ? declared : new SQLException(failure);
        } catch (IllegalAccessException e) {
            throw new LinkageError("JDBC's interfaces are public", e);
        }
    }
}
