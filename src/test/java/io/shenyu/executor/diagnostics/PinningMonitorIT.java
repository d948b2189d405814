package io.shenyu.executor.diagnostics;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.shenyu.executor.internal.VirtualThreads;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import jdk.jfr.FlightRecorder;
import jdk.jfr.Recording;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledForJreRange;
import org.junit.jupiter.api.condition.JRE;

class PinningMonitorIT extends VirtualExecutorFixture {
    private static final Duration THRESHOLD = Duration.ofMillis(20);

    private final BlockingQueue<Pin> pins = new LinkedBlockingQueue<>();

    @Test
    @EnabledForJreRange(min = JRE.JAVA_21)
    void aClassInitialiserPinsOnEveryJdkAndAMonitorBefore24() throws Exception {
        int monitorPins = Runtime.version().feature() < 24 ? 2 : 0;
        try (PinningMonitor monitor = PinningMonitor.start(executor, THRESHOLD, pins::add)) {
            run(this::sleepInMonitor);
            run(this::sleepInMonitor);
            run(SlowInitialiser::new);
            for (int i = 0; i <= monitorPins; i++) {
                next(pins);
            }

            List<PinSite> sites = monitor.worstSites();
            assertThat(sites).allMatch(site -> site.domain().orElseThrow().equals(DOMAIN));
            assertThat(sites)
                    .filteredOn(site -> site.frame().contains("sleepInMonitor"))
                    .extracting(PinSite::count)
                    .isEqualTo(monitorPins == 0 ? List.of() : List.of(2L));
            assertThat(sites)
                    .filteredOn(site -> site.frame().matches(".*\\.PinningMonitorIT\\.sleep:\\d+"))
                    .singleElement()
                    .extracting(PinSite::longest)
                    .satisfies(pin -> {
                        assertThat(pin.reason()).isEqualTo("Class initialiser of " + SlowInitialiser.class.getName());
                        assertThat(pin.duration()).isGreaterThanOrEqualTo(THRESHOLD);
                        assertThat(pin.stackTrace().toString()).contains("Thread.sleep", "(PinningMonitorIT.java:");
                    });
            assertThat(logged("A task of domain orders-db pinned")).hasSameSizeAs(sites);
        }
    }

    @Test
    @EnabledForJreRange(min = JRE.JAVA_21)
    void aForeignThreadHasNoDomainAndAFailingListenerDoesNoHarm() throws Exception {
        try (PinningMonitor monitor = PinningMonitor.start(executor, THRESHOLD, pin -> {
            pins.add(pin);
            throw new AssertionError("broken listener");
        })) {
            VirtualThreads.factory("foreign-").newThread(TwicePinned::new).start();

            assertThat(List.of(next(pins), next(pins)))
                    .allMatch(pin -> pin.domain().isEmpty());
            assertThat(logged("listener failed")).isNotEmpty();
            assertThat(monitor.isRunning()).isTrue();
        }
    }

    @Test
    @EnabledForJreRange(min = JRE.JAVA_21)
    void keepsItsThresholdAndItsPlaceWhileAnotherRecordingComesAndGoes() throws Exception {
        try (PinningMonitor monitor = PinningMonitor.start(executor, THRESHOLD, pins::add)) {
            try (Recording other = new Recording()) {
                other.enable("jdk.VirtualThreadPinned").withoutThreshold();
                other.start();
                run(BrieflyPinned::new);
            }
            run(PinnedLater::new);

            Pin pin;
            do {
                pin = next(pins);
                assertThat(pin.duration()).isGreaterThanOrEqualTo(THRESHOLD);
            } while (!pin.reason().contains("PinnedLater"));
        }
    }

    @Test
    @EnabledForJreRange(min = JRE.JAVA_21)
    void closingEndsTheRecordingAndTheThread() throws Exception {
        PinningMonitor monitor = PinningMonitor.start(executor);
        List<Thread> readers = Thread.getAllStackTraces().keySet().stream()
                .filter(thread -> thread.getName().startsWith("shenyu-diagnostics-pins#"))
                .toList();
        monitor.close();
        monitor.close();

        assertThat(monitor.isRunning()).isFalse();
        assertThat(FlightRecorder.getFlightRecorder().getRecordings())
                .extracting(Recording::getName)
                .doesNotContain("shenyu-pinning-monitor");
        assertThat(readers).isNotEmpty().allSatisfy(reader -> {
            reader.join(30_000);
            assertThat(reader.isAlive()).isFalse();
        });
        assertThat(logged("has stopped")).isEmpty();
    }

    @Test
    @EnabledForJreRange(max = JRE.JAVA_17)
    void isOffWithoutVirtualThreads() {
        try (PinningMonitor monitor = PinningMonitor.start(executor)) {
            assertThat(monitor.isRunning()).isFalse();
            assertThat(monitor.worstSites()).isEmpty();
            assertThat(logged("The pinning monitor is off: this JVM has no virtual threads"))
                    .hasSize(1);
        }
    }

    @Test
    void refusesANegativeThreshold() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> PinningMonitor.start(executor, Duration.ofMillis(-1), pins::add))
                .withMessageContaining("threshold");
    }

    private synchronized Object sleepInMonitor() throws InterruptedException {
        Thread.sleep(40);
        return this;
    }

    private static void sleep(long millis) {
        try {
            Thread.sleep(millis);
        } catch (InterruptedException e) {
            throw new AssertionError(e);
        }
    }

    private static final class SlowInitialiser {
        static {
            sleep(40);
        }
    }

    private static final class TwicePinned {
        static {
            sleep(40);
            sleep(40);
        }
    }

    private static final class BrieflyPinned {
        static {
            sleep(1);
        }
    }

    private static final class PinnedLater {
        static {
            sleep(40);
        }
    }
}
