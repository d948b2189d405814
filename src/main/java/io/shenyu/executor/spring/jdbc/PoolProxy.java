package io.shenyu.executor.spring.jdbc;

import static org.springframework.aop.support.AopUtils.invokeJoinpointUsingReflection;

import io.shenyu.executor.jdbc.GuardedDataSource;
import io.shenyu.executor.jdbc.internal.Lease;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.ConnectionBuilder;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.Set;
import javax.sql.DataSource;
import org.aopalliance.intercept.MethodInterceptor;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.TargetSource;
import org.springframework.aop.framework.Advised;
import org.springframework.aop.framework.ProxyFactory;
import org.springframework.core.InfrastructureProxy;
import org.springframework.util.ClassUtils;

/** Stands in for a pool, with the pool's own type. Connections come through the guard, and all else from the pool. */
final class PoolProxy implements MethodInterceptor, TargetSource {
    /** These pools call their non-public methods only on the real object. */
    private static final Set<String> SELF_CONTAINED_PACKAGES =
            Set.of("com.zaxxer.hikari", "org.apache.commons.dbcp2", "com.alibaba.druid.pool");

    /** The last two are Druid's. */
    private static final Set<String> BORROWING = Set.of("getConnection", "getConnectionDirect", "tryGetConnection");

    private final DataSource pool;
    private final DataSource guard;
    private final PoolShortage shortage;
    private final ProxyFactory description;

    private PoolProxy(DataSource pool, PoolShortage shortage) {
        this.shortage = shortage;
        this.pool = pool;
        this.guard = GuardedDataSource.of(pool);
        this.description = new ProxyFactory();
        description.setTargetSource(this);
        description.setProxyTargetClass(true);
        description.setFrozen(true);
    }

    /**
     * Returns the proxy.
     *
     * @throws IllegalArgumentException with the reason, if some use of the proxy would not reach the pool
     */
    static DataSource of(DataSource pool, PoolShortage shortage) {
        Class<?> type = ClassUtils.getUserClass(pool);
        Class<?> connectionType =
                ClassUtils.getMethod(type, "getConnection", new Class<?>[0]).getReturnType();
        if (!connectionType.isInterface()) {
            requireOverridable(connectionType, "its connections'");
        }
        // It has no target, or Spring would return the proxy wherever the pool returns itself, as in unwrap.
        var factory = new ProxyFactory();
        // Spring then binds one transaction to the pool and its proxy, for code that holds the pool itself.
        factory.addInterface(InfrastructureProxy.class);
        // Spring Cloud's refresh must find Hikari's own class behind the proxy, or it binds the sealed pool again.
        factory.addInterface(Advised.class);
        factory.setOpaque(true);
        factory.addAdvice(new PoolProxy(pool, shortage));
        if (pool.getClass() != type || Proxy.isProxyClass(type)) {
            Arrays.stream(pool.getClass().getInterfaces()).forEach(factory::addInterface);
        }
        if (!Proxy.isProxyClass(type)) {
            requireOverridable(type, "its");
            factory.setTargetClass(type);
            factory.setProxyTargetClass(true);
        }
        // Only in the pool's own loader can a subclass override its package-private methods.
        return (DataSource) factory.getProxy(type.getClassLoader());
    }

    @Override
    public @Nullable Object invoke(MethodInvocation call) throws Throwable {
        Method method = call.getMethod();
        Object[] arguments = call.getArguments();
        String name = method.getName();
        if (name.equals("createConnectionBuilder") && method.getReturnType() == ConnectionBuilder.class) {
            return guard.createConnectionBuilder();
        }
        if (Connection.class.isAssignableFrom(method.getReturnType()) && BORROWING.contains(name)) {
            return borrow(method, arguments);
        }
        if (arguments.length == 1
                && arguments[0] == GuardedDataSource.class
                && (name.equals("isWrapperFor") || name.equals("unwrap"))) {
            return name.equals("unwrap") ? guard : true;
        }
        if (method.getDeclaringClass() == InfrastructureProxy.class && !(pool instanceof InfrastructureProxy)) {
            return pool;
        }
        // A pool evicts only connections of its own class.
        Object[] unguarded = Arrays.stream(arguments)
                .map(each ->
                        each instanceof Lease.Holder guarded ? guarded.lease().surrender() : each)
                .toArray();
        boolean aboutTheProxy = !method.getDeclaringClass().isInstance(pool);
        return invokeJoinpointUsingReflection(aboutTheProxy ? description : pool, method, unguarded);
    }

    private @Nullable Connection borrow(Method method, Object[] arguments) throws SQLException {
        long start = System.nanoTime();
        try {
            Connection connection = arguments.length == 0 && method.getName().equals("getConnection")
                    ? guard.getConnection()
                    : Lease.borrow(pool, () -> borrowFromPool(method, arguments));
            return connection instanceof Lease.Holder guarded
                            && !method.getReturnType().isInstance(connection)
                    ? ConnectionProxy.of(method.getReturnType(), guarded.lease())
                    : connection;
        } finally {
            shortage.waited(pool, System.nanoTime() - start);
        }
    }

    @SuppressWarnings("NullAway") // Druid's tryGetConnection may return null, which the lease passes on
    private Connection borrowFromPool(Method method, Object[] arguments) throws SQLException {
        try {
            return (Connection) invokeJoinpointUsingReflection(pool, method, arguments);
        } catch (SQLException | RuntimeException | Error failure) {
            throw failure;
        } catch (Throwable undeclared) {
            throw new SQLException(undeclared);
        }
    }

    @Override
    public Object getTarget() {
        return pool;
    }

    @Override
    public Class<?> getTargetClass() {
        return pool.getClass();
    }

    @Override
    public boolean isStatic() {
        return true;
    }

    /** Whatever a subclass cannot override would run on the proxy's own fields, which are empty. */
    private static void requireOverridable(Class<?> type, String whose) {
        require(!Modifier.isFinal(type.getModifiers()) && !type.isSealed(), whose + " class cannot be extended");
        for (Field field : type.getFields()) {
            require(Modifier.isStatic(field.getModifiers()), whose + " field " + field.getName() + " is public");
        }
        for (Class<?> owner = type; owner != Object.class; owner = owner.getSuperclass()) {
            boolean samePackage = owner.getPackage().equals(type.getPackage());
            boolean selfContained = SELF_CONTAINED_PACKAGES.contains(owner.getPackageName());
            for (Method method : owner.getDeclaredMethods()) {
                int modifiers = method.getModifiers();
                boolean calledFromOutside =
                        selfContained ? Modifier.isPublic(modifiers) : !Modifier.isPrivate(modifiers);
                if (calledFromOutside && !Modifier.isStatic(modifiers)) {
                    require(!Modifier.isFinal(modifiers), whose + " method " + method.getName() + " is final");
                    require(
                            samePackage || Modifier.isPublic(modifiers) || Modifier.isProtected(modifiers),
                            whose + " method " + method.getName() + " is private to the package "
                                    + owner.getPackageName());
                }
            }
        }
    }

    private static void require(boolean condition, String otherwise) {
        if (!condition) {
            throw new IllegalArgumentException(otherwise);
        }
    }
}
