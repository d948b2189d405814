package io.shenyu.executor.carrier;

import static io.shenyu.executor.carrier.Loops.PATIENCE;
import static io.shenyu.executor.carrier.Loops.await;
import static io.shenyu.executor.carrier.Loops.resultOf;
import static io.shenyu.executor.carrier.Loops.submitFrom;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.netty.channel.IoHandlerFactory;
import io.netty.channel.nio.NioIoHandler;
import io.shenyu.executor.BlockingTaskExecutor;
import io.shenyu.executor.ExecutionMode;
import io.shenyu.executor.Fallback;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What depends on the JVM's version, its options, or what it has done before. */
class FreshJvmTest {
    private static final String OPENS = "--add-opens=java.base/java.lang=ALL-UNNAMED";

    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "17 | " + OPENS + " | needs Java 25, and this is Java 17, which has no virtual threads",
                "21 | " + OPENS + " | needs Java 25, and this is Java 21, where a task that waits inside synchronized",
                "25 | -Xshare:auto | needs the JVM option --add-opens java.base/java.lang=ALL-UNNAMED"
            })
    void anUnfitJvmFollowsTheFallbackAndGivesTheReason(int release, String option, String reason) throws Exception {
        String home = release == 25 ? System.getProperty("java.home") : System.getenv("JAVA" + release + "_HOME");
        assumeTrue(home != null, "JAVA" + release + "_HOME is not set");

        assertThat(run(home, option, BothFallbacks.class))
                .contains("Falling back to platform threads: the event-loop carrier " + reason)
                .contains("submitted from shenyu-loop-", "ran in mode PLATFORM")
                .contains("the fallback is FAIL: the event-loop carrier " + reason);
    }

    @Test
    void aTransportThatIsTiedToItsThreadIsRefused() {
        IoHandlerFactory tied = executor -> NioIoHandler.newFactory().newHandler(executor);

        try (var carrier = EventLoopCarrier.start(1, tied)) {
            assertThat(carrier.unavailableReason().orElseThrow()).contains("a transport that can change threads");
            assertThat(Loops.on(carrier.group().next(), carrier::forCurrentThread))
                    .isEmpty();
        }
    }

    @Test
    void socketPollersDoNotLandOnTheCarrierThatFirstNeedsThem() throws Exception {
        assertThat(run(System.getProperty("java.home"), OPENS, FirstReadOnACarrier.class))
                .contains("read 42");
    }

    @Test
    void aCarrierThatIsLeftOpenDoesNotKeepTheJvmAlive() throws Exception {
        assertThat(run(System.getProperty("java.home"), OPENS, LeftOpen.class)).contains(Loops.CARRIER);
    }

    private String run(String javaHome, String option, Class<?> main) throws Exception {
        Path output = folder.resolve("output");
        Process jvm = new ProcessBuilder(
                        Path.of(javaHome, "bin", "java").toString(),
                        option,
                        "-XX:TieredStopAtLevel=1",
                        "-cp",
                        System.getProperty("java.class.path"),
                        main.getName())
                .redirectErrorStream(true)
                .redirectOutput(output.toFile())
                .start();
        try {
            assertThat(jvm.waitFor(2 * PATIENCE.toSeconds(), SECONDS))
                    .as("the JVM has exited: %s", Files.readString(output))
                    .isTrue();
            return Files.readString(output);
        } finally {
            jvm.destroyForcibly();
        }
    }

    static final class LeftOpen {
        private LeftOpen() {}

        public static void main(String[] args) {
            System.out.println(Loops.on(EventLoopCarrier.start(1).group().next(), Loops::carrierName));
        }
    }

    static final class BothFallbacks {
        private BothFallbacks() {}

        public static void main(String[] args) {
            try (var carrier = EventLoopCarrier.start(1)) {
                var builder = BlockingTaskExecutor.builder().domain("db", domain -> domain.virtualThreads(carrier));
                try (var executor = builder.build()) {
                    var loop = carrier.group().next();
                    var domain = executor.domain("db");
                    System.out.println("submitted from "
                            + Loops.on(loop, Thread::currentThread).getName());
                    System.out.println(resultOf(submitFrom(loop, domain, () -> "ran in mode " + domain.mode())));
                }
                builder.fallback(Fallback.FAIL).build();
            } catch (IllegalStateException e) {
                System.out.println(e.getMessage());
            }
        }
    }

    /** With the carrier held and the watchdog out of the way, a poller on that carrier would never wake a reader. */
    static final class FirstReadOnACarrier {
        private FirstReadOnACarrier() {}

        public static void main(String[] args) throws Exception {
            var loopback = InetAddress.getLoopbackAddress();
            // Both the loop, in its selector, and the task use the pollers.
            try (var carrier = new EventLoopCarrier(1, NioIoHandler.newFactory(), Duration.ofHours(1));
                    var executor = BlockingTaskExecutor.builder()
                            .domain(
                                    "carried",
                                    domain -> domain.virtualThreads(carrier).taskTimeout(PATIENCE))
                            .domain(
                                    "ordinary",
                                    domain -> domain.mode(ExecutionMode.VIRTUAL).taskTimeout(PATIENCE))
                            .build();
                    var server = new ServerSocket(0, 1, loopback);
                    var client = new Socket(loopback, server.getLocalPort());
                    var peer = server.accept()) {
                var pin = new Pin();
                submitFrom(carrier.group().next(), executor.domain("carried"), () -> {
                    client.setSoTimeout(1);
                    try {
                        return "unexpected " + client.getInputStream().read();
                    } catch (SocketTimeoutException expected) {
                        client.setSoTimeout(0);
                        return pin.holdCarrier(() -> "held");
                    }
                });
                await(pin.entered);

                var reading = new CompletableFuture<Thread>();
                var read = executor.submit("ordinary", () -> {
                    reading.complete(Thread.currentThread());
                    return client.getInputStream().read();
                });
                Loops.eventually(() -> assertThat(await(reading).getState()).isEqualTo(Thread.State.WAITING));
                peer.getOutputStream().write(42);
                System.out.println("read " + resultOf(read));
                pin.release();
            }
        }
    }
}
