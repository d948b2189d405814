package io.shenyu.executor.jdbc;

import static io.shenyu.executor.jdbc.Sql.countRows;
import static io.shenyu.executor.jdbc.Sql.execute;
import static io.shenyu.executor.jdbc.Sql.query;
import static io.shenyu.executor.jdbc.Sql.stream;
import static io.shenyu.executor.reactor.Fixtures.awaitThat;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.shenyu.executor.TaskCancelledException;
import io.shenyu.executor.TaskContext;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;

/** A call is guarded for the task that makes it, whichever task took the connection. */
class HandOverTest extends OnEachServer {

    @Test
    void aConnectionOutlivesItsCancelledTask() throws Exception {
        DataSource source = guardedPool(1);
        Started<Connection> task = cancelledWithin(getCancelled -> {
            Connection connection = source.getConnection();
            connection.setAutoCommit(false);
            getCancelled.run();
            return connection;
        });

        try (Connection connection = task.ownOutcome().join()) {
            execute(connection, "INSERT INTO entry VALUES (1)");
            connection.commit();
        }

        assertThat(entries()).containsExactly(1L);
    }

    @Test
    void aLaterTaskStopsItsOwnStatement() throws Exception {
        Connection connection = closeLater(guardedPool(1).getConnection());
        inTask(() -> query(connection, "SELECT 1"));
        Started<Void> later = start(() -> execute(connection, server.sleep(60)));
        awaitThat(() -> running("sleep") == 1);

        later.cancelAndAwaitEnd();

        assertThat(wasStoppedByServer(later)).isTrue();
        assertThat(query(connection, "SELECT 1")).containsExactly(1L);
    }

    @Test
    void aLaterTaskOnTheSameThreadStopsItsOwnFetch() throws Exception {
        db.resize(1, 1);
        Connection connection = closeLater(inTask(guardedPool(1)::getConnection));
        List<Long> sessions = sessions();
        var reading = new CountDownLatch(1);
        ResultSet rows = inTask(() -> {
            ResultSet opened = stream(connection, server.rowsThenStall());
            // PostgreSQL then stalls in the very next batch. MariaDB holds its last rows back, so it stalls earlier.
            for (int row = 0; row < (product == Product.POSTGRES ? 995 : 1); row++) {
                opened.next();
            }
            return opened;
        });
        Started<Integer> later = start(() -> {
            try (rows) {
                reading.countDown();
                return countRows(rows);
            }
        });
        reading.await();
        awaitStalledFetch();

        later.cancelAndAwaitEnd();

        assertThat(running("sleep")).isZero();
        assertSessionsAre(sessions);
    }

    @Test
    void cancellingTheTaskThatLentAConnectionSparesTheBorrowersStatement() throws Exception {
        DataSource source = guardedPool(1);
        Connection rival = lockAccount(1);
        var lent = new CompletableFuture<Connection>();
        Started<Void> lender = start(() -> {
            Connection connection = source.getConnection();
            query(connection, "SELECT 1");
            lent.complete(connection);
            new CountDownLatch(1).await();
            return null;
        });
        Connection connection = closeLater(lent.join());
        Started<Void> borrower = start(() -> execute(connection, "UPDATE account SET balance = 0 WHERE id = 1"));
        awaitThat(() -> running("balance") == 1);

        lender.cancelAndAwaitEnd();

        rival.rollback();
        assertThat(borrower.failure()).isNull();
        assertThat(balances()).containsExactly(0L, 100L);
    }

    @Test
    void nobodyCommitsTheRestOfATransactionThatWasCutShort() throws Exception {
        Connection connection = closeLater(inTask(guardedPool(1)::getConnection));
        Started<Void> task = cancelledWithin(getCancelled -> {
            connection.setAutoCommit(false);
            execute(connection, "INSERT INTO entry VALUES (1)");
            getCancelled.run();
            return execute(connection, "INSERT INTO entry VALUES (2)");
        });
        assertThat(task.ownFailure()).isInstanceOf(SQLException.class);

        assertThatThrownBy(connection::commit).hasMessageContaining("rolled back instead");

        execute(connection, "INSERT INTO entry VALUES (3)");
        connection.commit();
        assertThat(entries()).containsExactly(3L);
    }

    @Test
    void norOneInWhichTheTaskCalledAFunctionThatMayWrite() throws Exception {
        Connection connection = closeLater(guardedPool(1).getConnection());
        connection.setAutoCommit(false);
        execute(connection, "INSERT INTO entry VALUES (1)");
        cancelledWithin(getCancelled -> {
            query(connection, "SELECT count(*) FROM entry");
            getCancelled.run();
            return null;
        });
        connection.commit();

        execute(connection, "INSERT INTO entry VALUES (2)");
        cancelledWithin(getCancelled -> {
            query(connection, "SELECT abs(1)");
            getCancelled.run();
            return null;
        });

        assertThatThrownBy(connection::commit).hasMessageContaining("rolled back instead");
        assertThat(entries()).containsExactly(1L);
    }

    @Test
    void nobodyCommitsAfterAnotherTasksFetchWasCutOff() throws Exception {
        Connection connection = closeLater(guardedPool(1).getConnection());
        connection.setAutoCommit(false);
        inTask(() -> execute(connection, "INSERT INTO entry VALUES (1)"));
        Started<Integer> reader = start(() -> countRows(stream(connection, server.rowsThenStall())));
        awaitStalledFetch();

        reader.cancelAndAwaitEnd();

        assertThat(start(() -> {
                            connection.commit();
                            return null;
                        })
                        .failure())
                .hasMessageContaining("rolled back instead");
        assertThat(entries()).isEmpty();
    }

    @Test
    void aResultWhoseNextRowIsRefusedStopsOnTheServer() throws Exception {
        Connection connection = closeLater(guardedPool(1).getConnection());

        Started<Integer> reader = cancelledWithin(getCancelled -> {
            ResultSet rows = stream(connection, server.rowsThenStall());
            getCancelled.run();
            return countRows(rows);
        });

        assertThat(reader.ownFailure()).hasFieldOrPropertyWithValue("SQLState", "57014");
        awaitThat(() -> running("sleep") == 0);
    }

    @Test
    void nobodyWaitsForTheRestOfAResultThatACancelledTaskLeftOpen() throws Exception {
        Connection connection = closeLater(guardedPool(1).getConnection());
        cancelledWithin(getCancelled -> {
            stream(connection, server.rowsThenStall());
            getCancelled.run();
            return null;
        });

        assertThat(inTask(() -> query(connection, "SELECT 1"))).containsExactly(1L);
    }

    @Test
    void onlyASavepointFromBeforeAnAbortedTasksWriteSavesTheTransaction() throws Exception {
        Connection connection = closeLater(guardedPool(1).getConnection());
        connection.setAutoCommit(false);

        for (boolean early : List.of(false, true)) {
            execute(connection, "INSERT INTO entry VALUES (1)");
            Savepoint before = connection.setSavepoint();
            cancelledWithin(getCancelled -> {
                execute(connection, "INSERT INTO entry VALUES (2)");
                getCancelled.run();
                return null;
            });
            Savepoint after = connection.setSavepoint();
            connection.rollback(early ? before : after);

            assertThat(catchThrowable(connection::commit) == null).isEqualTo(early);
        }

        assertThat(entries()).containsExactly(1L);
    }

    @Test
    void whatANestedCallWroteIsLostWithTheTaskAroundIt() throws Exception {
        Connection connection = closeLater(guardedPool(1).getConnection());
        connection.setAutoCommit(false);

        assertThatThrownBy(() -> db.callInline(() -> {
                    db.callInline(() -> execute(connection, "INSERT INTO entry VALUES (1)"));
                    TaskContext.current().cancel();
                    return null;
                }))
                .isInstanceOf(TaskCancelledException.class);

        assertThatThrownBy(connection::commit).hasMessageContaining("rolled back instead");
        assertThat(entries()).isEmpty();
    }

    @Test
    void anAbortedTaskThatOnlyReadLeavesTheTransactionAlone() throws Exception {
        Connection connection = closeLater(guardedPool(1).getConnection());
        connection.setAutoCommit(false);
        db.callInline(() -> execute(connection, "INSERT INTO entry VALUES (1)"));
        cancelledWithin(getCancelled -> {
            query(connection, "SELECT id FROM entry");
            getCancelled.run();
            return null;
        });

        connection.commit();

        assertThat(entries()).containsExactly(1L);
    }
}
