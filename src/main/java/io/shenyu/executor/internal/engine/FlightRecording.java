package io.shenyu.executor.internal.engine;

import static java.util.stream.Collectors.joining;

import io.shenyu.executor.BlockingTaskExecutor;
import io.shenyu.executor.Registration;
import io.shenyu.executor.ShutdownReport;
import io.shenyu.executor.TaskEvent;
import io.shenyu.executor.TaskListener;
import io.shenyu.executor.internal.jfr.OptionalModule;
import io.shenyu.executor.internal.jfr.RecordingWatch;
import io.shenyu.executor.internal.jfr.ShutdownRecord;
import io.shenyu.executor.internal.jfr.TaskRecord;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Writes an executor's Flight Recorder events. It is one of the executor's listeners only while something records, so
 * tasks pay nothing at other times.
 */
final class FlightRecording implements TaskListener {
    private final BlockingTaskExecutor executor;

    /** Guarded by the watch, which runs {@link #listen} and {@link #stopListening} in turn. */
    private @Nullable Registration listening;

    private FlightRecording(BlockingTaskExecutor executor) {
        this.executor = executor;
    }

    /** Flight Recorder holds on to the executor until the result is closed. */
    static Registration attach(BlockingTaskExecutor executor) {
        if (!OptionalModule.FLIGHT_RECORDER.isPresent()) {
            return () -> {};
        }
        FlightRecording events = new FlightRecording(executor);
        return RecordingWatch.start(events::listen, events::stopListening)::stop;
    }

    private void listen() {
        listening = executor.addListener(this);
    }

    private void stopListening() {
        if (listening != null) {
            listening.close();
        }
    }

    /** At completion and not at termination, which a stuck task never reaches. */
    @Override
    public void onCompletion(TaskEvent event) {
        TaskRecord.write(
                event.domain(),
                executor.domain(event.domain()).mode().name(),
                event.outcome().name(),
                event.started(),
                event.queueWait().toNanos(),
                event.executionTime().toNanos());
    }

    @Override
    public void onShutdown(ShutdownReport report) {
        Map<String, Integer> stillRunning = report.stillRunning();
        ShutdownRecord.write(
                report.drainTime().toNanos(),
                stillRunning.values().stream().mapToInt(Integer::intValue).sum(),
                stillRunning.entrySet().stream()
                        .map(domain -> domain.getKey() + "=" + domain.getValue())
                        .collect(joining(", ")));
    }
}
