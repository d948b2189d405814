package io.shenyu.executor.jdbc.internal;

import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.sql.SQLException;
import java.sql.Wrapper;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Reaches into pools and drivers by name, since none of them is a dependency. */
final class Reflection {
    private Reflection() {}

    /** Returns the class as that object's code sees it, or else as ours does. */
    static @Nullable Class<?> load(String name, Object neighbour) {
        for (Class<?> from : new Class<?>[] {neighbour.getClass(), Reflection.class}) {
            try {
                return Class.forName(name, false, from.getClassLoader());
            } catch (ClassNotFoundException | LinkageError absent) {
                // The application uses another product.
            }
        }
        return null;
    }

    /** Returns the object of that class which the wrapper is or wraps. Tomcat's pool unwraps more than it admits to. */
    static @Nullable Object unwrap(Wrapper wrapper, String className) {
        Class<?> type = load(className, wrapper);
        try {
            Object found = type == null || type.isInstance(wrapper) ? wrapper : wrapper.unwrap(type);
            return type != null && type.isInstance(found) ? found : null;
        } catch (SQLException | RuntimeException anotherProduct) {
            return null;
        }
    }

    /** Calls the method that has this name and this many parameters, whatever its visibility. */
    static Object call(Object target, String name, Object... arguments) throws ReflectiveOperationException {
        for (Class<?> type = target.getClass(); type != null; type = type.getSuperclass()) {
            for (Method method : type.getDeclaredMethods()) {
                if (method.getName().equals(name) && method.getParameterCount() == arguments.length) {
                    method.trySetAccessible();
                    return method.invoke(target, arguments);
                }
            }
        }
        throw new NoSuchMethodException(target.getClass().getName() + "." + name + Arrays.toString(arguments));
    }

    /** Reads a field, whatever its visibility. Returns null if there is none of that name. */
    static @Nullable Object read(Object target, String name) throws IllegalAccessException {
        for (Class<?> type = target.getClass(); type != null; type = type.getSuperclass()) {
            for (Field field : type.getDeclaredFields()) {
                if (field.getName().equals(name)) {
                    field.trySetAccessible();
                    return field.get(target);
                }
            }
        }
        return null;
    }
}
