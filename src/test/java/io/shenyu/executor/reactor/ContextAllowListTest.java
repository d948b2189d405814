package io.shenyu.executor.reactor;

import static io.shenyu.executor.reactor.BlockingTaskMono.fromCallable;
import static io.shenyu.executor.reactor.Fixtures.PATIENCE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import docs.ReactorExamples;
import io.micrometer.context.ContextRegistry;
import io.shenyu.executor.BlockingTaskExecutor;
import io.shenyu.executor.Domain;
import io.shenyu.executor.ExecutionMode;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;
import org.slf4j.MDC;
import org.springframework.security.authentication.TestingAuthenticationToken;
import org.springframework.security.core.Authentication;
import org.springframework.security.core.context.ReactiveSecurityContextHolder;
import org.springframework.security.core.context.SecurityContext;
import org.springframework.security.core.context.SecurityContextHolder;
import reactor.core.Disposable;
import reactor.core.publisher.Hooks;
import reactor.core.publisher.Mono;
import reactor.util.context.Context;

@ParameterizedClass
@EnumSource(ExecutionMode.class)
@Timeout(60)
class ContextAllowListTest {
    private static final ThreadLocal<String> UNLISTED = new ThreadLocal<>();
    private static final ThreadLocal<Map<String, String>> REQUEST = new ThreadLocal<>();

    private final ContextRegistry registry = new ContextRegistry()
            .loadContextAccessors()
            .loadThreadLocalAccessors()
            .registerThreadLocalAccessor("mdc", MDC::getCopyOfContextMap, MDC::setContextMap, MDC::clear)
            .registerThreadLocalAccessor("unlisted", UNLISTED);
    private final BlockingTaskExecutor executor;
    private final Domain domain;

    ContextAllowListTest(ExecutionMode mode) {
        executor = Fixtures.oneSlot(mode)
                .addPropagator(ContextAllowList.of(registry, List.of("mdc", SecurityContext.class.getName())))
                .build();
        domain = executor.domain("test");
    }

    @AfterEach
    void close() {
        MDC.clear();
        UNLISTED.remove();
        REQUEST.remove();
        SecurityContextHolder.clearContext();
        executor.close();
    }

    @Test
    void onlyListedKeysOfTheReactorContextCross() {
        Mono<String> seen = fromCallable(domain, () -> user() + "/" + UNLISTED.get());

        assertThat(seen.contextWrite(as("alice").put("unlisted", "secret")).block())
                .isEqualTo("alice/null");
    }

    @Test
    void aMonoTakesNothingFromTheSubscribingThread() {
        MDC.put("user", "someone else");

        assertThat(fromCallable(domain, ContextAllowListTest::user).block()).isNull();
        assertThat(user()).isEqualTo("someone else");
    }

    @Test
    void aPlainSubmitTakesListedThreadLocalsAndNothingFromAnEarlierSubscriber() {
        fromCallable(domain, () -> "earlier").contextWrite(as("alice")).block();
        MDC.put("user", "bob");
        UNLISTED.set("secret");

        assertThat(domain.submit(() -> user() + "/" + UNLISTED.get()).completion())
                .succeedsWithin(PATIENCE)
                .isEqualTo("bob/null");
    }

    @Test
    void overlappingRequestsStayApartThroughCancellationAndFailure() {
        HeldTask<String> alice = new HeldTask<>();
        Disposable first = fromCallable(domain, alice).contextWrite(as("alice")).subscribe();
        alice.awaitStart();
        CompletableFuture<String> second = BlockingTaskMono.<String>fromCallable(domain, () -> {
                    throw new IllegalStateException(user());
                })
                .onErrorResume(error -> Mono.just("task: " + error.getMessage() + ", callback: " + user()))
                .contextWrite(as("bob"))
                .toFuture();

        first.dispose();
        alice.finish("late");

        assertThat(second).succeedsWithin(PATIENCE).isEqualTo("task: bob, callback: null");
        assertThat(fromCallable(domain, ContextAllowListTest::user).block()).isNull();
    }

    @Test
    void whatATaskLeavesUnderAListedKeyIsCleared() {
        HeldTask<String> held = new HeldTask<>();
        CompletableFuture<String> afterwards = fromCallable(domain, () -> {
                    MDC.put("user", "left behind");
                    return held.call();
                })
                .map(value -> String.valueOf(user()))
                .toFuture();
        held.finish("value");

        assertThat(afterwards).succeedsWithin(PATIENCE).isEqualTo("null");
    }

    @Test
    void aMapThatTheCallerRefillsIsCopiedAndNeverChanged() {
        registry.registerThreadLocalAccessor("mdc", REQUEST);
        Map<String, String> reused = new HashMap<>(Map.of("user", "alice"));
        HeldTask<String> held = new HeldTask<>();
        Callable<String> takeUser = () -> held.call() + REQUEST.get().remove("user");
        REQUEST.set(reused);

        var submitted = domain.submit(takeUser).completion();
        var subscribed = fromCallable(domain, takeUser)
                .contextWrite(Context.of("mdc", reused))
                .toFuture();
        reused.put("user", "bob");
        held.finish("");

        assertThat(submitted).succeedsWithin(PATIENCE).isEqualTo("alice");
        assertThat(subscribed).succeedsWithin(PATIENCE).isEqualTo("alice");
        assertThat(reused).containsEntry("user", "bob");
    }

    @Test
    void anAccessorThatThrowsLeavesNoOtherValueOnTheWorker() {
        ContextRegistry broken = new ContextRegistry()
                .registerThreadLocalAccessor("user", UNLISTED)
                .registerThreadLocalAccessor("number", () -> "none", Integer::parseInt, () -> {});
        UNLISTED.set("alice");
        Runnable wrapper =
                ContextAllowList.of(broken, List.of("user", "number")).wrap(() -> {});
        UNLISTED.remove();

        assertThatThrownBy(wrapper::run).isInstanceOf(NumberFormatException.class);
        assertThat(UNLISTED.get()).isNull();
    }

    @Test
    void automaticPropagationRestoresTheSubscribersValuesDownstream() {
        HeldTask<String> held = new HeldTask<>();
        ContextRegistry.getInstance().registerThreadLocalAccessor("unlisted", UNLISTED);
        Hooks.enableAutomaticContextPropagation();
        try {
            CompletableFuture<String> seen = fromCallable(domain, () -> held.call() + UNLISTED.get())
                    .map(task -> task + ", downstream: " + UNLISTED.get())
                    .contextWrite(Context.of("unlisted", "secret"))
                    .toFuture();
            held.finish("task: ");

            assertThat(seen).succeedsWithin(PATIENCE).isEqualTo("task: null, downstream: secret");
        } finally {
            Hooks.disableAutomaticContextPropagation();
            ContextRegistry.getInstance().removeThreadLocalAccessor("unlisted");
        }
    }

    @Test
    void springSecuritysThreadLocalCrossesWithAPlainSubmit() {
        SecurityContextHolder.getContext().setAuthentication(authenticated("alice"));

        assertThat(domain.submit(() -> SecurityContextHolder.getContext()
                                .getAuthentication()
                                .getName())
                        .completion())
                .succeedsWithin(PATIENCE)
                .isEqualTo("alice");
    }

    @Test
    void springSecuritysReactiveContextCrossesByTheNameOfItsClassKey() {
        Mono<String> name = fromCallable(
                domain,
                () -> ReactiveSecurityContextHolder.getContext()
                        .contextCapture()
                        .map(security -> security.getAuthentication().getName())
                        .block());

        assertThat(name.contextWrite(ReactiveSecurityContextHolder.withAuthentication(authenticated("alice")))
                        .block())
                .isEqualTo("alice");
        assertThat(name.block()).isNull();
    }

    @Test
    void theDocumentedBridgeFillsSecurityContextHolderInWebFlux() {
        Mono<String> name = ReactorExamples.withSecurityContextHolder(
                fromCallable(domain, () -> SecurityContextHolder.getContext().getAuthentication())
                        .map(Authentication::getName));

        assertThat(name.contextWrite(ReactiveSecurityContextHolder.withAuthentication(authenticated("alice")))
                        .block())
                .isEqualTo("alice");
        assertThat(name.block()).isNull();
    }

    @Test
    void aKeyWithNoAccessorIsRefusedWithTheChoices() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> ContextAllowList.of(registry, List.of("MDC\nforged")))
                .withMessageContainingAll("'MDC?forged'", "mdc", "micrometer.observation");
    }

    private static String user() {
        return MDC.get("user");
    }

    private static Context as(String user) {
        return Context.of("mdc", Map.of("user", user));
    }

    private static Authentication authenticated(String name) {
        return new TestingAuthenticationToken(name, "", "ROLE_USER");
    }
}
