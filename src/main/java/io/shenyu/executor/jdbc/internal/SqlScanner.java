package io.shenyu.executor.jdbc.internal;

import static java.util.Locale.ROOT;

import io.shenyu.executor.jdbc.internal.SqlEffect.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Judges SQL by its words, past comments and literals. Dialects disagree on where those end, so text that could be read
 * in two ways is read in both, and is unknown if the results differ.
 */
final class SqlScanner {
    private static final SqlEffect UNTRACKED = new SqlEffect(Kind.UNKNOWN, true, true);
    private static final Set<String> NOISE = Set.of("WORK", "TRAN", "TRANSACTION");
    private static final Set<String> AFTER_BEGIN =
            Set.of("", "ISOLATION", "READ", "DEFERRABLE", "DEFERRED", "IMMEDIATE", "EXCLUSIVE");

    /** These make a SET or RESET outlive its session. */
    private static final Set<String> SERVER_WIDE = Set.of(
            "GLOBAL", "PERSIST", "PERSIST_ONLY", "PASSWORD", "DEFAULT", "STATEMENT", "MASTER", "SLAVE", "REPLICA");

    private static final Set<String> RESET_VALUES = Set.of("DEFAULT", "NONE", "NULL");

    /** Before a parenthesis, these call no function of the user's. */
    private static final Set<String> BUILT_IN =
            Set.of(("ALL AND ANY AS BETWEEN BY DISTINCT ELSE EXCEPT EXISTS FILTER FROM HAVING IN"
                            + " INTERSECT JOIN LATERAL LIKE NOT ON OR OVER SELECT THEN UNION USING VALUES WHEN WHERE"
                            + " AVG CAST COALESCE COUNT LOWER MAX MIN NOW SUM UPPER")
                    .split(" "));

    /** After these a keyword is the name of a column, or a part of a clause such as FOR UPDATE. */
    private static final Set<String> BEFORE_NAME = Set.of(".", ",", "@", "SELECT", "SHOW", "FOR", "KEY", "BY");

    /** Applications run the same few texts again and again. An entry is immutable, so a race is harmless. */
    private static final @Nullable Cached[] CACHE = new Cached[512];

    private static final int LONGEST_CACHED = 8192;

    private final String sql;
    private final boolean mySql;
    private boolean ambiguous;
    private int position;

    private SqlScanner(String sql, boolean mySql) {
        this.sql = sql;
        this.mySql = mySql;
    }

    static SqlEffect effectOf(String sql) {
        if (sql.length() > LONGEST_CACHED) {
            return scan(sql);
        }
        int slot = sql.hashCode() & (CACHE.length - 1);
        Cached cached = CACHE[slot];
        if (cached == null || !cached.sql.equals(sql)) {
            cached = new Cached(sql, scan(sql));
            CACHE[slot] = cached;
        }
        return cached.effect;
    }

    private static SqlEffect scan(String sql) {
        var standard = new SqlScanner(sql, false);
        SqlEffect effect = standard.script();
        return !standard.ambiguous || effect.equals(new SqlScanner(sql, true).script()) ? effect : UNTRACKED;
    }

    private SqlEffect script() {
        SqlEffect effect = null;
        while (position < sql.length()) {
            List<String> tokens = nextStatement();
            if (!tokens.isEmpty()) {
                effect = effect == null ? judge(tokens) : effect.and(judge(tokens));
            }
        }
        return effect == null ? SqlEffect.READ : effect;
    }

    /** T-SQL needs no semicolons, and a query can hold a write, so every word counts. */
    private static SqlEffect judge(List<String> tokens) {
        SqlEffect effect = byFirstWords(tokens);
        for (int i = 1; i < tokens.size(); i++) {
            SqlEffect more = at(tokens, i + 1).equals("(") ? ofFunction(tokens.get(i)) : ofInnerWord(tokens, i);
            effect = more == null ? effect : effect.and(more);
        }
        // Only a query's functions are outside the promise of committed().
        return effect.kind() == Kind.FUNCTION && tokens.get(0).equals("SET") ? effect.and(SqlEffect.WRITE) : effect;
    }

    private static SqlEffect byFirstWords(List<String> tokens) {
        String second = at(tokens, 1);
        int rest = NOISE.contains(second) ? 2 : 1;
        String next = at(tokens, rest);
        String last = tokens.get(tokens.size() - 1);
        return switch (tokens.get(0)) {
            case "SELECT", "WITH", "VALUES", "TABLE", "SHOW", "DESC", "DESCRIBE", "EXPLAIN", "FETCH", "MOVE" ->
                SqlEffect.READ;
            case "DECLARE" -> tokens.contains("CURSOR") ? new SqlEffect(Kind.READ, true, false) : SqlEffect.UNKNOWN;
            case "INSERT", "UPDATE", "DELETE", "MERGE", "REPLACE", "UPSERT", "NOTIFY" -> SqlEffect.WRITE;
            case "SET", "RESET" -> {
                boolean local = second.equals("LOCAL") || second.equals("TRANSACTION") || second.equals("CONSTRAINTS");
                boolean resets = tokens.get(0).equals("RESET") || RESET_VALUES.contains(last);
                yield SERVER_WIDE.contains(second) || SERVER_WIDE.contains(second.equals("@") ? at(tokens, 3) : "")
                        ? SqlEffect.UNKNOWN
                        : new SqlEffect(resets ? Kind.RESET : Kind.SETTING, !local, false, nameOfSetting(tokens));
            }
            case "USE" -> SqlEffect.setting("USE");
            case "DISCARD", "UNLISTEN", "DEALLOCATE", "CLOSE", "UNLOCK", "REVERT" -> SqlEffect.SETTING;
            case "ALTER", "CREATE", "DROP", "TRUNCATE", "LOCK" ->
                second.equals("SESSION") ? SqlEffect.SETTING : new SqlEffect(Kind.DEFINITION, true, false);
            case "BEGIN" -> rest == 2 || AFTER_BEGIN.contains(next) ? control(Kind.BEGIN, false) : UNTRACKED;
            case "START" -> rest == 2 ? control(Kind.BEGIN, false) : SqlEffect.UNKNOWN;
            case "PREPARE" -> rest == 2 ? control(Kind.COMMIT, false) : SqlEffect.UNKNOWN;
            case "COMMIT" -> control(Kind.COMMIT, !next.isEmpty());
            case "END" -> next.isEmpty() || next.equals("AND") ? control(Kind.COMMIT, !next.isEmpty()) : UNTRACKED;
            case "ROLLBACK", "ABORT" ->
                switch (next) {
                    case "", "AND" -> control(Kind.ROLLBACK, !next.isEmpty());
                    case "TO" -> new SqlEffect(Kind.ROLLBACK_TO, false, false, last);
                    default -> UNTRACKED;
                };
            case "SAVEPOINT" -> new SqlEffect(Kind.SAVEPOINT, false, false, last);
            case "RELEASE" -> new SqlEffect(Kind.RELEASE, false, false, last);
            case "XA" -> UNTRACKED;
            default -> SqlEffect.UNKNOWN;
        };
    }

    /** Knows the functions that take a session's lock, such as GET_LOCK and pg_advisory_lock, or change a setting. */
    private static @Nullable SqlEffect ofFunction(String name) {
        if (name.equals("EXEC") || name.equals("EXECUTE")) {
            return SqlEffect.UNKNOWN;
        }
        boolean locks = (name.contains("_LOCK") || name.contains("_UNLOCK")) && !name.contains("_XACT_");
        if (locks || name.equals("SET_CONFIG")) {
            return new SqlEffect(locks ? Kind.FUNCTION : Kind.READ, true, false, locks ? "LOCK" : "");
        }
        boolean isName = name.length() > 1 || Character.isLetter(name.charAt(0));
        return isName && !BUILT_IN.contains(name) ? SqlEffect.FUNCTION : null;
    }

    private static String nameOfSetting(List<String> tokens) {
        int start = at(tokens, 1).equals("SESSION") ? 2 : 1;
        int end = start;
        while (at(tokens, end).equals("@")
                || at(tokens, end).equals(".")
                || at(tokens, end + 1).equals(".")) {
            end++;
        }
        return tokens.contains(",") && tokens.indexOf("=") != tokens.lastIndexOf("=")
                ? ""
                : String.join("", tokens.subList(start, Math.min(end, tokens.size()))) + at(tokens, end);
    }

    private static @Nullable SqlEffect ofInnerWord(List<String> tokens, int index) {
        String word = tokens.get(index);
        if (word.equals("AUTOCOMMIT") || word.equals("IMPLICIT_TRANSACTIONS")) {
            return tokens.get(0).equals("SET") ? UNTRACKED : null;
        }
        if (word.equals("@") && !tokens.get(0).equals("SET")) { // MySQL assigns variables in queries
            boolean assigns = tokens.get(index - 1).equals("INTO")
                    || (at(tokens, index + 2) + at(tokens, index + 3)).equals(":=");
            return assigns ? SqlEffect.SETTING : null;
        }
        SqlEffect effect = switch (word) {
            case "INSERT", "UPDATE", "DELETE", "MERGE", "INTO" -> SqlEffect.WRITE;
            case "EXEC", "EXECUTE", "CALL", "CREATE", "ALTER", "DROP", "TRUNCATE", "GRANT" ->
                tokens.get(0).equals("ALTER") || tokens.get(0).equals("CREATE") ? null : SqlEffect.UNKNOWN;
            case "COMMIT", "ROLLBACK", "BEGIN" -> UNTRACKED;
            default -> null;
        };
        return effect == null || BEFORE_NAME.contains(tokens.get(index - 1)) ? null : effect;
    }

    private static SqlEffect control(Kind kind, boolean untracked) {
        return new SqlEffect(kind, false, untracked);
    }

    private static String at(List<String> tokens, int index) {
        return index < tokens.size() ? tokens.get(index) : "";
    }

    /** Returns words in capitals, quoted names with their quotes, and single marks, up to the next semicolon. */
    private List<String> nextStatement() {
        List<String> tokens = new ArrayList<>();
        while (position < sql.length()) {
            int start = position;
            char c = sql.charAt(position++);
            if (c == ';') {
                break;
            } else if (Character.isLetterOrDigit(c) || c == '_') {
                while (Character.isJavaIdentifierPart(peek())) {
                    position++;
                }
                tokens.add(sql.substring(start, position).toUpperCase(ROOT));
            } else if (c == '\'' || c == '"' || c == '`') {
                skipQuoted(c, start > 0 && sql.regionMatches(true, start - 1, "E'", 0, 2) && endsWithE(tokens));
                tokens.add(c == '\'' ? "'" : sql.substring(start, position));
            } else if (!Character.isWhitespace(c) && !skipComment(c, tokens.isEmpty()) && !tokens.isEmpty()) {
                tokens.add(c == '$' && skipDollarQuoted(start) ? "'" : String.valueOf(c));
            }
        }
        return tokens;
    }

    private static boolean endsWithE(List<String> tokens) {
        return !tokens.isEmpty() && tokens.get(tokens.size() - 1).equals("E");
    }

    private void skipQuoted(char quote, boolean escapes) {
        while (position < sql.length()) {
            char c = sql.charAt(position++);
            if (c == quote) {
                return;
            } else if (c == '\\' && quote != '`' && position < sql.length() && (escapes || differsOnMySql())) {
                position++;
            }
        }
    }

    private boolean skipDollarQuoted(int start) {
        int end = position;
        while (end < sql.length() && (Character.isLetterOrDigit(sql.charAt(end)) || sql.charAt(end) == '_')) {
            end++;
        }
        if (!sql.startsWith("$", end) || Character.isDigit(peek())) {
            return false;
        }
        String tag = sql.substring(start, end + 1);
        int closing = sql.indexOf(tag, end + 1);
        position = closing < 0 ? position : closing + tag.length();
        return closing >= 0;
    }

    private boolean skipComment(char c, boolean first) {
        boolean dashes = c == '-' && peek() == '-';
        if (dashes ? first || isSpaceAt(position + 1) || !differsOnMySql() : c == '#' && (first || differsOnMySql())) {
            while (position < sql.length() && peek() != '\n' && (peek() != '\r' || differsOnMySql())) {
                position++;
            }
            return true;
        }
        if (c != '/' || peek() != '*') {
            return false;
        }
        position++;
        boolean executable = (peek() == '!' || sql.startsWith("M!", position)) && differsOnMySql();
        for (int depth = executable ? 0 : 1; depth > 0 && position < sql.length(); position++) {
            if (sql.startsWith("*/", position)) {
                depth--;
                position++;
            } else if (sql.startsWith("/*", position) && !differsOnMySql()) {
                depth++;
                position++;
            }
        }
        return true;
    }

    /** Notes that the text has two readings here, and returns whether this is MySQL's. */
    private boolean differsOnMySql() {
        ambiguous = true;
        return mySql;
    }

    private boolean isSpaceAt(int index) {
        return index >= sql.length() || Character.isWhitespace(sql.charAt(index));
    }

    private char peek() {
        return position < sql.length() ? sql.charAt(position) : ' ';
    }

    private record Cached(String sql, SqlEffect effect) {}
}
