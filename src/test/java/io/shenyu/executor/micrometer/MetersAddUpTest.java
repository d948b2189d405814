package io.shenyu.executor.micrometer;

import static io.shenyu.executor.reactor.Fixtures.PATIENCE;
import static io.shenyu.executor.reactor.Fixtures.awaitThat;
import static org.assertj.core.api.Assertions.assertThat;

import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.composite.CompositeMeterRegistry;
import io.micrometer.core.instrument.config.MeterFilter;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import io.shenyu.executor.BlockingTaskExecutor;
import io.shenyu.executor.Domain;
import io.shenyu.executor.ExecutionMode;
import io.shenyu.executor.reactor.Fixtures;
import io.shenyu.executor.reactor.HeldTask;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Meters that filters, or several executors, give the same name and tags. */
class MetersAddUpTest {
    private final PrometheusMeterRegistry registry = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
    private final HeldTask<String> held = new HeldTask<>();
    private final List<BlockingTaskExecutor> executors = new ArrayList<>();

    @AfterEach
    void close() {
        held.finish(null);
        executors.forEach(BlockingTaskExecutor::close);
    }

    @ParameterizedTest
    @ValueSource(strings = {"outcome", "reason", "domain", "mode", "outcome,reason,domain,mode"})
    void withoutATag(String tags) {
        registry.config().meterFilter(MeterFilter.ignoreTags(tags.split(",")));

        load(boundTo(registry));

        assertLoads(1, registry);
    }

    @Test
    void withoutTagsInOneMemberOfAComposite() {
        var unfiltered = new SimpleMeterRegistry();
        registry.config().meterFilter(MeterFilter.ignoreTags("domain", "outcome"));
        var all = new CompositeMeterRegistry().add(unfiltered).add(new CompositeMeterRegistry().add(registry));
        all.config().commonTags("application", "gateway").meterFilter(MeterFilter.ignoreTags("reason"));

        load(boundTo(all));

        assertLoads(1, registry);
        assertLoads(1, unfiltered);
        assertThat(registry.scrape())
                .contains("shenyu_blocking_completed_total{application=\"gateway\",mode=\"platform\"} 6");
        assertThat(sum(unfiltered, "shenyu.blocking.active", "domain", "a")).isEqualTo(1);
    }

    @Test
    void inAMemberThatJoinsTheCompositeLater() {
        var all = new CompositeMeterRegistry();
        all.config().meterFilter(MeterFilter.ignoreTags("domain", "outcome"));
        BlockingTaskExecutor first = boundTo(all);
        all.add(registry);

        load(first);

        assertLoads(1, registry);
    }

    @Test
    void underANewName() {
        registry.config().meterFilter(new MeterFilter() {
            @Override
            public Meter.Id map(Meter.Id id) {
                return id.withName(id.getName().replaceAll("shenyu.blocking.(active|pending)$", "calls.held"));
            }
        });

        load(boundTo(registry));

        assertThat(sum(registry, "calls.held", "domain", "a")).isEqualTo(2);
    }

    @Test
    void aDeniedMeterStaysOutOfEveryMemberAndHarmsNoOther() {
        registry.config().meterFilter(MeterFilter.ignoreTags("domain"));
        var all = new CompositeMeterRegistry().add(registry);
        all.config().meterFilter(MeterFilter.deny(id -> "b".equals(id.getTag("domain"))));
        registry.config().meterFilter(MeterFilter.denyNameStartsWith("shenyu.blocking.pending"));

        load(boundTo(all));

        assertThat(registry.scrape()).doesNotContain("shenyu_blocking_pending");
        assertThat(sum(registry, "shenyu.blocking.submitted")).isEqualTo(5);
        assertThat(sum(registry, "shenyu.blocking.execution")).isEqualTo(2);
    }

    @Test
    void ofTwoExecutorsWithTheSameDomains() {
        load(boundTo(registry));
        load(boundTo(registry));

        assertLoads(2, registry);
    }

    @Test
    void anExecutorThatIsBoundTwiceCountsOnce() {
        BlockingTaskExecutor executor = boundTo(registry);
        new BlockingTaskMetrics(executor).bindTo(registry);

        load(executor);

        assertLoads(1, registry);
    }

    @Test
    void aClearedRegistryCanBeBoundAgain() {
        BlockingTaskExecutor executor = boundTo(registry);
        registry.clear();
        new BlockingTaskMetrics(executor).bindTo(registry);

        load(executor);

        assertLoads(1, registry);
    }

    @Test
    void aClosedExecutorIsNotKeptAliveAndItsCountsStay() {
        run(boundTo(registry).domain("a"), () -> "value");
        var closed = new WeakReference<>(executors.get(0).domain("a"));
        executors.remove(0).close();

        awaitCollection(closed);
        run(boundTo(registry).domain("a"), () -> "value");

        assertThat(sum(registry, "shenyu.blocking.submitted")).isEqualTo(2);
        assertThat(sum(registry, "shenyu.blocking.active.limit")).isEqualTo(2);
    }

    @Test
    void aRegistryIsNotKeptAlive() {
        awaitCollection(usedAndDropped(new CompositeMeterRegistry().add(new SimpleMeterRegistry())));
    }

    private WeakReference<?> usedAndDropped(MeterRegistry target) {
        boundTo(target);
        executors.remove(0).close();
        return new WeakReference<>(target);
    }

    private BlockingTaskExecutor boundTo(MeterRegistry target) {
        BlockingTaskExecutor executor = Fixtures.executorIn(ExecutionMode.PLATFORM)
                .domain("a", it -> it.maxConcurrency(1).maxPendingTasks(1).taskTimeout(PATIENCE))
                .domain("b", it -> it.maxConcurrency(1).maxPendingTasks(1).taskTimeout(PATIENCE))
                .build();
        executors.add(executor);
        new BlockingTaskMetrics(executor).bindTo(target);
        return executor;
    }

    /** In each domain one task succeeds, one fails, one runs, one waits and one is rejected. */
    private void load(BlockingTaskExecutor executor) {
        for (Domain domain : executor.domains()) {
            run(domain, () -> "value");
            run(domain, () -> Integer.parseInt("none"));
            for (int i = 0; i < 3; i++) {
                domain.submit(held);
            }
        }
    }

    private static void assertLoads(int loads, MeterRegistry registry) {
        assertThat(sum(registry, "shenyu.blocking.submitted")).isEqualTo(10 * loads);
        assertThat(sum(registry, "shenyu.blocking.completed")).isEqualTo(6 * loads);
        assertThat(sum(registry, "shenyu.blocking.execution")).isEqualTo(4 * loads);
        assertThat(sum(registry, "shenyu.blocking.queue.wait")).isEqualTo(4 * loads);
        assertThat(List.of("rejections", "active", "pending", "active.limit", "pending.limit"))
                .allSatisfy(name ->
                        assertThat(sum(registry, "shenyu.blocking." + name)).isEqualTo(2 * loads));
    }

    /** A timer's first measurement is its count. */
    private static double sum(MeterRegistry registry, String name, String... tags) {
        return registry.get(name).tags(tags).meters().stream()
                .mapToDouble(meter -> meter.measure().iterator().next().getValue())
                .sum();
    }

    private static void run(Domain domain, Callable<?> task) {
        assertThat(domain.submit(task).termination()).succeedsWithin(PATIENCE);
    }

    private static void awaitCollection(WeakReference<?> reference) {
        awaitThat(() -> {
            System.gc();
            return reference.refersTo(null);
        });
    }
}
