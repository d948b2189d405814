package io.shenyu.executor.diagnostics;

import io.shenyu.executor.BlockingTaskExecutor;
import io.shenyu.executor.ExecutionMode;
import io.shenyu.executor.Resolution.Adapter;
import io.shenyu.executor.internal.VirtualThreads;
import java.io.PrintStream;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletionException;
import org.jspecify.annotations.Nullable;

/**
 * Runs one real task, then prints how this JVM runs blocking tasks and which known risks it has.
 *
 * <p>Run it with the runtime, the JVM flags and the packaging that production uses: as {@code java -jar
 * shenyu-executor.jar doctor}, or by this class's name from an application's own JAR. {@code --help} explains the
 * options, the output and the exit status.
 */
public final class Doctor {
    private static final int FINE = 0;
    private static final int REQUIREMENT_UNMET = 1;
    private static final int BAD_USAGE = 2;

    private static final Set<String> OPTIONS =
            Set.of("--json", "--require-virtual", "--require-multi-release", "--strict", "--help", "-h");

    /** Generous, so that a busy CI machine does not fail a healthy JVM. */
    private static final Duration TASK_TIMEOUT = Duration.ofSeconds(20);

    private static final String USAGE =
            "Usage: java [JVM flags] -jar shenyu-executor.jar doctor [--json] [--require-virtual]"
                    + " [--require-multi-release] [--strict] [--help]";

    private static final String HELP = """

            Runs one real task, on a virtual thread if it can, and reports on this JVM. Give it the runtime and
            the JVM flags of production. In an application's own JAR, run the class %1$s.
            In a Spring Boot fat JAR:
              java -cp application.jar -Dloader.main=%1$s \\
                  org.springframework.boot.loader.launch.PropertiesLauncher [options]

            Options
              --json                   print one JSON object with the same keys; warning and note are arrays
              --require-virtual        fail unless virtual threads are available
              --require-multi-release  on Java 21 or later, fail if the JAR's classes for Java 21 are not in use
              --strict                 fail if there is a warning
              -h, --help               print this text

            Output, one key=value a line
              java               the Java version
              vm                 the JVM's name
              os                 the operating system
              cpus               the processors that this JVM may use
              adapter            how virtual threads are reached: direct, reflective or none
              virtual-threads    true if the task ran on a virtual thread
              fallback-reason    why this JVM has no virtual threads; only if it has none
              agent              true if shenyu-executor-agent is active, so that a timeout ends a wait on a socket
              task               ok, or why the task failed
              warning            a risk that comes from how this JVM was set up, with its fix; may repeat
              note               a risk that comes with this JDK, or something harmless, with its fix; may repeat

            Exit status
              0  fine
              1  the task failed, or a --require option or --strict is not met
              2  bad usage
            """.formatted(Doctor.class.getName());

    private Doctor() {}

    /**
     * Prints the report, and ends the JVM with status 1 if a requirement is unmet or 2 for bad usage.
     *
     * @param args the options, optionally after the word {@code doctor}
     */
    public static void main(String[] args) {
        int status = run(List.of(args), System.out, System.err);
        if (status != FINE) {
            System.exit(status);
        }
    }

    static int run(List<String> args, PrintStream out, PrintStream err) {
        List<String> options = args.indexOf("doctor") == 0 ? args.subList(1, args.size()) : args;
        for (String option : options) {
            if (!OPTIONS.contains(option)) {
                err.println("Unknown argument " + Escapes.quoted(option));
                err.println(USAGE);
                return BAD_USAGE;
            }
        }
        if (options.contains("--help") || options.contains("-h")) {
            out.println(USAGE);
            HELP.lines().forEach(out::println);
            return FINE;
        }

        DoctorReport report = examine();
        out.println(options.contains("--json") ? report.toJson() : report.toLines());
        String unmet = unmetRequirement(report, options);
        if (unmet == null) {
            return FINE;
        }
        err.println(unmet);
        return REQUIREMENT_UNMET;
    }

    private static DoctorReport examine() {
        try (BlockingTaskExecutor executor = BlockingTaskExecutor.builder()
                .mode(ExecutionMode.VIRTUAL)
                .shutdownGracePeriod(Duration.ZERO)
                .domain("doctor", domain -> domain.taskTimeout(TASK_TIMEOUT))
                .build()) {
            try {
                boolean virtual = executor.submit("doctor", Doctor::sampleTask)
                        .completion()
                        .toCompletableFuture()
                        .join();
                return new DoctorReport(Jvm.current(), executor.resolution(), virtual, null);
            } catch (CompletionException e) {
                return new DoctorReport(Jvm.current(), executor.resolution(), false, e.getCause());
            }
        }
    }

    /** Blocks, so that a virtual thread has to leave its carrier and come back. Returns whether it ran on one. */
    private static boolean sampleTask() throws InterruptedException {
        Thread.sleep(1);
        return VirtualThreads.isVirtual(Thread.currentThread());
    }

    private static @Nullable String unmetRequirement(DoctorReport report, List<String> options) {
        if (report.taskFailure() != null) {
            return "The sample task failed; the report's `task` entry says why.";
        }
        if (options.contains("--require-virtual") && !report.virtualThreads()) {
            return "--require-virtual is not met: see fallback-reason.";
        }
        if (options.contains("--require-multi-release") && report.resolution().adapter() == Adapter.REFLECTIVE) {
            return "--require-multi-release is not met: the JAR has lost `Multi-Release: true` or META-INF/versions.";
        }
        if (options.contains("--strict") && !report.risks().warnings().isEmpty()) {
            return "--strict is not met: see warning.";
        }
        return null;
    }
}
