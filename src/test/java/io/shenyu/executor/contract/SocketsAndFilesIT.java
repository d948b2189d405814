package io.shenyu.executor.contract;

import static io.shenyu.executor.ExecutionMode.PLATFORM;
import static io.shenyu.executor.contract.Outcomes.await;
import static io.shenyu.executor.contract.Outcomes.awaitTermination;
import static io.shenyu.executor.contract.Outcomes.eventually;
import static io.shenyu.executor.contract.Outcomes.inBackground;
import static io.shenyu.executor.contract.Outcomes.staysTrue;
import static io.shenyu.executor.contract.Outcomes.timeoutOf;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.TRUNCATE_EXISTING;
import static java.nio.file.StandardOpenOption.WRITE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.shenyu.executor.Domain;
import io.shenyu.executor.RunningTask;
import io.shenyu.executor.TaskContext;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Clause 4, Cancellation, on a real socket whose peer never answers, and on a file that tasks share. */
class SocketsAndFilesIT extends Contract {

    @Test
    void aHookThatClosesTheSocketEndsABlockedRead() {
        byCancelAndByTimeout(cutoff -> {
            try (var server = silentServer();
                    var socket = connectTo(server);
                    var peer = server.accept()) {
                var domain = domain(1, 0);
                var reader = held().onCancel(socket)
                        .then(() -> socket.getInputStream().read());
                reader.startIn(domain, cutoff.options()).release();
                awaitBlockedInRead(domain, reader);

                cutoff.strike(reader.handle());

                awaitTermination(reader.handle());
                assertThat(peer.getInputStream().read())
                        .as("the end of the stream")
                        .isEqualTo(-1);
                assertLoad(domain, 0, 0);
            }
        });
    }

    @Test
    void withoutAHookOnlyAVirtualThreadLeavesTheRead() throws Exception {
        try (var server = silentServer();
                var socket = connectTo(server);
                var peer = server.accept()) {
            var domain = domain(1, 0);
            var reader = held().then(() -> socket.getInputStream().read());
            reader.startIn(domain).release();
            awaitBlockedInRead(domain, reader);

            reader.handle().cancel();

            if (mode == PLATFORM) {
                eventually(() ->
                        assertThat(await(reader.started()).isInterrupted()).isTrue());
                staysTrue(() ->
                        assertThat(domain.stats().runningAfterCancellation()).isOne());
                peer.getOutputStream().write(1);
            }
            awaitTermination(reader.handle());
        }
    }

    @Test
    void theWarningOfATimeoutNamesTheAgentIfThatWouldHaveStoppedTheRead() {
        for (boolean hook : List.of(false, true)) {
            log.clear();
            withShortDeadline(deadline -> {
                try (var server = silentServer();
                        var socket = connectTo(server)) {
                    var domain = domain(1, 0);
                    var reader = (hook ? held().onCancel(socket) : held())
                            .then(() -> socket.getInputStream().read());
                    reader.startIn(domain, within(deadline)).release();
                    awaitBlockedInRead(domain, reader);

                    eventually(
                            () -> assertThat(log.warnings()).anyMatch(warning -> warning.contains("It was waiting")));
                    assertThat(log.warnings().toString().contains("-javaagent:shenyu-executor-agent.jar"))
                            .isEqualTo(mode == PLATFORM && !hook);
                }
            });
        }
    }

    @Test
    void soDoesThatOfAnInlineCallWhichHasNotStopped() throws Exception {
        try (var server = silentServer();
                var socket = connectTo(server)) {
            var domain = domain(1, 0);
            var caller = inBackground(() -> {
                var unused = catchThrowable(() -> domain.callInline(() -> {
                    TaskContext.current().cancel();
                    return socket.getInputStream().read();
                }));
            });

            eventually(() -> assertThat(log.warnings())
                    .anySatisfy(warning ->
                            assertThat(warning).contains("has not stopped", "-javaagent:shenyu-executor-agent.jar")));
            socket.close();
            await(caller);
        }
    }

    @Test
    void theStartSaysThatTheAgentIsMissing() {
        domain(1, 0);

        assertThat(log.messages()).anyMatch(message -> message.endsWith("shenyu-executor-agent is not active"));
    }

    @Test
    void aSharedChannelSurvivesCancelTimeoutAndCloseIfTheDomainDoesNotInterrupt(@TempDir Path directory) {
        withShortDeadline(deadline -> {
            try (var channel = FileChannel.open(directory.resolve("journal"), CREATE, WRITE, TRUNCATE_EXISTING)) {
                var executor = build(builder()
                        .shutdownGracePeriod(Duration.ZERO)
                        .domain("files", limits(3, 0).andThen(domain -> domain.interruptOnCancel(false)))
                        .domain("idle", limits(1, 0)));
                var files = executor.domain("files");
                Callable<Integer> append = () -> channel.write(ByteBuffer.allocate(1));
                var timedOut = held().then(append).startIn(files, within(deadline));
                var cancelled = held().then(append).startIn(files);
                var leftover = held().then(append).startIn(files);

                cancelled.handle().cancel();
                timeoutOf(timedOut.handle());
                List.of(cancelled, timedOut).forEach(Held::finish);
                executor.close();

                assertThat(await(executor.shutdown()).stillRunning()).isEqualTo(Map.of("files", 1));
                leftover.finish();
                assertThat(channel.isOpen()).isTrue();
                assertThat(channel.size()).isEqualTo(3);
            }
        });
    }

    private static ServerSocket silentServer() throws IOException {
        return new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
    }

    private static Socket connectTo(ServerSocket server) throws IOException {
        return new Socket(server.getInetAddress(), server.getLocalPort());
    }

    private static void awaitBlockedInRead(Domain domain, Held reader) {
        eventually(() -> {
            ShortDeadline.stillAhead(reader.handle());
            assertThat(domain.runningTasks())
                    .flatMap(RunningTask::stackTrace)
                    .map(StackTraceElement::getMethodName)
                    .contains("read");
        });
    }
}
