package io.shenyu.executor.contract;

import static io.shenyu.executor.ExecutionMode.PLATFORM;
import static io.shenyu.executor.ExecutionMode.VIRTUAL;
import static io.shenyu.executor.contract.Outcomes.resultOf;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.InstanceOfAssertFactories.STRING;

import io.shenyu.executor.BlockingTaskExecutor;
import io.shenyu.executor.Domain;
import io.shenyu.executor.ExecutionMode;
import io.shenyu.executor.Fallback;
import io.shenyu.executor.Resolution;
import java.util.Optional;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnJre;
import org.junit.jupiter.api.condition.JRE;

/** Clause 15, Mode. */
class ModeIT extends Contract {

    @Test
    void theModeIsResolvedAndLoggedOnceInBuild() {
        var executor = build(builder().domain("db", limits(1, 0)).domain("cache", limits(1, 0)));
        assertThat(log.messages()).singleElement(STRING).containsIgnoringCase(mode.name());

        executor.domains().forEach(domain -> resultOf(domain.submit(() -> "done")));

        assertThat(log.messages()).hasSize(1);
        assertThat(log.warnings()).isEmpty();
        assertThat(executor.resolution())
                .returns(mode, Resolution::requested)
                .returns(mode, Resolution::resolved)
                .returns(Optional.empty(), Resolution::fallbackReason);
    }

    @Test
    void theDefaultIsPlatform() {
        assertThat(build(BlockingTaskExecutor.builder().domain("db", domain -> {}))
                        .domain("db")
                        .mode())
                .isEqualTo(PLATFORM);
    }

    @Test
    void aDomainsOwnModeOverridesTheExecutors() {
        for (var own : modes()) {
            var domain = domain(1, 0, settings -> settings.mode(own));

            assertThat(domain.mode()).isEqualTo(own);
            assertThat(Jvm.kindOf(resultOf(domain.submit(Thread::currentThread))))
                    .isEqualTo(own);
        }
    }

    @Test
    @EnabledOnJre(JRE.JAVA_17)
    void withoutVirtualThreadsTheDefaultFallbackWarnsOnceWithTheTrueReason() {
        var executor = build(BlockingTaskExecutor.builder()
                .mode(VIRTUAL)
                .domain("db", limits(1, 0))
                .domain("cache", domain -> domain.mode(VIRTUAL)));

        assertThat(resultOf(executor.submit("db", () -> "done"))).isEqualTo("done");

        var reason = executor.resolution().fallbackReason().orElseThrow();
        assertThat(reason).contains("17", "21");
        assertThat(log.warnings()).singleElement(STRING).contains(reason);
        assertThat(executor.resolution())
                .returns(VIRTUAL, Resolution::requested)
                .returns(PLATFORM, Resolution::resolved);
        assertThat(executor.domains()).map(Domain::mode).containsOnly(PLATFORM);
    }

    @Test
    @EnabledOnJre(JRE.JAVA_17)
    void withoutVirtualThreadsFallbackFailThrowsAndStartsNothing() {
        assertThatIllegalStateException()
                .isThrownBy(() -> build(builder().mode(VIRTUAL).domain("db", limits(1, 0))))
                .withMessageContainingAll("17", "21");
        assertThatIllegalStateException().isThrownBy(() -> domain(1, 0, settings -> settings.mode(VIRTUAL)));

        assertThat(threads.names()).isEmpty();
    }

    @Test
    void anInvalidSettingIsNeverReportedAsAFallback() {
        for (var fallback : Fallback.values()) {
            assertThatIllegalArgumentException()
                    .isThrownBy(() ->
                            build(builder().mode(VIRTUAL).fallback(fallback).domain("db", limits(0, 0))))
                    .withMessageContaining("maxConcurrency");
        }

        assertThat(log.messages()).isEmpty();
    }

    @Test
    void noTaskMovesToTheOtherBackendUnderOverloadOrAfterFailures() {
        var domain = domain(2, 50);
        var kinds = new ConcurrentLinkedQueue<ExecutionMode>();

        var tasks = Stream.generate(() -> domain.submit(() -> {
                    kinds.add(Jvm.kindOf(Thread.currentThread()));
                    throw new UnsupportedOperationException("virtual threads");
                }))
                .limit(500)
                .toList();

        tasks.forEach(Outcomes::awaitTermination);
        assertThat(kinds).containsOnly(mode);
    }
}
