package io.shenyu.executor.dubbo;

import static org.assertj.core.api.Assertions.assertThat;

import io.shenyu.executor.TaskHandle;
import io.shenyu.executor.TaskTimeoutException;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.logging.Logger;
import java.util.stream.Stream;
import org.apache.dubbo.config.ReferenceConfig;
import org.apache.dubbo.rpc.RpcException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Cold references, in domains that interrupt. */
class SetUpTest extends DubboFixture {
    private static final InheritableThreadLocal<String> USER = new InheritableThreadLocal<>();

    private final SlowReference slow = new SlowReference();

    @AfterEach
    void letSetUpEnd() {
        slow.mayEnd.countDown();
    }

    @Test
    void setUpIsOffTheSubmitterAndTheSlotIsFreeWhileTheReplyIsAwaited() throws Exception {
        provider.stall(name);

        var sending = oneSlot.submit(DubboTask.of(slow, greeter -> greeter.greetAsync(name)));

        until(() -> slow.threads.size() == 1);
        assertThat(oneSlot.stats().active()).isOne();
        assertThat(slow.threads.get(0).getName()).startsWith("shenyu-blocking-dubbo-set-up#");
        slow.mayEnd.countDown();
        var reply = resultOf(sending);
        assertThat(oneSlot.stats().active()).isZero();
        var next = oneSlot.submit(DubboTask.of(slow, greeter -> greeter.greet("next")));
        assertThat(resultOf(next)).isEqualTo("Hello next");
        assertThat(reply).isNotDone();
        provider.release();
        assertThat(await(reply)).isEqualTo("Hello " + name);
    }

    @Test
    void manyRequestsInSeveralDomainsShareOneSetUp() throws Exception {
        var tasks = Stream.concat(
                        Stream.generate(() -> domain.submit(greeting())).limit(40),
                        Stream.of(oneSlot.submit(greeting())))
                .toList();
        until(() -> domain.runningTasks().size() == 40 && !slow.threads.isEmpty());

        slow.mayEnd.countDown();

        assertThat(resultOf(TaskHandle.all(tasks))).containsOnly("Hello " + name);
        assertThat(slow.threads).hasSize(1);
        assertThat(executions()).isEqualTo(41);
    }

    @Test
    void aDeadlineLetsSetUpFinishAndSendsNothing() throws Exception {
        var task = domain.submit(greeting(), within(600));

        assertThat(failureOf(task)).isInstanceOf(TaskTimeoutException.class);

        assertSetUpOutlives(task);
    }

    @Test
    void aClientThatLeavesLetsSetUpFinishAndSendsNothing() throws Exception {
        var task = domain.submit(greeting());
        until(() -> slow.threads.size() == 1);

        task.cancel();

        assertSetUpOutlives(task);
    }

    @Test
    void tasksThatLeaveASetUpLogNoFailureUnlessItFails() throws Exception {
        Logger logger = Logger.getLogger("io.shenyu.executor");
        List<Throwable> logged = new CopyOnWriteArrayList<>();
        logger.setFilter(record -> record.getThrown() == null || !logged.add(record.getThrown()));
        try {
            var failing = new SlowReference();
            failing.config.setUrl(Loopback.url(Loopback.freePort()));
            for (SlowReference reference : List.of(slow, failing)) {
                var first = domain.submit(DubboTask.of(reference, greeter -> greeter.greet(name)));
                until(() -> reference.threads.size() == 1);
                await(domain.submit(DubboTask.of(reference, greeter -> greeter.greet(name)), within(100))
                        .termination());
                first.cancel();
                reference.mayEnd.countDown();
                await(first.termination());
            }

            until(() -> !logged.isEmpty());
            assertThat(logged).singleElement().isInstanceOf(RpcException.class);
        } finally {
            logger.setFilter(null);
        }
    }

    @Test
    @SuppressWarnings("ThreadPriorityCheck")
    void setUpInheritsNothingFromTheTaskThatStartsIt() throws Exception {
        var seen = new CompletableFuture<List<Object>>();
        var reference = new LazyReference<String>() {
            @Override
            public Optional<String> find() {
                return Optional.empty();
            }

            @Override
            public String setUp() {
                Thread thread = Thread.currentThread();
                seen.complete(
                        List.of(String.valueOf(USER.get()), thread.getPriority(), thread.getContextClassLoader()));
                return "service";
            }
        };

        domain.submit(() -> {
            USER.set("alice");
            Thread.currentThread().setPriority(Thread.MIN_PRIORITY);
            return DubboTask.of(reference, service -> service).call();
        });

        assertThat(await(seen))
                .containsExactly(
                        "null", Thread.NORM_PRIORITY, Thread.currentThread().getContextClassLoader());
    }

    @Test
    void aRefusedConnectionFailsTheCallAndTheNextOneTriesAgain() throws Exception {
        var reference = coldReference(Greeter.class);
        reference.setUrl(Loopback.url(Loopback.freePort()));
        var greeting = DubboTask.of(reference, greeter -> greeter.greet(name));

        assertThat(failureOf(oneSlot.submit(greeting)))
                .isInstanceOf(RpcException.class)
                .hasStackTraceContaining("Connection refused");

        reference.setUrl(Loopback.url(provider.port));
        assertThat(resultOf(oneSlot.submit(greeting))).isEqualTo("Hello " + name);
    }

    @Test
    void anUncheckedReferenceToARefusingPortFailsAtTheCall() throws Exception {
        var reference = coldReference(Greeter.class);
        reference.setUrl(Loopback.url(Loopback.freePort()));
        reference.setCheck(false);

        assertThat(failureOf(oneSlot.submit(DubboTask.of(reference, greeter -> greeter.greet(name)))))
                .isInstanceOf(RpcException.class);
        assertThat(oneSlot.stats().active()).isZero();
        reference.destroy();
    }

    private void assertSetUpOutlives(TaskHandle<?> first) throws Exception {
        var waiter = domain.submit(greeting(), within(100));
        await(waiter.termination());
        assertThat(domain.stats().active()).as("the first task's slot").isOne();

        slow.mayEnd.countDown();
        await(first.termination());

        assertThat(executions()).isZero();
        assertThat(slow.find()).isPresent();
        assertThat(resultOf(domain.submit(greeting()))).isEqualTo("Hello " + name);
        assertThat(slow.threads).hasSize(1);
    }

    private Callable<String> greeting() {
        return DubboTask.of(slow, greeter -> greeter.greet(name));
    }

    /** A real reference whose set-up first waits for a latch, and fails if it is interrupted there. */
    private static final class SlowReference implements LazyReference<Greeter> {
        final CountDownLatch mayEnd = new CountDownLatch(1);
        final List<Thread> threads = new CopyOnWriteArrayList<>();
        private final ReferenceConfig<Greeter> config = coldReference(Greeter.class);

        @Override
        public Optional<Greeter> find() {
            return new ConfiguredReference<>(config).find();
        }

        @Override
        public Greeter setUp() throws InterruptedException {
            threads.add(Thread.currentThread());
            mayEnd.await();
            return config.get();
        }
    }
}
