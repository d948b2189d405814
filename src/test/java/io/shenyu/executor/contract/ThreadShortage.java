package io.shenyu.executor.contract;

import static io.shenyu.executor.TaskRejectedException.Reason.NO_THREAD;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.shenyu.executor.BlockingTaskExecutor;
import io.shenyu.executor.Domain;
import io.shenyu.executor.ExecutionMode;
import io.shenyu.executor.TaskContext;
import io.shenyu.executor.TaskHandle;
import io.shenyu.executor.TaskOptions;
import io.shenyu.executor.TaskRejectedException;
import io.shenyu.executor.TaskTimeoutException;
import io.shenyu.executor.jdbc.GuardedDataSource;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.stream.Stream;
import javax.sql.DataSource;

/**
 * For a while the JVM can start no thread. The program caps its own address space so that no further stack fits, which
 * takes Linux and {@link #JVM_OPTIONS}.
 */
final class ThreadShortage extends ChildProgram {
    static final List<String> JVM_OPTIONS = List.of("-Xss1g", "-Xmx64m", "-XX:+UseSerialGC", "-Xlog:disable");

    private static final long ROOM_FOR_ALL_BUT_A_STACK = 768 << 20;

    enum Scenario {
        WITH_NO_WORKER_A_TASK_IS_REJECTED,
        TASKS_WAIT_FOR_THE_WORKER_THAT_THERE_IS,
        A_TIMEOUT_STILL_STOPS_ITS_TASK,
        A_QUERY_IS_CANCELLED_ONCE_A_THREAD_CAN_START
    }

    @Override
    void run(BlockingTaskExecutor executor, List<String> arguments) throws Exception {
        Domain domain = executor.domain("db");
        switch (Scenario.valueOf(arguments.get(0))) {
            case WITH_NO_WORKER_A_TASK_IS_REJECTED -> withNoWorker(domain);
            case TASKS_WAIT_FOR_THE_WORKER_THAT_THERE_IS -> withOneWorker(domain);
            case A_TIMEOUT_STILL_STOPS_ITS_TASK -> timeOut(domain);
            case A_QUERY_IS_CANCELLED_ONCE_A_THREAD_CAN_START -> cancelQuery(domain);
        }
        expect("the domain tries to start threads again");
        until(() -> failureOf(domain.submit(() -> "ran")) == null);
    }

    /** In virtual mode the task may run, or wait. It would be the JVM's first virtual thread, unless the build started one. */
    private static void withNoWorker(Domain domain) throws Exception {
        try (var shortage = shortage()) {
            expect("the task is rejected, and charged nothing");
            var task = domain.submit(() -> "ran", TaskOptions.defaults().withRetainedBytes(10));
            if (domain.mode() == ExecutionMode.PLATFORM) {
                check(failureOf(task) instanceof TaskRejectedException rejection
                        && rejection.reason() == NO_THREAD
                        && rejection.getCause() instanceof OutOfMemoryError);
                until(() -> domain.stats().rejected() == 1 && domain.stats().retainedBytes() == 0);
            }
        }
    }

    private static void withOneWorker(Domain domain) throws Exception {
        var release = new CountDownLatch(1);
        var started = new CountDownLatch(1);
        domain.submit(() -> {
            started.countDown();
            release.await();
            return "first";
        });
        started.await();
        try (var shortage = shortage()) {
            expect("a hundred tasks run on the one worker");
            var tasks =
                    Stream.generate(() -> domain.submit(() -> "ran")).limit(100).toList();
            release.countDown();
            check(tasks.stream().allMatch(task -> failureOf(task) == null));
        }
    }

    private static void timeOut(Domain domain) throws Exception {
        var hooked = new CountDownLatch(1);
        domain.call(() -> "leaves a worker");
        try (var shortage = shortage()) {
            expect("a task times out, its hook runs, and it is interrupted");
            TaskHandle<Object> task;
            do {
                task = domain.submit(
                        () -> {
                            TaskContext.current().onCancel(hooked::countDown);
                            return BLOCK.call();
                        },
                        withinMillis(100));
                check(failureOf(task) instanceof TaskTimeoutException);
            } while (!((TaskTimeoutException) failureOf(task)).started());
            hooked.await();
            task.termination().toCompletableFuture().join();
        }
    }

    /** This JVM has no driver. One object stands in for the pool, its connection and a query that only a cancel ends. */
    private static void cancelQuery(Domain domain) throws Exception {
        var executing = new CountDownLatch(1);
        var cancelled = new CountDownLatch(1);
        InvocationHandler driver = (self, method, arguments) -> switch (method.getName()) {
            case "execute" -> {
                executing.countDown();
                cancelled.await();
                throw new SQLException("cancelled");
            }
            case "cancel" -> {
                cancelled.countDown();
                yield null;
            }
            default -> method.getReturnType() == boolean.class ? true : self;
        };
        Class<?>[] types = {DataSource.class, Connection.class, Statement.class};
        DataSource source = GuardedDataSource.of(
                (DataSource) Proxy.newProxyInstance(ThreadShortage.class.getClassLoader(), types, driver));
        var task = domain.submit(() -> source.getConnection().createStatement().execute("SELECT 1"));
        executing.await();
        try (var shortage = shortage()) {
            expect("no cancel can be sent for 300 ms");
            task.cancel();
            check(!cancelled.await(300, MILLISECONDS));
        }
        expect("the query is cancelled");
        task.termination().toCompletableFuture().join();
    }

    private static AutoCloseable shortage() throws Exception {
        long kilobytes = Files.readAllLines(Path.of("/proc/self/status")).stream()
                .filter(line -> line.startsWith("VmSize:"))
                .mapToLong(line -> Long.parseLong(line.replaceAll("\\D", "")))
                .sum();
        limitAddressSpace(Long.toString(kilobytes * 1_024 + ROOM_FOR_ALL_BUT_A_STACK));
        expect("no thread can start");
        check(!canStartThread());
        return () -> limitAddressSpace("unlimited");
    }

    private static boolean canStartThread() {
        try {
            startDaemon(() -> {});
            return true;
        } catch (OutOfMemoryError expected) {
            return false;
        }
    }

    private static void limitAddressSpace(String bytes) throws Exception {
        expect("prlimit sets the limit");
        var prlimit =
                new ProcessBuilder("prlimit", "--pid=" + ProcessHandle.current().pid(), "--as=" + bytes + ":");
        check(prlimit.inheritIO().start().waitFor() == 0);
    }
}
