package example.chain;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;

/** The table, seen through connections that neither service has. */
final class Stock {
    private final Connection locker;
    private final Connection observer;

    Stock(String url) throws SQLException {
        locker = DriverManager.getConnection(url);
        observer = DriverManager.getConnection(url);
        try (var statement = observer.createStatement()) {
            statement.execute("CREATE TABLE stock (id text, sold int); INSERT INTO stock VALUES ('tea', 0)");
        }
        locker.setAutoCommit(false);
    }

    void lock() throws SQLException {
        number(locker, "SELECT sold FROM stock FOR UPDATE");
    }

    void unlock() throws SQLException {
        locker.rollback();
    }

    boolean isUpdateRunning() throws SQLException {
        return number(observer, "SELECT count(*) FROM pg_stat_activity WHERE state = 'active' AND query LIKE 'UPDATE%'")
                > 0;
    }

    long sold() throws SQLException {
        return number(observer, "SELECT sold FROM stock");
    }

    private static long number(Connection connection, String sql) throws SQLException {
        try (var statement = connection.prepareStatement(sql);
                var rows = statement.executeQuery()) {
            rows.next();
            return rows.getLong(1);
        }
    }
}
