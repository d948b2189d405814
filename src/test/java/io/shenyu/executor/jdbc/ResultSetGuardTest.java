package io.shenyu.executor.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.reflect.Array;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ResultSetGuardTest {
    private static final Map<Class<?>, Object> SAMPLES =
            Map.of(long.class, 7L, String.class, "label", Object.class, 8, Class.class, String.class);

    private final ConnectionGuard connection = (ConnectionGuard) Proxy.getInvocationHandler(
            ConnectionGuard.around(stub(Connection.class, (self, method, given) -> true), null));

    @Test
    void everyMethodReachesItsNamesakeWithItsArguments() throws Exception {
        List<List<Object>> received = new ArrayList<>();
        ResultSet rows = new ResultSetGuard(
                stub(ResultSet.class, (self, method, arguments) -> {
                    received.add(List.of(method, arguments == null ? List.of() : Arrays.asList(arguments)));
                    return zero(method.getReturnType());
                }),
                connection,
                null);

        for (Method method : ResultSet.class.getMethods()) {
            Object[] arguments = new Object[method.getParameterCount()];
            Arrays.setAll(arguments, position -> sample(method.getParameterTypes()[position], position));
            received.clear();

            method.invoke(rows, arguments);

            assertThat(received).containsExactly(List.of(method, Arrays.asList(arguments)));
        }
    }

    @Test
    void aCursorInAColumnIsGuardedToo() throws SQLException {
        Statement drivers = stub(Statement.class, (self, method, arguments) -> null);
        ResultSet cursor = stub(ResultSet.class, (self, method, arguments) -> drivers);
        ResultSet rows =
                new ResultSetGuard(stub(ResultSet.class, (self, method, arguments) -> cursor), connection, null);

        for (Object column : List.of(rows.getObject(1), rows.getObject("label"), rows.getObject(1, ResultSet.class))) {
            assertThat(((ResultSet) column).getStatement().getConnection()).isSameAs(connection.proxy);
        }
    }

    private static Object sample(Class<?> type, int position) {
        return type == int.class ? (Object) (position + 1) : SAMPLES.getOrDefault(type, zero(type));
    }

    private static Object zero(Class<?> type) {
        return type == void.class ? null : Array.get(Array.newInstance(type, 1), 0);
    }

    private static <T> T stub(Class<T> type, InvocationHandler answers) {
        return type.cast(Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, answers));
    }
}
