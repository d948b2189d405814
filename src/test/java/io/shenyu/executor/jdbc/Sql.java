package io.shenyu.executor.jdbc;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import javax.sql.DataSource;

/** Runs one statement. */
final class Sql {
    private Sql() {}

    /** Returns the first column. */
    static List<Long> query(Connection connection, String sql) throws SQLException {
        try (Statement statement = connection.createStatement();
                ResultSet rows = statement.executeQuery(sql)) {
            List<Long> column = new ArrayList<>();
            while (rows.next()) {
                column.add(rows.getLong(1));
            }
            return column;
        }
    }

    static List<Long> query(DataSource source, String sql) throws SQLException {
        try (Connection connection = source.getConnection()) {
            return query(connection, sql);
        }
    }

    static Void execute(Connection connection, String sql) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.execute(sql);
            return null;
        }
    }

    static Void execute(DataSource source, String sql) throws SQLException {
        try (Connection connection = source.getConnection()) {
            return execute(connection, sql);
        }
    }

    /** Opens a result that is read ten rows at a time. PostgreSQL streams only inside a transaction. */
    static ResultSet stream(Connection connection, String sql) throws SQLException {
        connection.setAutoCommit(false);
        Statement statement = connection.createStatement();
        statement.setFetchSize(10);
        return statement.executeQuery(sql);
    }

    static int countRows(ResultSet rows) throws SQLException {
        int count = 0;
        while (rows.next()) {
            count++;
        }
        return count;
    }
}
