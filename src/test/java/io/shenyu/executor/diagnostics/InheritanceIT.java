package io.shenyu.executor.diagnostics;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.URL;
import java.net.URLClassLoader;
import java.security.AccessController;
import java.security.PrivilegedAction;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.FutureTask;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.locks.LockSupport;
import javax.security.auth.Subject;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledForJreRange;
import org.junit.jupiter.api.condition.JRE;

/** What the monitor's and the watchdog's listeners see of the request that happened to start them. */
@EnabledForJreRange(min = JRE.JAVA_21)
@SuppressWarnings({"removal", "ThreadPriorityCheck"})
class InheritanceIT extends VirtualExecutorFixture {
    private static final InheritableThreadLocal<String> USER = new InheritableThreadLocal<>();
    private static final List<Object> NOTHING =
            List.of("no subject", "no user", Thread.NORM_PRIORITY, PinningMonitor.class.getClassLoader());

    private final BlockingQueue<List<Object>> seen = new LinkedBlockingQueue<>();
    private volatile boolean released;

    @Test
    void theMonitorInheritsNothing() throws Exception {
        try (var monitor =
                asAlice(() -> PinningMonitor.start(executor, PinningMonitor.DEFAULT_THRESHOLD, pin -> look()))) {
            run(SlowInitialiser::new);

            assertThat(next(seen)).isEqualTo(NOTHING);
        }
    }

    @Test
    void theWatchdogInheritsNothing() throws Exception {
        try (var watchdog = asAlice(() -> StarvationWatchdog.start(executor, starvation -> look()))) {
            for (int i = 0; i < Runtime.getRuntime().availableProcessors(); i++) {
                executor.submit(DOMAIN, this::computeUntilReleased);
            }

            assertThat(next(seen)).isEqualTo(NOTHING);
        } finally {
            released = true;
        }
    }

    private static <T> T asAlice(PrivilegedAction<T> action) throws Exception {
        var result = new FutureTask<>(() -> {
            USER.set("alice");
            return Subject.doAs(new Subject(), action);
        });
        var request = new Thread(result);
        request.setPriority(Thread.MIN_PRIORITY);
        request.setContextClassLoader(new URLClassLoader(new URL[0]));
        request.start();
        return result.get();
    }

    private void look() {
        // From Java 23 on, a subject is bound to a scope and not to the access control context.
        boolean hasSubject =
                Runtime.version().feature() < 23 && Subject.getSubject(AccessController.getContext()) != null;
        Thread thread = Thread.currentThread();
        seen.add(List.of(
                hasSubject ? "a subject" : "no subject",
                USER.get() == null ? "no user" : USER.get(),
                thread.getPriority(),
                thread.getContextClassLoader()));
    }

    private Object computeUntilReleased() {
        while (!released) {
            Thread.onSpinWait();
        }
        return this;
    }

    private static final class SlowInitialiser {
        static {
            for (long start = System.nanoTime(); System.nanoTime() - start < 100_000_000; ) {
                LockSupport.parkNanos(50_000_000);
            }
        }
    }
}
