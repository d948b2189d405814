package io.shenyu.executor.jdbc;

import java.nio.file.Path;

/** The drivers that the guard is tested on, and the SQL in which they differ. */
enum Database {
    POSTGRES(Product.POSTGRES),
    MARIADB(Product.MARIADB),
    MYSQL_DRIVER(Product.MARIADB),
    H2(null),
    SQLITE(null);

    /** Null for an embedded database. */
    final Product product;

    Database(Product product) {
        this.product = product;
    }

    String url(DatabaseServer server, Path folder) {
        return switch (this) {
            case POSTGRES, MARIADB -> server.url();
            case MYSQL_DRIVER -> server.url().replace("jdbc:mariadb:", "jdbc:mysql:") + "&sslMode=DISABLED";
            case H2 -> "jdbc:h2:" + folder.resolve("h2");
            case SQLITE -> "jdbc:sqlite:" + folder.resolve("sqlite") + "?journal_mode=WAL&synchronous=OFF";
        };
    }

    String begin() {
        return switch (this) {
            case SQLITE -> "BEGIN IMMEDIATE";
            case POSTGRES -> "SET lock_timeout = 0; BEGIN /* a */";
            default -> "BEGIN /* a */";
        };
    }

    String textType() {
        return this == H2 ? "CLOB" : "TEXT";
    }

    /** Returns a statement that gives the session a tenant. Zero is none. */
    String setTenant(int tenant) {
        return switch (this) {
            case POSTGRES -> tenant == 0 ? "RESET app.tenant" : "SET app.tenant = " + tenant;
            case SQLITE -> "PRAGMA analysis_limit = " + tenant;
            default -> "SET @tenant = " + (tenant == 0 ? "NULL" : tenant);
        };
    }

    String tenant() {
        return switch (this) {
            case POSTGRES -> "SELECT coalesce(nullif(current_setting('app.tenant', true), ''), '0')::int";
            case SQLITE -> "PRAGMA analysis_limit";
            default -> "SELECT COALESCE(@tenant, 0) + 0";
        };
    }

    /** Returns a query that takes a lock for the session and gives 1, or gives 0. Embedded databases have no such locks. */
    String tryLock() {
        return product == null
                ? "SELECT 1"
                : this == POSTGRES ? "SELECT pg_try_advisory_lock(7)::int" : "SELECT GET_LOCK('seven', 0)";
    }

    String unlock() {
        return product == null
                ? "SELECT 1"
                : this == POSTGRES ? "SELECT pg_advisory_unlock(7)::int" : "SELECT RELEASE_LOCK('seven')";
    }

    /** Returns a query that takes a minute or more, and has the word "stalled". */
    String stall() {
        return switch (this) {
            case POSTGRES -> "SELECT 0 AS stalled FROM pg_sleep(60)";
            case MARIADB, MYSQL_DRIVER -> "SELECT SUM(seq % 7) AS stalled FROM seq_1_to_100000000000";
            case H2 -> "SELECT SUM(MOD(X, 7)) AS stalled FROM SYSTEM_RANGE(1, 100000000000)";
            case SQLITE ->
                "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT count(*) AS stalled FROM n";
        };
    }

    int streamingFetchSize() {
        return this == MYSQL_DRIVER ? Integer.MIN_VALUE : 1;
    }
}
