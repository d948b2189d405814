package io.shenyu.executor.internal.engine;

import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Recognises a stack that is inside any JDBC driver, by the {@code java.sql} interfaces of its classes. */
final class JdbcDrivers {
    private static final Set<String> DRIVER_TYPES =
            Set.of("java.sql.Connection", "java.sql.Statement", "java.sql.ResultSet");
    private static final Set<String> POOL_TYPES = Set.of("javax.sql.DataSource");

    private final @Nullable ClassLoader loader;
    private final Map<String, Kind> kinds = new ConcurrentHashMap<>();
    private final AtomicBoolean advised = new AtomicBoolean();

    JdbcDrivers(@Nullable ClassLoader loader) {
        this.loader = loader;
    }

    /** The innermost JDBC frame decides. Waiting for a pooled connection, or opening one, leaves no query behind. */
    boolean isInside(List<StackTraceElement> stack) {
        for (StackTraceElement frame : stack) {
            Kind kind = kindOf(frame.getClassName());
            if (kind == Kind.POOL) {
                return false;
            } else if (kind == Kind.DRIVER && !frame.getMethodName().equals("<init>")) {
                return true;
            }
        }
        return false;
    }

    boolean isFirstAdvice() {
        return !advised.getAndSet(true);
    }

    /** By a part of the name, since the library may have been relocated. */
    static boolean isGuarded(List<StackTraceElement> stack) {
        return stack.stream()
                .map(StackTraceElement::getClassName)
                .anyMatch(name -> name.endsWith(".jdbc.internal.Lease") || name.contains(".jdbc.internal.Guarded"));
    }

    /** Not {@code computeIfAbsent}, which would hold a lock while a class loads. */
    private Kind kindOf(String className) {
        Kind kind = kinds.get(className);
        if (kind == null) {
            try {
                Class<?> type = Class.forName(className, false, loader);
                kind = isOneOf(DRIVER_TYPES, type) ? Kind.DRIVER : isOneOf(POOL_TYPES, type) ? Kind.POOL : Kind.OTHER;
            } catch (ClassNotFoundException | LinkageError | RuntimeException invisible) {
                kind = Kind.OTHER;
            }
            kinds.put(className, kind);
        }
        return kind;
    }

    /** By name, so that the core links without the module {@code java.sql}. */
    private static boolean isOneOf(Set<String> names, @Nullable Class<?> type) {
        return type != null
                && (names.contains(type.getName())
                        || isOneOf(names, type.getSuperclass())
                        || Stream.of(type.getInterfaces()).anyMatch(parent -> isOneOf(names, parent)));
    }

    private enum Kind {
        DRIVER,
        POOL,
        OTHER
    }
}
