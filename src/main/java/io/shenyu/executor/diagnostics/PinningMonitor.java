package io.shenyu.executor.diagnostics;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toUnmodifiableSet;

import io.shenyu.executor.BlockingTaskExecutor;
import io.shenyu.executor.Domain;
import io.shenyu.executor.Resolution.Adapter;
import io.shenyu.executor.internal.Log;
import io.shenyu.executor.internal.jfr.OptionalModule;
import io.shenyu.executor.internal.jfr.PinStream;
import io.shenyu.executor.internal.jfr.PinStream.Pinned;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Finds the places where virtual threads block while pinned to their carriers. It streams Flight Recorder's {@code
 * jdk.VirtualThreadPinned} for the whole JVM, logs the first pin at each place, and keeps the worst places.
 *
 * <p>The JVM reports a pin when it ends, and it arrives here about a second later. For pins that do not end, use the
 * {@link StarvationWatchdog}.
 *
 * <p>Where there are no virtual threads or Flight Recorder cannot record, the monitor logs why and does nothing, so one
 * configuration serves every runtime. It does not keep the JVM alive, and closing the executor does not close it.
 */
public final class PinningMonitor implements AutoCloseable {
    /** The threshold of the JDK's own recording profiles: 20 ms. */
    public static final Duration DEFAULT_THRESHOLD = Duration.ofMillis(20);

    private final WorstSites sites;
    private final @Nullable PinStream stream;

    private PinningMonitor(WorstSites sites, @Nullable PinStream stream) {
        this.sites = sites;
        this.stream = stream;
    }

    /**
     * Starts a monitor with the {@linkplain #DEFAULT_THRESHOLD default threshold}.
     *
     * @param executor the executor to whose domains pins are attributed
     * @return the monitor, already recording
     */
    public static PinningMonitor start(BlockingTaskExecutor executor) {
        return start(executor, DEFAULT_THRESHOLD, pin -> {});
    }

    /**
     * Starts a monitor. This blocks while Flight Recorder starts, for about a second.
     *
     * @param executor the executor to whose domains pins are attributed, by the name of the pinned thread
     * @param threshold the shortest pin that counts
     * @param listener gets each pin on the monitor's thread, and must not block; what it throws is logged
     * @return the monitor, already recording
     * @throws IllegalArgumentException if the threshold is negative or longer than a day
     */
    public static PinningMonitor start(
            BlockingTaskExecutor executor, Duration threshold, Consumer<? super Pin> listener) {
        requireNonNull(executor, "executor");
        requireNonNull(threshold, "threshold");
        requireNonNull(listener, "listener");
        if (threshold.isNegative() || threshold.compareTo(Duration.ofDays(1)) > 0) {
            throw new IllegalArgumentException("threshold must be between zero and one day, but is " + threshold);
        }
        if (executor.resolution().adapter() == Adapter.NONE) {
            return off(Log::info, "this JVM has no virtual threads");
        }
        if (!OptionalModule.FLIGHT_RECORDER.isPresent()) {
            return off(Log::warn, "it needs the module jdk.jfr");
        }

        Set<String> domains = executor.domains().stream().map(Domain::name).collect(toUnmodifiableSet());
        WorstSites sites = new WorstSites();
        Consumer<Pinned> action = event -> report(AttributedPin.of(event, domains), sites, listener);
        var opened = new CompletableFuture<PinStream>();
        Reporting.newThread("pins", () -> openAndRead(threshold, action, opened))
                .start();
        try {
            return new PinningMonitor(sites, opened.join());
        } catch (CompletionException e) {
            return off(Log::warn, "Flight Recorder cannot record: " + e.getCause());
        }
    }

    /** {@return whether pins are being recorded} */
    public boolean isRunning() {
        return stream != null && stream.isRecording();
    }

    /** {@return the places with the longest total pin time since the start, worst first; at most 32} */
    public List<PinSite> worstSites() {
        return sites.list();
    }

    /** Stops recording. {@link #worstSites} keeps what has arrived. Closing again does nothing. */
    @Override
    public void close() {
        if (stream != null) {
            stream.close();
        }
    }

    private static PinningMonitor off(Consumer<String> log, String reason) {
        log.accept("The pinning monitor is off: " + reason);
        return new PinningMonitor(new WorstSites(), null);
    }

    /** A stream runs its action with the identity of the thread that opened it, so that is not the caller's. */
    private static void openAndRead(Duration threshold, Consumer<Pinned> action, CompletableFuture<PinStream> opened) {
        PinStream stream;
        try {
            stream = PinStream.open(threshold, action);
        } catch (Throwable failure) {
            opened.completeExceptionally(failure);
            return;
        }
        opened.complete(stream);
        try {
            stream.read();
        } finally {
            if (stream.isRecording()) {
                stream.close();
                Log.warn("The pinning monitor has stopped: it can no longer read its recording");
            }
        }
    }

    private static void report(Pin pin, WorstSites sites, Consumer<? super Pin> listener) {
        if (sites.add(pin)) {
            Log.warn(describe(pin));
        }
        Reporting.tell(listener, pin);
    }

    private static String describe(Pin pin) {
        return ("%s pinned its carrier for %s ms at %s (%s). Fix: block outside synchronized, class initialisers and"
                        + " native calls, or run this code in a platform domain. Later pins here are only counted.%s")
                .formatted(
                        pin.domain().map(name -> "A task of domain " + name).orElse("A virtual thread"),
                        pin.duration().toMillis(),
                        pin.frame(),
                        pin.reason(),
                        Log.frames(pin.stackTrace()));
    }
}
