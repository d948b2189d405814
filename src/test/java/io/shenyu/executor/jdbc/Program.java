package io.shenyu.executor.jdbc;

import static io.shenyu.executor.jdbc.Sql.execute;
import static io.shenyu.executor.jdbc.Sql.query;

import io.shenyu.executor.Registration;
import io.shenyu.executor.TaskContext;
import java.io.Reader;
import java.io.StringReader;
import java.io.Writer;
import java.sql.Blob;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.sql.Statement;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.EnumSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;

/** A small program, made of the idioms that people write. It keeps its own account of what it believes to be stored. */
record Program(Idiom idiom, List<Program> body) {

    enum Idiom {
        // Statements.
        INSERT,
        QUERY,
        BATCH,
        CURSOR,
        LARGE_OBJECT,
        // Transactions.
        TRANSACTION,
        SPRING_TRANSACTION,
        SQL_TRANSACTION,
        COMMIT_BY_AUTO_COMMIT,
        NO_CLEAN_UP,
        // Inside a transaction.
        SAVEPOINT,
        SQL_SAVEPOINT,
        // The session's state.
        SETTING,
        SETTING_WITHOUT_FINALLY,
        LOCK,
        LOCK_WITH_DEFERRED_RELEASE
    }

    /** Draws each idiom once before it draws any again, so that a few programs cover them all. */
    static final class Generator {
        private final Random random;
        private final Deque<Idiom> statements = new ArrayDeque<>();
        private final Deque<Idiom> transactions = new ArrayDeque<>();
        private final Deque<Idiom> savepoints = new ArrayDeque<>();
        private final Deque<Idiom> sessions = new ArrayDeque<>();

        Generator(Random random) {
            this.random = random;
        }

        Program next() {
            Idiom session = draw(sessions, Idiom.SETTING, Idiom.LOCK_WITH_DEFERRED_RELEASE);
            Idiom transaction = draw(transactions, Idiom.TRANSACTION, Idiom.NO_CLEAN_UP);
            // Drivers know nothing of a transaction that SQL has begun, and refuse to set a savepoint in it.
            Program part = transaction == Idiom.SQL_TRANSACTION
                    ? new Program(Idiom.SQL_SAVEPOINT, List.of(statement()))
                    : partOfTransaction();
            if (random.nextInt(4) == 0) {
                return new Program(transaction, List.of(statement(), new Program(session, List.of(part))));
            }
            var whole = new Program(transaction, List.of(statement(), part));
            return new Program(
                    session, random.nextBoolean() ? List.of(statement(), whole) : List.of(whole, statement()));
        }

        Program partOfTransaction() {
            return new Program(draw(savepoints, Idiom.SAVEPOINT, Idiom.SQL_SAVEPOINT), List.of(statement()));
        }

        Program statement() {
            return new Program(draw(statements, Idiom.INSERT, Idiom.LARGE_OBJECT), List.of());
        }

        private Idiom draw(Deque<Idiom> deck, Idiom first, Idiom last) {
            if (deck.isEmpty()) {
                var all = new ArrayList<>(EnumSet.range(first, last));
                Collections.shuffle(all, random);
                deck.addAll(all);
            }
            return deck.pop();
        }
    }

    interface Step {
        void run() throws Exception;
    }

    /** Is told before each step, and may cancel the task or stall there. */
    interface Aim {
        void beforeStep(int index, Connection connection, boolean noQuery) throws Exception;
    }

    /** One execution. */
    static final class Run {
        static final String TEXT = "text ".repeat(2000);

        final List<Object> results = new ArrayList<>();

        /** The rows that the program was told are stored. */
        final Set<Long> acknowledged = new TreeSet<>();

        /** The rows whose commit it asked for, and got no answer. */
        final Set<Long> inDoubt = new TreeSet<>();

        /** Whether those may be stored in part, as an auto-commit batch may. */
        boolean divisible;

        int steps;
        Aim aim = (index, connection, noQuery) -> {};
        Connection connection;

        private final Database database;
        private Set<Long> uncommitted;
        private long nextRow = 1;

        Run(Database database) {
            this.database = database;
        }

        void run(Program program) throws Exception {
            Step body = () -> {
                for (Program part : program.body) {
                    run(part);
                }
            };
            switch (program.idiom) {
                case INSERT -> write(1, rows -> execute(connection, insert(rows.get(0))));
                case QUERY -> step(() -> results.add(query(connection, "SELECT id FROM entry ORDER BY id")));
                case BATCH -> batch();
                case CURSOR -> cursor();
                case LARGE_OBJECT -> largeObject();
                case TRANSACTION -> transaction(body);
                case SPRING_TRANSACTION -> springTransaction(body);
                case SQL_TRANSACTION -> sqlTransaction(body);
                case COMMIT_BY_AUTO_COMMIT, NO_CLEAN_UP -> {
                    begin(() -> connection.setAutoCommit(false));
                    body.run();
                    if (program.idiom == Idiom.NO_CLEAN_UP) {
                        commit(connection::commit);
                    }
                    commit(() -> connection.setAutoCommit(true));
                }
                case SAVEPOINT -> {
                    Savepoint[] savepoint = {null};
                    step(() -> savepoint[0] = connection.setSavepoint());
                    undone(body, () -> connection.rollback(savepoint[0]));
                }
                case SQL_SAVEPOINT -> {
                    step(() -> execute(connection, "SAVEPOINT a"));
                    undone(body, () -> execute(connection, "ROLLBACK TO SAVEPOINT a"));
                }
                case SETTING -> {
                    step(() -> execute(connection, database.setTenant(5)));
                    always(body, () -> execute(connection, database.setTenant(0)));
                }
                case SETTING_WITHOUT_FINALLY -> {
                    step(() -> execute(connection, database.setTenant(5)));
                    body.run();
                    step(() -> results.add(query(connection, database.tenant())));
                    step(() -> execute(connection, database.setTenant(0)));
                }
                case LOCK -> {
                    step(() -> results.add(query(connection, database.tryLock())));
                    always(body, () -> query(connection, database.unlock()));
                }
                case LOCK_WITH_DEFERRED_RELEASE -> {
                    step(() -> results.add(query(connection, database.tryLock())));
                    always(body, () -> {
                        try (Registration deferral = TaskContext.find()
                                .map(TaskContext::deferInterrupt)
                                .orElse(null)) {
                            query(connection, database.unlock());
                        }
                    });
                }
            }
        }

        /** Is JDBC's own idiom. */
        void transaction(Step body) throws Exception {
            begin(() -> connection.setAutoCommit(false));
            always(
                    () -> orRollBack(
                            () -> {
                                body.run();
                                commit(connection::commit);
                            },
                            connection::rollback),
                    () -> connection.setAutoCommit(true));
        }

        /** Spring does not roll back after a failed commit, and only logs a failure to reset. */
        private void springTransaction(Step body) throws Exception {
            int isolation = connection.getTransactionIsolation();
            step(() -> connection.setTransactionIsolation(Connection.TRANSACTION_SERIALIZABLE));
            begin(() -> connection.setAutoCommit(false));
            try {
                orRollBack(body, connection::rollback);
                commit(connection::commit);
            } finally {
                try {
                    cleanUp(() -> connection.setAutoCommit(true));
                    cleanUp(() -> connection.setTransactionIsolation(isolation));
                } catch (SQLException logged) {
                    results.add(logged.getSQLState());
                }
            }
        }

        private void sqlTransaction(Step body) throws Exception {
            begin(() -> execute(connection, database.begin()));
            orRollBack(
                    () -> {
                        body.run();
                        commit(() -> execute(connection, "-- done\nCOMMIT /* a */"));
                    },
                    () -> execute(connection, "ROLLBACK /* a */"));
        }

        private void batch() throws Exception {
            try (PreparedStatement insert = connection.prepareStatement("INSERT INTO entry (id) VALUES (?)")) {
                write(3, rows -> {
                    for (long row : rows) {
                        insert.setLong(1, row);
                        insert.addBatch();
                    }
                    results.add(insert.executeBatch().length);
                });
            }
        }

        private void cursor() throws Exception {
            try (Statement statement = connection.createStatement()) {
                statement.setFetchSize(database.streamingFetchSize());
                ResultSet rows = statement.executeQuery("SELECT id FROM document ORDER BY id");
                for (int row = 0; row < 2; row++) {
                    nonQueryStep(() -> results.add(rows.next() ? rows.getInt(1) : null));
                }
            }
        }

        private void largeObject() throws Exception {
            try (PreparedStatement insert = connection.prepareStatement("INSERT INTO entry VALUES (?, ?)")) {
                write(1, rows -> {
                    insert.setLong(1, rows.get(0));
                    insert.setCharacterStream(2, new StringReader(TEXT), TEXT.length());
                    insert.executeUpdate();
                });
            }
            boolean blob = database == Database.POSTGRES && !connection.getAutoCommit();
            try (Statement statement = connection.createStatement();
                    ResultSet rows = statement.executeQuery(blob ? "SELECT 4711::oid" : "SELECT text FROM document")) {
                rows.next();
                if (blob) {
                    Blob large = rows.getBlob(1);
                    var stream = large.getBinaryStream();
                    nonQueryStep(() -> results.add(stream.readAllBytes().length));
                    nonQueryStep(large::free);
                } else {
                    nonQueryStep(() -> results.add(rows.getString(1).length()));
                    try (Reader reader = rows.getCharacterStream(1)) {
                        nonQueryStep(() -> results.add(reader.transferTo(Writer.nullWriter())));
                    }
                }
            }
        }

        private void begin(Step begin) throws Exception {
            step(begin);
            uncommitted = new TreeSet<>();
        }

        private void commit(Step commit) throws Exception {
            step(() -> {
                Set<Long> rows = uncommitted == null ? Set.of() : uncommitted;
                inDoubt.addAll(rows);
                commit.run();
                acknowledged.addAll(rows);
                inDoubt.clear();
                uncommitted = null;
            });
        }

        private void write(int count, Insertion insertion) throws Exception {
            List<Long> rows = new ArrayList<>();
            while (rows.size() < count) {
                rows.add(nextRow++);
            }
            step(() -> {
                divisible = uncommitted == null;
                (uncommitted == null ? inDoubt : uncommitted).addAll(rows);
                insertion.insert(rows);
                acknowledged.addAll(inDoubt);
                inDoubt.clear();
                divisible = false;
            });
        }

        private void undone(Step body, Step rollBack) throws Exception {
            Set<Long> before = new TreeSet<>(uncommitted);
            always(body, () -> {
                rollBack.run();
                uncommitted.retainAll(before);
            });
        }

        private void orRollBack(Step body, Step rollBack) throws Exception {
            try {
                body.run();
            } catch (Exception failure) {
                cleanUp(rollBack);
                throw failure;
            }
        }

        private void always(Step body, Step cleanUp) throws Exception {
            try {
                body.run();
            } finally {
                cleanUp(cleanUp);
            }
        }

        void step(Step step) throws Exception {
            aim.beforeStep(steps++, connection, false);
            step.run();
        }

        void cleanUp(Step step) throws Exception {
            nonQueryStep(step);
        }

        /** A step before which the program could not run a query of its own. */
        private void nonQueryStep(Step step) throws Exception {
            aim.beforeStep(steps++, connection, true);
            step.run();
        }

        private static String insert(long row) {
            return "INSERT INTO entry VALUES (" + row + ", '; commit')";
        }

        private interface Insertion {
            void insert(List<Long> rows) throws Exception;
        }
    }

    @Override
    public String toString() {
        return body.isEmpty() ? idiom.name() : idiom.name() + body;
    }
}
