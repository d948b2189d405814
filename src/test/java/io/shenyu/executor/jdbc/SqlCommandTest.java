package io.shenyu.executor.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SqlCommandTest {

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            COMMIT   | COMMIT
            COMMIT   | commit work;
            COMMIT   | COMMIT AND CHAIN
            COMMIT   | /* a */ /* b */ Commit
            COMMIT   | END
            COMMIT   | END TRANSACTION ;
            COMMIT   | PREPARE TRANSACTION 'x'
            COMMIT   | UPDATE account SET balance = 0; COMMIT
            COMMIT   | BEGIN; DELETE FROM entry; COMMIT;
            COMMIT   | BEGIN; DELETE FROM entry; END;
            COMMIT   | DELETE FROM entry; /* done */ COMMIT
            COMMIT   | END AND CHAIN
            BEGIN    | BEGIN
            BEGIN    | BEGIN; SET LOCAL lock_timeout = 100
            BEGIN    | START TRANSACTION; SELECT CASE WHEN a THEN b END
            BEGIN    | begin isolation level serializable;
            BEGIN    | START TRANSACTION READ WRITE
            ROLLBACK | ROLLBACK
            ROLLBACK | rollback work ;
            ROLLBACK | ABORT
            OTHER    | ROLLBACK TO SAVEPOINT a
            OTHER    | ROLLBACK; DELETE FROM entry
            OTHER    | BEGIN archive(); END;
            OTHER    | SELECT commit FROM change
            OTHER    | SELECT 1; committed_orders()
            OTHER    | /* commit */ SELECT 1
            OTHER    | ''
            """)
    void firstWordsDecide(SqlCommand expected, String sql) {
        assertThat(SqlCommand.of(sql)).isEqualTo(expected);
    }

    @Test
    void aCommitIsFoundAfterACommentLine() {
        assertThat(SqlCommand.of("DELETE FROM entry; -- all\nCOMMIT;")).isEqualTo(SqlCommand.COMMIT);
        assertThat(SqlCommand.of("# MariaDB's comment\nCOMMIT")).isEqualTo(SqlCommand.COMMIT);
    }

    @Test
    void longCommentsAndSpaceAreSkipped() {
        assertThat(SqlCommand.of("-- a note\n /* and\nanother */".repeat(50_000) + "COMMIT"))
                .isEqualTo(SqlCommand.COMMIT);
    }
}
