package io.shenyu.executor.jdbc.internal;

/**
 * What SQL text may do to its transaction and its session. Doubt counts as the worse answer.
 *
 * @param changesSession whether it may leave something behind that no rollback undoes, such as a setting or a lock
 * @param untracked whether it may begin or end a transaction in a way that its kind does not say
 * @param name that of the savepoint, setting or kind of lock that it concerns, or empty if there is no single one
 */
record SqlEffect(Kind kind, boolean changesSession, boolean untracked, String name) {
    static final SqlEffect READ = new SqlEffect(Kind.READ, false, false);
    static final SqlEffect FUNCTION = new SqlEffect(Kind.FUNCTION, false, false);
    static final SqlEffect WRITE = new SqlEffect(Kind.WRITE, false, false);
    static final SqlEffect SETTING = new SqlEffect(Kind.SETTING, true, false);
    static final SqlEffect UNKNOWN = new SqlEffect(Kind.UNKNOWN, true, false);

    /** From {@code RESET} on, a script has the last kind that any of its statements has. */
    enum Kind {
        COMMIT,
        ROLLBACK,
        SAVEPOINT,
        RELEASE,
        ROLLBACK_TO,
        /** Puts a setting back. */
        RESET,
        /** Any other {@code SET}, and its like. */
        SETTING,
        READ,
        /** A query that calls a function, which may write. */
        FUNCTION,
        BEGIN,
        /** Changes rows, inside the transaction. */
        WRITE,
        /** Changes the schema or locks a table, for which some servers commit. */
        DEFINITION,
        /** May do anything, as a procedure may. */
        UNKNOWN
    }

    SqlEffect(Kind kind, boolean changesSession, boolean untracked) {
        this(kind, changesSession, untracked, "");
    }

    static SqlEffect setting(String name) {
        return new SqlEffect(Kind.SETTING, true, false, name);
    }

    boolean writes() {
        return kind.compareTo(Kind.WRITE) >= 0;
    }

    /** Returns whether a cancelled task may still run this. */
    boolean isCleanUp() {
        return isSetting() || kind == Kind.RELEASE;
    }

    boolean isSetting() {
        return kind == Kind.RESET || kind == Kind.SETTING;
    }

    /** Returns the effect of a script or a batch that holds both. */
    SqlEffect and(SqlEffect other) {
        Kind first = kind.compareTo(other.kind) < 0 ? kind : other.kind;
        Kind last = kind.compareTo(other.kind) < 0 ? other.kind : kind;
        if (first.compareTo(Kind.RESET) < 0) {
            return new SqlEffect(Kind.UNKNOWN, true, true);
        }
        return new SqlEffect(
                last,
                changesSession || other.changesSession,
                untracked || other.untracked || first == Kind.BEGIN,
                changesSession && other.changesSession ? "" : changesSession ? name : other.name);
    }
}
