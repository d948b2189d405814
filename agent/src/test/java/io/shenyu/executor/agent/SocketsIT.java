package io.shenyu.executor.agent;

import static io.shenyu.executor.agent.Rig.A_WHILE;
import static io.shenyu.executor.agent.Rig.PATIENCE;
import static io.shenyu.executor.agent.Rig.endsWithin;
import static io.shenyu.executor.agent.SocketClients.echo;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.awaitility.Awaitility.await;

import io.shenyu.executor.Domain;
import io.shenyu.executor.ExecutionMode;
import io.shenyu.executor.Registration;
import io.shenyu.executor.TaskContext;
import io.shenyu.executor.TaskHandle;
import io.shenyu.executor.TaskOptions;
import io.shenyu.executor.TaskTimeoutException;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.SocketException;
import java.net.SocketTimeoutException;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.Arrays;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.logging.Logger;
import java.util.logging.SimpleFormatter;
import java.util.logging.StreamHandler;
import javax.net.ssl.SSLSocket;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.Timeout.ThreadMode;
import org.junit.jupiter.api.condition.EnabledForJreRange;
import org.junit.jupiter.api.condition.JRE;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What the agent closes, and what it leaves alone. */
@Tag("with-agent")
@Timeout(value = 60, threadMode = ThreadMode.SEPARATE_THREAD)
class SocketsIT {
    private static final TaskOptions<Object> SOON = TaskOptions.defaults().withTimeout(A_WHILE);

    @AutoClose
    private final Rig rig = new Rig();

    private final Domain domain = rig.domain(ExecutionMode.PLATFORM, it -> {});

    @ParameterizedTest
    @EnumSource
    void aReadStops(Route route) throws Exception {
        Socket socket = connect(route);

        assertThat(cancelInItsWait(() -> echo(socket, Stall.NUMBER))).hasMessage("Closed by interrupt");
        assertThat(socket.isClosed()).isTrue();
        assertThat(endsWithin(PATIENCE, rig.stall.abandoned)).isTrue();
    }

    @Test
    void aReadWithATimeoutOfItsOwnStops() throws Exception {
        Socket socket = connect(Route.DIRECT);
        socket.setSoTimeout(60_000);

        assertThat(cancelInItsWait(() -> echo(socket, Stall.NUMBER))).isExactlyInstanceOf(SocketException.class);
        assertThat(socket.isClosed()).isTrue();
    }

    @ParameterizedTest
    @EnumSource
    void aWriteStops(Route route) throws Exception {
        Socket socket = route.to(rig, connection -> {
                    connection.getInputStream().read();
                    rig.stall.released.join();
                })
                .call();

        assertThat(cancelInItsWait(() -> {
                    while (true) {
                        socket.getOutputStream().write(new byte[1 << 20]);
                    }
                }))
                .hasMessage("Closed by interrupt");
        assertThatThrownBy(() -> Rig.write(socket, "more")).isInstanceOf(SocketException.class);
    }

    @Test
    void anInterruptedTaskOpensNoConnection() throws Exception {
        var address = new InetSocketAddress(Rig.LOOPBACK, rig.serve(connection -> {}));
        var socket = new Socket();

        assertThat(onceInterrupted(() -> catchThrowable(() -> socket.connect(address, 60_000))))
                .hasMessage("Closed by interrupt");
        assertThat(socket.isClosed()).isTrue();
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 60_000})
    void aConnectStops(int ownTimeout) throws Exception {
        InetSocketAddress address = serverWithAFullBacklog();
        var socket = new Socket();

        assertThat(cancelInItsWait(() -> {
                    socket.connect(address, ownTimeout);
                    return null;
                }))
                .hasMessage("Closed by interrupt");
        assertThat(socket.isClosed()).isTrue();
    }

    @ParameterizedTest
    @EnumSource(names = {"TLS", "SOCKS_PROXY", "HTTP_PROXY"})
    void aHandshakeStops(Route route) throws Exception {
        var silent = new InetSocketAddress(
                Rig.LOOPBACK, rig.serve(connection -> rig.stall.holdIfAsked(Stall.NUMBER, connection)));
        Socket socket = route.unconnected(silent);

        assertThat(cancelInItsWait(() -> {
                    socket.connect(silent);
                    ((SSLSocket) socket).startHandshake();
                    return null;
                }))
                .hasMessageContaining("Closed by interrupt");
        assertThat(endsWithin(PATIENCE, rig.stall.abandoned)).isTrue();
    }

    @Test
    void aDeadlineStopsARead() throws Exception {
        Socket socket = connect(Route.DIRECT);
        TaskHandle<Integer> task = domain.submit(() -> echo(socket, Stall.NUMBER), SOON);

        assertThat(endsWithin(PATIENCE, task.termination().toCompletableFuture()))
                .isTrue();
        assertThatThrownBy(task.completion().toCompletableFuture()::join)
                .hasCauseInstanceOf(TaskTimeoutException.class);
    }

    @Test
    void anInlineCallStopsAndLeavesItsThreadAsItWas() throws Exception {
        Socket stalled = connect(Route.DIRECT);
        Socket other = connect(Route.DIRECT);

        assertThatThrownBy(() -> domain.callInline(() -> echo(stalled, Stall.NUMBER), SOON))
                .isInstanceOf(TaskTimeoutException.class);

        assertThat(Thread.currentThread().isInterrupted()).isFalse();
        assertThat(echo(other, 1)).isEqualTo(1);
    }

    @Test
    void aCancelReachesTheSocketOfANestedCall() throws Exception {
        Socket socket = connect(Route.DIRECT);

        assertThat(cancelInItsWait(() -> domain.callInline(() -> echo(socket, Stall.NUMBER))))
                .hasRootCauseMessage("Closed by interrupt");
    }

    @Test
    void aNestedCallsTimeoutSparesTheSocketsOfTheEnclosingTask() throws Exception {
        Socket stalled = connect(Route.DIRECT);
        Socket other = connect(Route.DIRECT);

        assertThat(domain.call(() -> {
                    assertThatThrownBy(() -> domain.callInline(() -> echo(stalled, Stall.NUMBER), SOON))
                            .isInstanceOf(TaskTimeoutException.class);
                    return echo(other, 1);
                }))
                .isEqualTo(1);
    }

    @Test
    void theStartSaysThatItIsActiveAndAStopIsNoLateFailure() throws Exception {
        var output = new ByteArrayOutputStream();
        var handler = new StreamHandler(output, new SimpleFormatter());
        Logger logger = Logger.getLogger("io.shenyu.executor");
        logger.addHandler(handler);
        rig.atEnd(() -> logger.removeHandler(handler));
        Socket socket = connect(Route.DIRECT);
        TaskHandle<?> task = rig.domain(ExecutionMode.PLATFORM, it -> {}).submit(() -> echo(socket, Stall.NUMBER));
        rig.stall.arrived.join();

        task.cancel();
        task.termination().toCompletableFuture().join();

        handler.flush();
        assertThat(output.toString(UTF_8))
                .contains("shenyu-executor-agent is active")
                .doesNotContain("SocketException");
    }

    @Test
    @EnabledForJreRange(min = JRE.JAVA_21)
    void aVirtualThreadStopsAsBefore() throws Exception {
        Socket socket = connect(Route.DIRECT);
        var failure = new CompletableFuture<Throwable>();
        TaskHandle<?> task = rig.domain(ExecutionMode.VIRTUAL, it -> {})
                .submit(() -> failure.complete(catchThrowable(() -> echo(socket, Stall.NUMBER))));
        rig.stall.arrived.join();
        task.cancel();

        assertThat(failure.join()).hasMessage("Closed by interrupt");
    }

    @Test
    void aPendingInterruptClosesOnlyTheSocketThatHasToWait() throws Exception {
        Socket ready = connect(Route.DIRECT);
        Socket stalled = connect(Route.DIRECT);
        Rig.write(ready, "1\n");
        await().until(() -> ready.getInputStream().available() == 2);

        Throwable failure = onceInterrupted(() -> {
            assertThat(Rig.readLine(ready)).isEqualTo("1");
            Rig.write(ready, "2\n");
            return catchThrowable(() -> echo(stalled, Stall.NUMBER));
        });

        assertThat(failure).hasMessage("Closed by interrupt");
        assertThat(Rig.readLine(ready)).isEqualTo("2");
    }

    @Test
    void anEarlierWaitLeavesNothingBehind() throws Exception {
        Socket socket = connect(Route.DIRECT);
        socket.setSoTimeout(1);
        var timedOut = new CompletableFuture<Throwable>();
        TaskHandle<?> task = domain.submit(() -> {
            timedOut.complete(catchThrowable(socket.getInputStream()::read));
            return new CompletableFuture<>().get();
        });
        assertThat(timedOut.join()).isInstanceOf(SocketTimeoutException.class);
        task.cancel();
        task.termination().toCompletableFuture().join();

        socket.setSoTimeout(0);
        assertThat(echo(socket, 1)).isEqualTo(1);
    }

    @Test
    void aDeferredInterruptSparesTheReadAndStopsTheNext() throws Exception {
        Socket socket = connect(Route.DIRECT);
        var next = new CompletableFuture<Throwable>();

        assertSurvivesACancel(domain, () -> {
            int reply;
            try (Registration deferral = TaskContext.current().deferInterrupt()) {
                reply = echo(socket, Stall.NUMBER);
            }
            next.complete(catchThrowable(socket.getInputStream()::read));
            return reply;
        });
        assertThat(next.join()).hasMessage("Closed by interrupt");
    }

    @Test
    void aDeferralTakesBackAPendingInterrupt() throws Exception {
        Socket socket = connect(Route.DIRECT);
        releaseAWhileAfterTheArrival();

        assertThat(onceInterrupted(() -> {
                    try (Registration deferral = TaskContext.current().deferInterrupt()) {
                        return echo(socket, Stall.NUMBER);
                    }
                }))
                .isEqualTo(Stall.NUMBER);
    }

    @Test
    void aDomainThatDoesNotInterruptClosesNothing() throws Exception {
        Socket socket = connect(Route.DIRECT);

        assertSurvivesACancel(
                rig.domain(ExecutionMode.PLATFORM, it -> it.interruptOnCancel(false)),
                () -> echo(socket, Stall.NUMBER));
    }

    @Test
    void aJdbcDriverKeepsItsConnection() throws Exception {
        Connection database = PostgresStandIn.connect(rig);

        assertSurvivesACancel(domain, () -> update(database));
    }

    @Test
    void aJdbcDriverThatIsEnteredWithAPendingInterruptKeepsIt() throws Exception {
        Connection database = PostgresStandIn.connect(rig);
        releaseAWhileAfterTheArrival();

        assertThat(onceInterrupted(() -> update(database))).isEqualTo(Stall.NUMBER);
    }

    @Test
    void soDoesOneThatIsEnteredJustAsTheInterruptIsSent() throws Exception {
        var random = new Random(20270103);
        for (int round = 0; round < 200; round++) {
            try (var own = new Rig()) {
                Connection database = PostgresStandIn.connect(own);
                own.stall.arrived.thenRun(() -> own.stall.released.completeOnTimeout(null, 5, TimeUnit.MILLISECONDS));
                long pause = random.nextInt(500_000);
                var result = new FutureTask<>(() -> {
                    TaskContext.current().cancel();
                    for (long start = System.nanoTime(); System.nanoTime() - start < pause; ) {
                        Thread.onSpinWait();
                    }
                    return update(database);
                });
                domain.submit(Executors.callable(result));

                assertThat(result.get()).isEqualTo(Stall.NUMBER);
            }
        }
    }

    @Test
    void aListeningSocketStaysOpen() throws Exception {
        ServerSocket server = rig.closing(new ServerSocket(0, 1, Rig.LOOPBACK));
        server.setSoTimeout((int) A_WHILE.toMillis());

        assertThat(onceInterrupted(() -> catchThrowable(server::accept))).isInstanceOf(SocketTimeoutException.class);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void anotherInterruptClosesNothing(boolean inATask) throws Exception {
        Socket socket = connect(Route.DIRECT);
        releaseAWhileAfterTheArrival();
        Callable<Integer> interrupted = () -> {
            Thread reader = Thread.currentThread();
            reader.interrupt();
            rig.stall.arrived.thenRun(reader::interrupt);
            int reply = echo(socket, Stall.NUMBER);
            assertThat(Thread.interrupted()).isTrue();
            return reply;
        };

        assertThat(inATask ? domain.call(interrupted) : interrupted.call()).isEqualTo(Stall.NUMBER);
    }

    @Test
    void aSocketThatATaskHasUsedStillBlocksOutsideIt() throws Exception {
        Socket socket = domain.call(() -> connect(Route.DIRECT));
        assertThat(domain.call(() -> echo(socket, 1))).isEqualTo(1);
        releaseAWhileAfterTheArrival();

        assertThat(echo(socket, Stall.NUMBER)).isEqualTo(Stall.NUMBER);
    }

    /** A reply and a cancel race. A call that has returned keeps its socket, and one that has failed has lost it. */
    @Test
    void noReplyReachesTheWrongCall() throws Exception {
        Callable<Socket> connect = Route.DIRECT.to(rig, connection -> {
            var in = new DataInputStream(connection.getInputStream());
            while (true) {
                int number = in.readUnsignedByte();
                LockSupport.parkNanos(number * 2_000L);
                connection.getOutputStream().write(number);
            }
        });
        var random = new Random(1);
        Socket socket = connect.call();
        int closed = 0;
        int answered = 0;
        for (int round = 0; round < 500 || closed == 0 || answered == 0; round++) {
            Socket used = socket;
            int number = random.nextInt(256);
            var started = new CompletableFuture<Void>();
            var reply = new CompletableFuture<Integer>();
            TaskHandle<?> task = domain.submit(() -> {
                used.getOutputStream().write(number);
                started.complete(null);
                try {
                    return reply.complete(used.getInputStream().read());
                } catch (SocketException e) {
                    return reply.completeExceptionally(e);
                }
            });
            started.join();
            LockSupport.parkNanos(random.nextInt(400_000));
            task.cancel();
            task.termination().toCompletableFuture().join();

            assertThat(used.isClosed()).isEqualTo(reply.isCompletedExceptionally());
            if (used.isClosed()) {
                closed++;
                socket = connect.call();
            } else {
                answered++;
                assertThat(reply.join()).isEqualTo(number);
            }
        }
        socket.close();
    }

    private Socket connect(Route route) throws Exception {
        Socket socket =
                rig.closing(route.to(rig, SocketClients.echoing(rig.stall)).call());
        assertThat(echo(socket, 0)).isZero();
        return socket;
    }

    /** Linux drops a connection request when the backlog is full, so the connect waits. */
    private InetSocketAddress serverWithAFullBacklog() throws IOException {
        var address = (InetSocketAddress)
                rig.closing(new ServerSocket(0, 1, Rig.LOOPBACK)).getLocalSocketAddress();
        try {
            while (true) {
                rig.closing(new Socket()).connect(address, 100);
            }
        } catch (SocketTimeoutException full) {
            return address;
        }
    }

    /** Returns what the code throws. */
    private Throwable cancelInItsWait(Callable<?> code) throws Exception {
        var thread = new CompletableFuture<Thread>();
        var failure = new CompletableFuture<Throwable>();
        TaskHandle<?> task = domain.submit(() -> {
            thread.complete(Thread.currentThread());
            return failure.complete(catchThrowable(code::call));
        });
        await().pollInterval(Duration.ofMillis(20))
                .until(() -> Arrays.stream(thread.join().getStackTrace())
                        .anyMatch(frame -> frame.toString().contains("sun.nio.ch.Net.poll(")));
        task.cancel();
        return failure.get(PATIENCE.toSeconds(), TimeUnit.SECONDS);
    }

    /** Runs the code in a cancelled task, whose interrupt has arrived and is still pending. */
    private <T> T onceInterrupted(Callable<T> code) throws Exception {
        var started = new CompletableFuture<Void>();
        var result = new FutureTask<>(code);
        TaskHandle<?> task = domain.submit(() -> {
            started.complete(null);
            while (!Thread.currentThread().isInterrupted()) {
                LockSupport.park();
            }
            result.run();
            return null;
        });
        started.join();
        task.cancel();
        return result.get(PATIENCE.toSeconds(), TimeUnit.SECONDS);
    }

    private void assertSurvivesACancel(Domain domain, Callable<Integer> stalling) throws Exception {
        var result = new FutureTask<>(stalling);
        TaskHandle<?> task = domain.submit(Executors.callable(result));
        rig.stall.arrived.join();
        task.cancel();
        assertThat(endsWithin(A_WHILE, rig.stall.abandoned)).isFalse();
        rig.stall.released.complete(null);

        assertThat(result.get()).isEqualTo(Stall.NUMBER);
    }

    private void releaseAWhileAfterTheArrival() {
        rig.stall.arrived.thenRun(
                () -> rig.stall.released.completeOnTimeout(null, A_WHILE.toMillis(), TimeUnit.MILLISECONDS));
    }

    private static int update(Connection database) throws SQLException {
        try (Statement statement = database.createStatement()) {
            return statement.executeUpdate("UPDATE orders SET paid = true");
        }
    }
}
