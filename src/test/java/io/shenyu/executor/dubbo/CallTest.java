package io.shenyu.executor.dubbo;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatNullPointerException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.concurrent.CompletableFuture;
import org.apache.dubbo.config.ReferenceConfig;
import org.apache.dubbo.remoting.TimeoutException;
import org.apache.dubbo.rpc.RpcContext;
import org.apache.dubbo.rpc.service.GenericService;
import org.junit.jupiter.api.Test;

/** Values and failures, for each way to call Dubbo. */
class CallTest extends DubboFixture {
    private static final String[] ONE_STRING = {"java.lang.String"};

    @Test
    void aSynchronousCallReturnsItsValue() throws Exception {
        Greeter ready = warm.get();

        var byReference = domain.submit(DubboTask.of(warm, greeter -> greeter.greet(name)));
        var byProxy = domain.submit(DubboTask.of(() -> ready.greet(name)));

        assertThat(resultOf(byReference)).isEqualTo("Hello " + name);
        assertThat(resultOf(byProxy)).isEqualTo("Hello " + name);
        assertThat(executions()).isEqualTo(2);
    }

    @Test
    void aBusinessFailurePassesUnchangedAndIsNotRetried() {
        var task = domain.submit(DubboTask.of(warm, greeter -> {
            greeter.refuse(name);
            return "accepted";
        }));

        assertThat(failureOf(task)).isInstanceOf(IllegalArgumentException.class).hasMessage(name);
        assertThat(executions()).isOne();
    }

    @Test
    void genericCallsWorkSynchronouslyAndAsynchronously() throws Exception {
        var generic = coldReference(GenericService.class);
        Object[] arguments = {name};

        var sync = domain.submit(DubboTask.of(generic, service -> service.$invoke("greet", ONE_STRING, arguments)));
        var async =
                domain.submit(DubboTask.of(generic, service -> service.$invokeAsync("greet", ONE_STRING, arguments)));

        assertThat(resultOf(sync)).isEqualTo("Hello " + name);
        assertThat(await(resultOf(async))).isEqualTo("Hello " + name);
    }

    @Test
    void anAsyncReferenceHandsOverItsFutureAndKeepsItsOwnTimeout() throws Exception {
        var reference = coldReference(Greeter.class);
        reference.setAsync(true);
        reference.get();
        provider.stall(name);

        CompletableFuture<String> reply = resultOf(domain.submit(
                DubboTask.of(reference, greeter -> {
                    greeter.greet(name);
                    return RpcContext.getServiceContext().<String>getCompletableFuture();
                }),
                within(10_000)));

        assertThat(reply).isNotDone();
        provider.release();
        assertThat(await(reply)).isEqualTo("Hello " + name);
        assertThat(provider.timeouts(name)).containsExactly(LONG.toMillis());
    }

    @Test
    void dubbosTimeoutBoundsAnAsynchronousReply() throws Exception {
        provider.stall(name);
        RpcContext.getClientAttachment().setAttachment("timeout", 100);

        var reply = resultOf(domain.submit(DubboTask.of(warm, greeter -> greeter.greetAsync(name))));

        assertThatThrownBy(() -> await(reply)).hasCauseInstanceOf(TimeoutException.class);
        assertThat(provider.timeouts(name)).containsExactly(100L);
    }

    @Test
    void aDestroyedReferenceFailsWithDubbosReason() {
        var reference = coldReference(Greeter.class);
        reference.get();
        reference.destroy();

        assertThat(failureOf(domain.submit(DubboTask.of(reference, greeter -> greeter.greet(name)))))
                .hasMessageContaining("destroyed");
    }

    @Test
    void aTimeoutNamesTheUsersCode() {
        Greeter ready = warm.get();
        provider.stall(name);

        var byReference = domain.submit(DubboTask.of(warm, greeter -> greeter.greet(name)), within(100));
        var byProxy = domain.submit(DubboTask.of(() -> ready.greet(name)), within(100));

        assertThat(failureOf(byReference)).hasMessageContaining("CallTest");
        assertThat(failureOf(byProxy)).hasMessageContaining("CallTest");
    }

    @Test
    void misuseIsNamedAtOnce() {
        assertThatNullPointerException()
                .isThrownBy(() -> DubboTask.of((ReferenceConfig<Greeter>) null, Greeter::attachments))
                .withMessageContaining("reference");
        assertThatNullPointerException()
                .isThrownBy(() -> DubboTask.of(warm, null))
                .withMessageContaining("call");
        assertThatIllegalStateException()
                .isThrownBy(DubboTask.of(warm, Greeter::attachments)::call)
                .withMessageContaining("outside a task");
    }
}
