package io.shenyu.executor.contract;

import static io.shenyu.executor.contract.Outcomes.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import java.lang.management.ManagementFactory;
import java.lang.management.ThreadInfo;
import java.lang.management.ThreadMXBean;
import java.util.Arrays;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** Watches the threads that the library starts during a test. None may die of an uncaught exception. */
final class OwnedThreads implements BeforeEachCallback, AfterEachCallback {

    static final String TIMER = "shenyu-blocking-timer#";
    static final String DELIVERY = "shenyu-blocking-delivery#";

    private static final Pattern DUMPED_THREAD = Pattern.compile("^#(\\d+) \"(.*)\".*", Pattern.MULTILINE);
    private static final ThreadMXBean THREADS = ManagementFactory.getThreadMXBean();

    private final Queue<Throwable> uncaught = new ConcurrentLinkedQueue<>();

    /** The JVM numbers its threads upwards, so the test's own have a higher id than this. */
    private long lastEarlierId;

    private Thread.UncaughtExceptionHandler earlierHandler;

    @Override
    public void beforeEach(ExtensionContext context) {
        lastEarlierId = new Thread(() -> {}).getId();
        earlierHandler = Thread.getDefaultUncaughtExceptionHandler();
        Thread.setDefaultUncaughtExceptionHandler((thread, failure) -> uncaught.add(failure));
    }

    @Override
    public void afterEach(ExtensionContext context) {
        Thread.setDefaultUncaughtExceptionHandler(earlierHandler);
        assertThat(uncaught).as("uncaught exceptions").isEmpty();
    }

    /** Names the platform threads. */
    List<String> names() {
        return alive().map(ThreadInfo::getThreadName).toList();
    }

    long cpuNanos() {
        return alive().mapToLong(thread -> THREADS.getThreadCpuTime(thread.getThreadId()))
                .sum();
    }

    void awaitNone() {
        eventually(() -> assertThat(names()).as("platform threads left").isEmpty());
        if (Jvm.HAS_VIRTUAL_THREADS) {
            eventually(() -> assertThat(dumped()).as("virtual threads left").isEmpty());
        }
    }

    /** Returns the headings of the library's threads in a dump, which alone lists virtual threads too. */
    private List<String> dumped() throws Exception {
        return DUMPED_THREAD
                .matcher(Jvm.dumpAllThreads())
                .results()
                .filter(thread -> isOwned(Long.parseLong(thread.group(1)), thread.group(2)))
                .map(MatchResult::group)
                .toList();
    }

    private Stream<ThreadInfo> alive() {
        return Arrays.stream(THREADS.getThreadInfo(THREADS.getAllThreadIds()))
                .filter(thread -> thread != null && isOwned(thread.getThreadId(), thread.getThreadName()));
    }

    private boolean isOwned(long id, String name) {
        return id > lastEarlierId && name.startsWith("shenyu-blocking-");
    }
}
