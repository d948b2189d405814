package io.shenyu.executor.contract;

import static io.shenyu.executor.ExecutionMode.PLATFORM;
import static io.shenyu.executor.ExecutionMode.VIRTUAL;
import static io.shenyu.executor.contract.Outcomes.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.shenyu.executor.ExecutionMode;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.lang.ref.Reference;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.ThreadFactory;
import javax.management.JMException;
import javax.management.ObjectName;

/** Facts about this JVM, learnt without asking the library. */
final class Jvm {

    static final boolean HAS_VIRTUAL_THREADS = Runtime.version().feature() >= 21;

    private Jvm() {}

    static ExecutionMode kindOf(Thread thread) {
        try {
            boolean virtual = HAS_VIRTUAL_THREADS
                    && (boolean) Thread.class.getMethod("isVirtual").invoke(thread);
            return virtual ? VIRTUAL : PLATFORM;
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("Thread.isVirtual", e);
        }
    }

    static ThreadFactory virtualThreads() {
        try {
            return (ThreadFactory) Class.forName("java.lang.Thread$Builder")
                    .getMethod("factory")
                    .invoke(Thread.class.getMethod("ofVirtual").invoke(null));
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("Thread.ofVirtual", e);
        }
    }

    /** Returns a plain-text dump of platform and virtual threads. It takes Java 21. */
    static String dumpAllThreads() throws IOException, JMException {
        Path directory = Files.createTempDirectory("threads");
        Path dump = directory.resolve("dump.txt"); // the JVM refuses a file that exists
        try {
            ManagementFactory.getPlatformMBeanServer()
                    .invoke(
                            new ObjectName("com.sun.management:type=HotSpotDiagnostic"),
                            "dumpThreads",
                            new Object[] {dump.toString(), "TEXT_PLAIN"},
                            new String[] {String.class.getName(), String.class.getName()});
            return Files.readString(dump);
        } finally {
            Files.deleteIfExists(dump);
            Files.delete(directory);
        }
    }

    /** Returns the JAR or directory that a class was loaded from. */
    static Path originOf(Class<?> type) throws URISyntaxException {
        return Path.of(type.getProtectionDomain().getCodeSource().getLocation().toURI());
    }

    static long liveHeapBytes() {
        System.gc();
        return ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
    }

    static long bytesAllocatedByThisThread() {
        return ((com.sun.management.ThreadMXBean) ManagementFactory.getThreadMXBean()).getCurrentThreadAllocatedBytes();
    }

    static void awaitCollected(List<Reference<?>> references) {
        eventually(() -> {
            System.gc();
            assertThat(references).allMatch(reference -> reference.refersTo(null), "collected");
        });
    }
}
