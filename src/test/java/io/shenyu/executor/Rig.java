package io.shenyu.executor;

import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;

/** A real domain on a fake clock and manual threads. */
final class Rig {
    final FakeTimer timer = new FakeTimer();
    final ManualThreads workers = new ManualThreads();
    final ManualThreads delivery = new ManualThreads();
    final Services services = new Services(timer, delivery, new Listeners(), List.of());
    final BoundedDomain domain;

    Rig(ExecutionMode mode, Consumer<Domain.Builder> settings) {
        var builder = new Domain.Builder("test");
        settings.accept(builder);
        domain = new BoundedDomain(builder.settings(), mode, new WorkerThreads.Alike(workers), services);
    }

    void advance(Duration time) {
        timer.advance(time.toNanos());
        delivery.runAll();
    }

    static Throwable failureOf(Task<?> task) {
        return task.handle((value, failure) -> failure).getNow(null);
    }
}
