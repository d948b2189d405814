package io.shenyu.executor.contract;

import static io.shenyu.executor.contract.Outcomes.await;
import static io.shenyu.executor.contract.Outcomes.resultOf;
import static org.assertj.core.api.Assertions.assertThat;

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
import java.util.concurrent.ConcurrentHashMap;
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
    void aChildsFallbackNeverRunsAsWhoeverCancelledItsFanOut() {
        var domain = carrying(ContextPropagator.of(USER));
        var child = held().startIn(domain).handle();
        var fanOut = TaskHandle.all(List.of(child));
        var fallback = child.completion().handle((result, failure) -> domain.submit(USER::get));

        USER.set("bob");
        fanOut.cancel();
        USER.remove();

        assertThat(resultOf(await(fallback))).isNull();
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
