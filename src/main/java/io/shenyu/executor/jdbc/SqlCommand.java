package io.shenyu.executor.jdbc;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * What SQL text does to its transaction, judged by its first words. A commit is also looked for after each semicolon.
 * One inside a string is then mistaken for a real one, which is safe: it only makes {@code committed()} true.
 */
enum SqlCommand {
    BEGIN,
    COMMIT,
    ROLLBACK,
    OTHER;

    // A BEGIN or END that is followed by more than this belongs to a procedural block.
    private static final Pattern FIRST_WORDS =
            Pattern.compile("""
            (?: \\s | /\\*.*?\\*/ | (?:--|\\#)[^\\n]*+ )*+
            (?: (?<commit> commit\\b | prepare\\s+transaction\\b )
              | (?<begin> begin (?: \\s+ (?:work|tran|transaction|isolation|read)\\b | \\s*+ (?:;|$) )
                        | start\\s+transaction\\b )
              | (?<end> end (?: \\s+ (?:work|tran|transaction) )? (?: \\s*+ (?:;|$) | \\s+ and\\b ) )
              | (?: rollback | abort ) (?: \\s+ (?:work|tran|transaction) )? [\\s;]*+ $
            )""", Pattern.COMMENTS | Pattern.CASE_INSENSITIVE | Pattern.DOTALL);
    private static final Pattern LATER_COMMIT =
            Pattern.compile("(?:[;\\r\\n]|\\*/)\\h*+commit\\b", Pattern.CASE_INSENSITIVE);
    private static final Pattern LATER_END = Pattern.compile(";\\s*+end\\b", Pattern.CASE_INSENSITIVE);

    static SqlCommand of(String sql) {
        SqlCommand first = isOrdinary(sql) ? OTHER : byFirstWords(sql);
        int semicolon = sql.indexOf(';');
        boolean commitsLater = semicolon >= 0
                && (LATER_COMMIT.matcher(sql).find(semicolon)
                        || (first == BEGIN && LATER_END.matcher(sql).find(semicolon)));
        return commitsLater ? COMMIT : first;
    }

    private static SqlCommand byFirstWords(String sql) {
        Matcher words = FIRST_WORDS.matcher(sql);
        if (!words.lookingAt()) {
            return OTHER;
        }
        if (words.start("commit") >= 0 || words.start("end") >= 0) {
            return COMMIT;
        }
        return words.start("begin") >= 0 ? BEGIN : ROLLBACK;
    }

    /** Spares SELECT, INSERT, UPDATE and DELETE the pattern, which would add measurably to a quick query. */
    private static boolean isOrdinary(String sql) {
        return sql.length() > 1 && "SsIiUuDd".indexOf(sql.charAt(0)) >= 0 && "Tt".indexOf(sql.charAt(1)) < 0;
    }
}
