package io.shenyu.executor.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.reflect.Array;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.sql.Blob;
import java.sql.CallableStatement;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Wrapper;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The generated classes and the proxies pass each call on as it is. */
class ForwardingTest {
    private static final Map<Class<?>, Object> SAMPLES =
            Map.of(long.class, 7L, String.class, "SELECT 1", Object.class, 8, Class.class, String.class);

    private final List<List<Object>> received = new ArrayList<>();
    private Object column;

    @ParameterizedTest
    @ValueSource(
            classes = {
                Connection.class,
                Statement.class,
                PreparedStatement.class,
                CallableStatement.class,
                ResultSet.class,
                DatabaseMetaData.class,
                Blob.class
            })
    void everyMethodReachesItsNamesakeOnceWithItsArguments(Class<?> type) throws Exception {
        for (Method method : type.getMethods()) {
            if (method.getDeclaringClass() == Wrapper.class
                    || (type == DatabaseMetaData.class && method.getName().equals("getConnection"))) {
                continue;
            }
            Object guarded = guarded(type);
            Object[] arguments = new Object[method.getParameterCount()];
            Arrays.setAll(arguments, position -> sample(method.getParameterTypes()[position], position));
            received.clear();

            method.invoke(guarded, arguments);

            assertThat(received).as("%s", method).containsOnlyOnce(List.of(method, Arrays.asList(arguments)));
        }
    }

    @Test
    void aCursorInAColumnIsGuardedToo() throws SQLException {
        Connection connection = guarded(Connection.class);
        ResultSet rows = connection.createStatement().executeQuery("SELECT 1");
        column = stub(ResultSet.class);

        for (Object cursor : List.of(rows.getObject(1), rows.getObject("label"), rows.getObject(1, ResultSet.class))) {
            assertThat(((ResultSet) cursor).getStatement().getConnection()).isSameAs(connection);
        }
    }

    @Test
    void aLargeObjectUnwrapsAndGoesBackToTheDriverAsItsOwn() throws SQLException {
        PreparedStatement statement = guarded(PreparedStatement.class);
        column = stub(Blob.class);
        Blob blob = (Blob) statement.executeQuery().getObject(1);
        assertThat(blob).isNotSameAs(column);
        assertThat(((Wrapper) blob).unwrap(column.getClass())).isSameAs(column);

        statement.setBlob(1, blob);

        assertThat(((List<?>) received.get(received.size() - 1).get(1)).get(1)).isSameAs(column);
    }

    private <T> T guarded(Class<T> type) throws SQLException {
        Connection connection = GuardedDataSource.of(stub(DataSource.class)).getConnection();
        return type.cast(
                switch (type.getSimpleName()) {
                    case "Connection" -> connection;
                    case "Statement" -> connection.createStatement();
                    case "PreparedStatement" -> connection.prepareStatement("SELECT 1");
                    case "CallableStatement" -> connection.prepareCall("SELECT 1");
                    case "ResultSet" -> connection.createStatement().executeQuery("SELECT 1");
                    case "DatabaseMetaData" -> connection.getMetaData();
                    default -> connection.createBlob();
                });
    }

    private static Object sample(Class<?> type, int position) {
        return type == int.class ? (Object) (position + 1) : SAMPLES.getOrDefault(type, zero(type));
    }

    private static Object zero(Class<?> type) {
        return type == void.class ? null : Array.get(Array.newInstance(type, 1), 0);
    }

    private <T> T stub(Class<T> type) {
        return type.cast(Proxy.newProxyInstance(
                getClass().getClassLoader(), new Class<?>[] {type}, (self, method, arguments) -> {
                    received.add(List.of(method, arguments == null ? List.of() : Arrays.asList(arguments)));
                    Class<?> result = method.getReturnType();
                    return result.isInterface() ? stub(result) : result == Object.class ? column : zero(result);
                }));
    }
}
