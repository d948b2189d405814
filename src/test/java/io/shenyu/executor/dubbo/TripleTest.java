package io.shenyu.executor.dubbo;

import static org.assertj.core.api.Assertions.assertThat;

import io.shenyu.executor.TaskTimeoutException;
import java.io.IOException;
import java.util.concurrent.Callable;
import org.apache.dubbo.config.ReferenceConfig;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** A Triple reference with no timeout set, which waits three seconds where the {@code dubbo} protocol waits one. */
class TripleTest extends DubboFixture {
    private static Provider triple;
    private static ReferenceConfig<Greeter> reference;

    @BeforeAll
    static void startTriple() throws IOException {
        if (triple == null) {
            triple = new Provider("tri");
            reference = coldReference(Greeter.class);
            reference.setUrl(Loopback.url("tri", triple.port));
            reference.get().greet("warm-up");
            reference = coldReference(Greeter.class);
            reference.setUrl(Loopback.url("tri", triple.port));
            reference.setTimeout(null);
            reference.get();
        }
    }

    @AfterEach
    void releaseTriple() {
        triple.release();
    }

    @Test
    void aStalledCallWaitsOnlyUntilTheDeadlineAndIsSentOnce() throws Exception {
        triple.stall(name);

        var task = domain.submit(greeting(), within(1_200));

        assertThat(failureOf(task)).isInstanceOf(TaskTimeoutException.class);
        await(task.termination());
        reference.get().greet("barrier");
        assertThat(triple.timeouts(name))
                .singleElement()
                .satisfies(millis -> assertThat(millis).isLessThanOrEqualTo(1_201));
    }

    @Test
    void aFarDeadlineLeavesEachProtocolItsOwnDefault() throws Exception {
        var plain = coldReference(Greeter.class);
        plain.setTimeout(null);
        plain.get();

        assertThat(resultOf(domain.submit(greeting()))).isEqualTo("Hello " + name);
        resultOf(domain.submit(DubboTask.of(plain, greeter -> greeter.greet(name)), within(2_900)));

        assertThat(triple.timeouts(name)).containsOnly(3_000L);
        assertThat(provider.timeouts(name)).containsOnly(1_000L);
    }

    private Callable<String> greeting() {
        return DubboTask.of(reference, greeter -> greeter.greet(name));
    }
}
