package io.shenyu.executor.jdbc.internal;

import io.shenyu.executor.jdbc.internal.Activity.Kind;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.sql.Blob;
import java.sql.Clob;
import java.sql.DatabaseMetaData;
import java.sql.NClob;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLXML;
import java.sql.Wrapper;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Guards metadata and large objects, whose calls are too few for the cost of a dynamic proxy to matter. */
final class ProxyGuard extends Guard<Object> implements InvocationHandler {
    private static final Class<?>[] TYPES = {DatabaseMetaData.class, Blob.class, Clob.class, NClob.class, SQLXML.class};
    private static final Activity ACCESS = new Activity(Kind.ACCESS, null, SqlEffect.READ);

    private final SqlEffect writeEffect;

    private ProxyGuard(Lease lease, Object target, SqlEffect writeEffect) {
        super(lease, target);
        this.writeEffect = writeEffect;
    }

    /** Returns any other value as it is. Changing a large object that no row refers to yet stores nothing. */
    static Object around(Lease lease, Object value, SqlEffect writeEffect) {
        List<Class<?>> types = new ArrayList<>();
        for (Class<?> type : TYPES) {
            if (type.isInstance(value)) {
                types.add(type);
            }
        }
        if (types.isEmpty()) {
            return value;
        }
        types.add(Wrapper.class);
        return Proxy.newProxyInstance(
                Guard.class.getClassLoader(),
                types.toArray(new Class<?>[0]),
                new ProxyGuard(lease, value, writeEffect));
    }

    static @Nullable Object targetOf(@Nullable Object value) {
        return value instanceof Proxy && Proxy.getInvocationHandler(value) instanceof ProxyGuard guard
                ? guard.target
                : value;
    }

    @Override
    @SuppressWarnings("unchecked")
    public @Nullable Object invoke(Object proxy, Method method, @Nullable Object @Nullable [] given)
            throws SQLException {
        @Nullable Object[] arguments = given == null ? new Object[0] : given;
        for (int i = 0; i < arguments.length; i++) {
            arguments[i] = targetOf(arguments[i]);
        }
        String name = method.getName();
        if (method.getDeclaringClass() == Wrapper.class && arguments[0] instanceof Class<?> type) {
            return name.equals("isWrapperFor")
                    ? (Object) isWrapperFor(type)
                    : type.isInstance(proxy) ? proxy : unwrap(type);
        }
        if (name.equals("getConnection")) {
            return lease.guarded;
        }
        DriverCall<@Nullable Object> call = () -> forward(method, arguments);
        if (method.getExceptionTypes().length == 0) {
            return call.run();
        }
        boolean local = name.equals("free")
                || (target instanceof DatabaseMetaData && method.getReturnType() != ResultSet.class);
        Object result = name.startsWith("set") || name.equals("truncate")
                ? lease.transaction.execute(new Activity(Kind.STATEMENT, null, writeEffect), call)
                : lease.calls.make(local ? ACCESS : ACCESS.as(Kind.FETCH), call);
        return guard((Class<Object>) method.getReturnType(), result);
    }

    @Override
    SqlEffect writeEffect() {
        return writeEffect;
    }

    private @Nullable Object forward(Method method, @Nullable Object[] arguments) throws SQLException {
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
