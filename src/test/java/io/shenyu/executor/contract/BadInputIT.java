package io.shenyu.executor.contract;

import static io.shenyu.executor.contract.Outcomes.resultOf;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatNullPointerException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.shenyu.executor.ContextPropagator;
import io.shenyu.executor.Domain;
import io.shenyu.executor.TaskHandle;
import io.shenyu.executor.TaskOptions;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;

/** Clause 1, Admission: bad input throws at once, names the setting and what is allowed, and is not counted. */
class BadInputIT extends Contract {

    @Test
    void aNullArgumentToSubmitIsNamed() {
        var executor = executor(1, 0);
        var domain = executor.domain("db");

        refusesNull("domain", () -> executor.submit(null, () -> 1));
        refusesNull("task", () -> executor.submit("db", null));
        refusesNull("timeout", () -> executor.submit("db", () -> 1, null));
        refusesNull("task", () -> domain.submit(null));
        refusesNull("options", () -> domain.submit(() -> 1, null));

        assertThat(domain.stats().submitted()).isZero();
    }

    @Test
    void aNullSettingIsNamed() {
        refusesNull("mode", () -> builder().mode(null));
        refusesNull("fallback", () -> builder().fallback(null));
        refusesNull("shutdownGracePeriod", () -> builder().shutdownGracePeriod(null));
        refusesNull("propagator", () -> builder().addPropagator(null));
        refusesNull("name", () -> builder().domain(null, limits(1, 0)));
        refusesNull("settings", () -> builder().domain("db", null));
        refusesNull("taskTimeout", () -> domain(1, 0, domain -> domain.taskTimeout(null)));
        refusesNull("mode", () -> domain(1, 0, domain -> domain.mode(null)));
        refusesNull("timeout", () -> TaskOptions.defaults().withTimeout(null));
        refusesNull("disposer", () -> TaskOptions.defaults().withDisposer(null));
        refusesNull("listener", () -> executor(1, 0).addListener(null));
        refusesNull("local", () -> ContextPropagator.of(null));
        refusesNull("hook", () -> held().startIn(domain(1, 0)).context().onCancel(null));
    }

    @Test
    void anInvalidSettingIsNamedWithWhatIsAllowed() {
        refuses(() -> domain(0, 0), "maxConcurrency", "db", "at least 1");
        refuses(() -> domain(1, -1), "maxPendingTasks", "db", "at least 0");
        refuses(() -> domain(1, 0, domain -> domain.maxRetainedBytes(-1)), "maxRetainedBytes", "db", "at least");
        refuses(() -> domain(1, 0, domain -> domain.taskTimeout(Duration.ZERO)), "taskTimeout", "db", "positive");
        refuses(() -> builder().shutdownGracePeriod(Duration.ofNanos(-1)), "shutdownGracePeriod", "zero or more");
        refuses(() -> TaskOptions.defaults().withRetainedBytes(-1), "retainedBytes", "at least 0");
    }

    @Test
    void anUnknownDomainIsNamedWithTheKnownOnes() {
        var executor = executor(1, 0);

        refuses(() -> executor.submit("orders", () -> 1), "orders", "db");
        refuses(() -> executor.domain("DBs"), "DBs", "db");
    }

    @Test
    void aDomainAnswersToEachSpellingOfItsNameAndHasNoTwin() {
        var executor = build(builder().domain("orders-db", limits(1, 0)));

        assertThat(Stream.of("ordersDb", "ORDERS_DB", "orders.db").map(executor::domain))
                .containsOnly(executor.domain("orders-db"));
        refuses(
                () -> builder().domain("orders-db", limits(1, 0)).domain("ordersdb", limits(1, 0)),
                "ordersdb",
                "orders-db");
    }

    @Test
    void aDuplicateDomainIsRefused() {
        refuses(() -> builder().domain("db", limits(1, 0)).domain("db", limits(2, 0)), "db", "unique");
    }

    @Test
    void aDomainNameMustMatchThePattern() {
        for (var name : List.of("", "Db", "1db", "-db", "d b", "d_b", "d.b", "db\n", "dé", "d".repeat(64))) {
            refuses(() -> builder().domain(name, limits(1, 0)), "[a-z][a-z0-9-]{0,62}");
        }
        for (var name : List.of("d", "order-db-2", "d".repeat(63))) {
            assertThat(build(builder().domain(name, limits(1, 0))).domain(name).name())
                    .isEqualTo(name);
        }
    }

    @Test
    void aBadNameCannotForgeALogLine() {
        var forged = "db\nSEVERE: forged";

        assertThatThrownBy(() -> builder().domain(forged, limits(1, 0))).hasMessageNotContaining("\n");
        assertThatThrownBy(() -> executor(1, 0).domain(forged)).hasMessageNotContaining("\n");
    }

    @Test
    void anInvalidResizeChangesNothing() {
        var domain = domain(2, 3);

        refuses(() -> domain.resize(0, 9), "maxConcurrency", "at least 1");
        refuses(() -> domain.resize(9, -1), "maxPendingTasks", "at least 0");

        assertThat(domain).returns(2, Domain::maxConcurrency).returns(3, Domain::maxPendingTasks);
    }

    @Test
    void aFanOutRefusesANullAndLeavesTheOtherChildrenAlone() {
        var child = held().startIn(domain(1, 0));
        var withNull = Arrays.asList(child.handle(), null);

        refusesNull("tasks", () -> TaskHandle.all(null));
        refusesNull("tasks", () -> TaskHandle.firstSuccess(null));
        refusesNull("tasks", () -> TaskHandle.all(withNull));
        refusesNull("tasks", () -> TaskHandle.firstSuccess(withNull));

        child.release();
        assertThat(resultOf(child.handle())).isEqualTo("done");
    }

    private static void refusesNull(String name, ThrowingCallable call) {
        assertThatNullPointerException()
                .isThrownBy(call)
                .withMessageContaining(name)
                .withMessageNotContaining("Cannot invoke");
    }

    private static void refuses(ThrowingCallable call, String... words) {
        assertThatIllegalArgumentException().isThrownBy(call).withMessageContainingAll(words);
    }
}
