package io.shenyu.executor.carrier;

import static org.assertj.core.api.Assertions.assertThat;

import io.netty.channel.IoEventLoop;
import io.netty.channel.epoll.Epoll;
import io.netty.channel.epoll.EpollIoHandler;
import io.netty.channel.nio.NioIoHandler;
import io.shenyu.executor.BlockingTaskExecutor;
import io.shenyu.executor.Domain;
import io.shenyu.executor.ExecutionMode;
import io.shenyu.executor.Fallback;
import io.shenyu.executor.TaskHandle;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.MethodSource;

/** Two loops, a domain on their carriers and an ordinary one. No thread of the carrier may outlive a test. */
@ParameterizedClass(name = "{0}")
@MethodSource("transports")
abstract class OnEachTransport {
    static final Duration NEVER = Duration.ofHours(1);

    @Parameter
    String transport;

    EventLoopCarrier carrier;
    IoEventLoop loop;
    IoEventLoop otherLoop;
    Domain carried;
    Domain ordinary;

    private BlockingTaskExecutor executor;

    static List<String> transports() {
        return Epoll.isAvailable() ? List.of("epoll", "nio") : List.of("nio");
    }

    /** The watchdog would cover up a lost wake-up or a deadlock, so it stays out unless it is the subject. */
    Duration stall() {
        return NEVER;
    }

    @BeforeEach
    void start() {
        carrier = new EventLoopCarrier(
                2, transport.equals("nio") ? NioIoHandler.newFactory() : EpollIoHandler.newFactory(), stall());
        loop = carrier.group().next();
        otherLoop = carrier.group().next();
        executor = BlockingTaskExecutor.builder()
                .fallback(Fallback.FAIL)
                .shutdownGracePeriod(Duration.ZERO)
                .domain(
                        "carried",
                        domain -> domain.virtualThreads(carrier)
                                .maxConcurrency(10_000)
                                .taskTimeout(NEVER))
                .domain("ordinary", domain -> domain.mode(ExecutionMode.VIRTUAL).taskTimeout(NEVER))
                .build();
        carried = executor.domain("carried");
        ordinary = executor.domain("ordinary");
    }

    @AfterEach
    void close() {
        executor.close();
        carrier.close();
        Loops.eventually(() -> assertThat(carrierThreads()).isEmpty());
    }

    <T> TaskHandle<T> submitFromLoop(Callable<T> task) {
        return Loops.submitFrom(loop, carried, task);
    }

    /** Returns the carriers and their watchdog. */
    static Stream<Thread> carrierThreads() {
        return Thread.getAllStackTraces().keySet().stream()
                .filter(thread -> thread.getName().startsWith(Loops.CARRIER));
    }
}
