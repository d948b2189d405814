package io.shenyu.executor.jdbc.internal;

import static org.assertj.core.api.Assertions.assertThat;

import io.shenyu.executor.jdbc.internal.SqlEffect.Kind;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SqlScannerTest {

    /** S means that it changes the session, and U that the transaction cannot be followed afterwards. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            COMMIT      | -  | commit work;
            COMMIT      | -  | /* a */ /* b */ Commit -- c
            COMMIT      | -  | END TRANSACTION ;
            COMMIT      | -  | PREPARE TRANSACTION 'x'
            COMMIT      | U  | COMMIT AND CHAIN
            COMMIT      | U  | COMMIT PREPARED 'x'
            BEGIN       | -  | BEGIN /* a */
            BEGIN       | -  | BEGIN IMMEDIATE
            BEGIN       | -  | begin isolation level serializable;
            BEGIN       | -  | START TRANSACTION READ WRITE
            BEGIN       | S  | SET role = a; BEGIN
            BEGIN       | -  | BEGIN; SET LOCAL lock_timeout = 100
            ROLLBACK    | -  | ROLLBACK /* a */
            ROLLBACK    | -  | ABORT
            ROLLBACK_TO | -  | ROLLBACK WORK TO SAVEPOINT a
            SAVEPOINT   | -  | SAVEPOINT a
            RELEASE     | -  | RELEASE SAVEPOINT a
            RESET       | S  | RESET ALL
            RESET       | S  | SET search_path TO DEFAULT; SET ROLE NONE
            SETTING     | S  | SET search_path TO public
            SETTING     | S  | ALTER SESSION SET CURRENT_SCHEMA = a
            SETTING     | S  | UNLOCK TABLES
            READ        | -  | ~~
            READ        | -  | SELECT '; commit', "insert", `delete`, $a$; drop$a$ -- ; update
            READ        | -  | (SELECT commit, t.update FROM change t) FOR UPDATE
            FUNCTION    | -  | SELECT insert(a, 1, 2, 'it''s') FROM t WHERE a LIKE ? ESCAPE '\\' FOR NO KEY UPDATE
            READ        | -  | SELECT data #> '{a}', E'\\'; commit' FROM t
            READ        | -  | SHOW CREATE TABLE t
            READ        | -  | SELECT count(*) FROM t WHERE a IN (1, (2)) AND (b = 1), $a1$; drop$a1$
            READ        | S  | SELECT @tenant := id FROM t
            WRITE       | S  | SELECT id INTO @tenant FROM t
            FUNCTION    | -  | SELECT * FROM "archive"(1)
            WRITE       | S  | SET @id = archive(1)
            READ        | -  | SELECT 1 FROM t WHERE tags <@ '{a}'::text[]
            FUNCTION    | -  | SELECT pg_advisory_xact_lock(1)
            FUNCTION    | S  | SELECT pg_advisory_lock(1)
            READ        | S  | SELECT set_config('a', 'b', false)
            WRITE       | -  | INSERT INTO t VALUES ('; commit') ON DUPLICATE KEY UPDATE a = 1
            WRITE       | -  | WITH gone AS (DELETE FROM t RETURNING *) SELECT * FROM gone
            WRITE       | -  | EXPLAIN ANALYZE UPDATE t SET a = 1
            WRITE       | -  | SELECT * INTO copy FROM t
            WRITE       | -  | SELECT 1 DELETE FROM t
            WRITE       | S  | SET NOCOUNT ON UPDATE t SET a = 1
            WRITE       | U  | BEGIN; INSERT INTO t VALUES (1)
            DEFINITION  | S  | LOCK TABLES t WRITE
            DEFINITION  | S  | CREATE TABLE t (a INT REFERENCES u ON DELETE CASCADE)
            UNKNOWN     | S  | {? = call archive(?)}
            UNKNOWN     | S  | SET GLOBAL max_connections = 1
            UNKNOWN     | S  | SET @@global.max_connections = 1
            UNKNOWN     | S  | SELECT 1; archive()
            UNKNOWN     | SU | SET @@autocommit = 1
            UNKNOWN     | SU | IF @@TRANCOUNT > 0 COMMIT TRAN
            UNKNOWN     | SU | SET XACT_ABORT ON COMMIT
            UNKNOWN     | SU | DELETE FROM t; /* done */ COMMIT
            UNKNOWN     | SU | ROLLBACK; DELETE FROM t
            UNKNOWN     | SU | BEGIN archive(); END;
            UNKNOWN     | SU | SELECT 'a\\''; DELETE FROM t -- '
            UNKNOWN     | SU | SELECT 1 /*! ; DELETE FROM t */
            UNKNOWN     | SU | SELECT 1 /* /* */ ; DELETE FROM t -- */
            UNKNOWN     | SU | SELECT 1 --1; DELETE FROM t
            """)
    void judges(Kind kind, String flags, String sql) {
        assertThat(SqlScanner.effectOf(sql))
                .usingRecursiveComparison()
                .ignoringFields("name")
                .isEqualTo(new SqlEffect(kind, flags.contains("S"), flags.contains("U")));
    }

    @Test
    void aSavepointIsKnownByItsName() {
        assertThat(SqlScanner.effectOf("rollback to a /* b */").name())
                .isEqualTo(SqlScanner.effectOf("SAVEPOINT A").name())
                .isNotEqualTo(SqlScanner.effectOf("SAVEPOINT b").name());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            APP.TENANT | SET SESSION app.tenant TO 'a'
            APP.TENANT | RESET app.tenant
            ROLE       | SET ROLE admin
            @TENANT    | SET @tenant = 1
            LOCK       | SELECT RELEASE_LOCK('a')
            ~~         | SET @a = 1, @b = 2
            ~~         | SET a = 1; SET b = 2
            ~~         | SET SESSION
            """)
    void aSettingIsKnownByItsName(String name, String sql) {
        assertThat(SqlScanner.effectOf(sql).name()).isEqualTo(name);
    }

    @Test
    void longCommentsAndSpaceAreSkipped() {
        assertThat(SqlScanner.effectOf("# a note\n-- a note\n /* and\nanother */".repeat(50_000) + "COMMIT")
                        .kind())
                .isEqualTo(Kind.COMMIT);
    }

    @Test
    void noTextAfterAWriteHidesItOrBreaksTheScanner() {
        String[] pieces = {
            "'", "\"", "`", "\\", "$", "$$", "/*", "*/", "--", "#", "!", "\n", " ", ";", "E", "(", "COMMIT"
        };
        var random = new Random(20270102);
        for (int i = 0; i < 20_000; i++) {
            var sql = new StringBuilder("DELETE FROM t ");
            random.ints(random.nextInt(8), 0, pieces.length).forEach(piece -> sql.append(pieces[piece]));

            assertThat(SqlScanner.effectOf(sql.toString()).writes())
                    .as("%s", sql)
                    .isTrue();
        }
    }
}
