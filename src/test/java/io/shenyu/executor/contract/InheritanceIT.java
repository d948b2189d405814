package io.shenyu.executor.contract;

import static io.shenyu.executor.contract.Outcomes.await;
import static io.shenyu.executor.contract.Outcomes.eventually;
import static io.shenyu.executor.contract.Outcomes.inBackground;
import static io.shenyu.executor.contract.Outcomes.resultOf;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.shenyu.executor.ContextPropagator;
import io.shenyu.executor.Domain;
import io.shenyu.executor.TaskHandle;
import java.lang.ref.Reference;
import java.lang.ref.WeakReference;
import java.security.PrivilegedAction;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.UnaryOperator;
import javax.security.auth.Subject;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledForJreRange;
import org.junit.jupiter.api.condition.JRE;

/** Nothing of one caller reaches another through a thread, a callback or a shared object. */
class InheritanceIT extends Contract {
    private static final ThreadLocal<Object> USER = new ThreadLocal<>();

    @Test
    @SuppressWarnings("removal")
    @EnabledForJreRange(max = JRE.JAVA_22, disabledReason = "threads no longer inherit a subject")
    void aWorkerDoesNotRunAsWhoeverStartedIt() {
        var domain = domain(1, 0);
        PrivilegedAction<TaskHandle<Subject>> submit =
                () -> domain.submit(() -> Subject.getSubject(java.security.AccessController.getContext()));

        assertThat(resultOf(Subject.doAs(new Subject(), submit))).isNull();
        assertThat(resultOf(submit.run())).isNull();
    }

    @Test
    @SuppressWarnings("ThreadPriorityCheck")
    void aWorkerTakesNeitherGroupNorPriorityAndKeepsNoClassLoaderAlive() throws InterruptedException {
        var domain = domain(1, 0);
        var group = new ThreadGroup("caller");
        group.setMaxPriority(Thread.MIN_PRIORITY);
        var task = held();
        List<Reference<?>> loaders = new ArrayList<>();
        var caller = new Thread(group, () -> {
            var loader = new ClassLoader() {};
            loaders.add(new WeakReference<>(loader));
            Thread.currentThread().setContextClassLoader(loader);
            task.startIn(domain);
            Thread.currentThread().setContextClassLoader(null);
        });

        caller.start();
        caller.join();

        assertThat(await(task.started()).getPriority()).isEqualTo(Thread.NORM_PRIORITY);
        assertThat(await(task.started()).getThreadGroup()).isNotSameAs(group);
        Jvm.awaitCollected(loaders);
    }

    @Test
    void aFallbackNeverRunsAsWhoeverCancelled() {
        var domain = carrying(ContextPropagator.of(USER));
        List<TaskHandle<?>> alices = List.of(
                held().startIn(domain).handle(),
                TaskHandle.all(List.of(held().startIn(domain).handle())));
        var fallbacks = alices.stream()
                .map(task -> task.completion().handle((result, failure) -> domain.submit(USER::get)))
                .toList();

        USER.set("bob");
        alices.forEach(TaskHandle::cancel);
        USER.remove();

        assertThat(fallbacks).map(fallback -> resultOf(await(fallback))).containsOnlyNulls();
    }

    @Test
    void aCancelledHandleIsDoneAtOnceWhileItsCallbacksWaitForAThread() throws ReflectiveOperationException {
        var domain = domain(1, 100);
        var callbacks = gate();
        held().startIn(domain);
        CompletableFuture<?> last = null;
        for (int i = 0; i <= 64; i++) {
            callbacks.awaitArrivals(i);
            last = domain.submit(held()).completion().toCompletableFuture();
            var unused = last.whenComplete((result, failure) -> callbacks.pass());
            assertThat(last.cancel(true)).isTrue();
        }

        assertThat(last).isDone().isCancelled().isCompletedExceptionally();
        assertThatThrownBy(last::join).isInstanceOf(CancellationException.class);
        assertThatThrownBy(last::get).isInstanceOf(CancellationException.class);
        if (Jvm.HAS_VIRTUAL_THREADS) {
            assertThat(Future.class.getMethod("state").invoke(last)).hasToString("CANCELLED");
        }
    }

    @Test
    void aCallbackThatRacesACancelOrAJoinRunsOnNeitherThread() {
        var domain = domain(2, 100_000);
        var offered = new AtomicReference<TaskHandle<?>>();
        var strays = new AtomicInteger();
        var over = new AtomicBoolean();
        var bob = inBackground(() -> {
            USER.set("bob");
            for (int i = 0; !over.get(); i++) {
                TaskHandle<?> task = offered.getAndSet(null);
                if (task != null && i % 2 == 0) {
                    task.cancel();
                } else if (task != null) {
                    task.completion().toCompletableFuture().join();
                }
            }
        });

        for (int i = 0; i < 20_000; i++) {
            var task = domain.submit(() -> "quick");
            offered.set(task);
            task.completion().handle((result, failure) -> strays.addAndGet(USER.get() == null ? 0 : 1));
        }
        over.set(true);
        await(bob);
        closeAndAudit();

        assertThat(strays).hasValue(0);
    }

    @Test
    void aWaiterDoesNotWaitForACallbackThatWasAttachedLater() {
        var task = held().startIn(domain(1, 0));
        var future = task.handle().completion().toCompletableFuture();
        var waiter = new CompletableFuture<Thread>();
        var joined = inBackground(() -> {
            waiter.complete(Thread.currentThread());
            future.join();
        });
        eventually(() -> assertThat(await(waiter).getState()).isEqualTo(Thread.State.WAITING));
        var unused = future.thenRun(gate()::pass);

        task.release();

        await(joined);
    }

    @Test
    void aPlainCollectionIsCopiedSoThatItsOwnerMayRefillIt() {
        var domain = carrying(ContextPropagator.of(USER));
        var byLength = new TreeSet<>(Comparator.comparingInt(String::length));
        byLength.addAll(List.of("alice", "bo"));
        var map = new LinkedHashMap<>(Map.of("user", "alice"));
        var list = new ArrayList<>(List.of("alice"));

        assertThat(seenAfter(domain, map, map::clear))
                .isInstanceOf(LinkedHashMap.class)
                .hasToString("{user=alice}");
        assertThat(seenAfter(domain, list, list::clear)).hasToString("[alice]");
        assertThat(seenAfter(domain, byLength, byLength::clear)).hasToString("[bo, alice]");
    }

    @Test
    void anythingElseIsSharedAndSoIsWhatIdentityCarries() {
        var concurrent = new ConcurrentHashMap<>();
        var plain = new HashMap<>();

        assertThat(seenAfter(carrying(ContextPropagator.of(USER)), concurrent, () -> {}))
                .isSameAs(concurrent);
        assertThat(seenAfter(carrying(ContextPropagator.of(USER, UnaryOperator.identity())), plain, () -> {}))
                .isSameAs(plain);
    }

    private Domain carrying(ContextPropagator propagator) {
        return build(builder().addPropagator(propagator).domain("db", limits(4, 0)))
                .domain("db");
    }

    private Object seenAfter(Domain domain, Object value, Runnable nextRequest) {
        USER.set(value);
        var task = held().then(USER::get).submitTo(domain);
        USER.remove();
        nextRequest.run();
        task.release();
        return resultOf(task.handle());
    }
}
