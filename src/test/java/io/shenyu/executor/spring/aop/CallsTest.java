package io.shenyu.executor.spring.aop;

import static io.shenyu.executor.spring.aop.Annotated.application;
import static io.shenyu.executor.spring.aop.Annotated.hang;
import static io.shenyu.executor.spring.aop.Annotated.where;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.shenyu.executor.BlockingTaskExecutor;
import io.shenyu.executor.Domain;
import io.shenyu.executor.TaskContext;
import io.shenyu.executor.TaskRejectedException;
import io.shenyu.executor.TaskTimeoutException;
import io.shenyu.executor.spring.BlockingTask;
import java.io.IOException;
import java.lang.reflect.UndeclaredThrowableException;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.slf4j.MDC;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import reactor.core.publisher.Mono;
import reactor.util.context.Context;

/** What the caller of an annotated method gets. */
class CallsTest {
    private final ApplicationContextRunner application = application(Store.class);

    @Test
    void aPlainMethodRunsInItsDomain() {
        application.run(context -> {
            assertThat(context.getBean(Store.class).find(7)).isEqualTo("7 in db");
            assertThat(context.getBean(Store.class).unannotated()).isEqualTo(Annotated.CALLER);
        });
    }

    @Test
    void itStaysOnItsCallersThreadUnlessItIsIsolated() {
        application.run(context -> {
            Store store = context.getBean(Store.class);
            assertThat(store.thread()).isSameAs(Thread.currentThread());
            assertThat(store.isolatedThread()).isNotSameAs(Thread.currentThread());
        });
    }

    @Test
    void theCallerOfAnIsolatedMethodIsFreeAtTheDeadlineWhateverItDoes() {
        application.run(context -> {
            var release = new CompletableFuture<String>();
            assertThatThrownBy(() -> context.getBean(Store.class).stubborn(release))
                    .hasCauseInstanceOf(TaskTimeoutException.class);
            release.complete("late");
        });
    }

    @Test
    void aMonoHasItsCallersMdcUnlessItsSubscriberBringsOne() {
        application.run(context -> {
            Mono<String> mono;
            try (var entry = MDC.putCloseable("user", "ada")) {
                mono = context.getBean(Store.class).user();
            }
            try (var entry = MDC.putCloseable("user", "another request's")) {
                assertThat(mono.block()).isEqualTo("ada");
            }
            assertThat(mono.contextWrite(Context.of("mdc", Map.of("user", "bob")))
                            .block())
                    .isEqualTo("bob");
        });
    }

    @Test
    void whateverItThrowsArrivesAsItIs() {
        application.run(context -> {
            for (Throwable thrown : new Throwable[] {
                new IOException(), new IllegalStateException(), new AssertionError(), new Throwable()
            }) {
                assertThatThrownBy(() -> context.getBean(Store.class).fail(thrown))
                        .isSameAs(thrown);
            }
        });
    }

    @Test
    void aTimeoutIsUncheckedUnlessDeclaredAndNamesTheMethod() {
        application.run(context -> {
            assertThatThrownBy(context.getBean(Store.class)::slow)
                    .isInstanceOf(UndeclaredThrowableException.class)
                    .hasMessageContaining("CallsTest.Store.slow")
                    .hasCauseInstanceOf(TaskTimeoutException.class);
            assertThatThrownBy(context.getBean(Store.class)::slowAndSaysSo).isInstanceOf(TaskTimeoutException.class);
        });
    }

    @Test
    void anInterruptedCallerKeepsItsFlag() {
        application.run(context -> {
            assertThatThrownBy(() -> context.getBean(Store.class).interrupt(Thread.currentThread()))
                    .isInstanceOf(UndeclaredThrowableException.class)
                    .hasCauseInstanceOf(InterruptedException.class);
            assertThat(Thread.interrupted()).isTrue();
        });
    }

    @Test
    void aFutureHoldsItsSlotUntilItsResult() {
        application.run(context -> {
            Store store = context.getBean(Store.class);
            var reply = new CompletableFuture<String>();
            CompletableFuture<String> first = store.later(reply);
            await().until(() -> reply.getNumberOfDependents() > 0);

            assertThatThrownBy(store.later(reply)::join).hasCauseInstanceOf(TaskRejectedException.class);
            reply.complete("reply");
            assertThat(first.get()).isEqualTo("reply in single");
        });
    }

    @Test
    void aStageThatDoesNotEndTimesOut() {
        application.run(context -> {
            var reply = new CompletableFuture<String>();
            assertThatThrownBy(context.getBean(Store.class).slowStage(reply).toCompletableFuture()::join)
                    .hasCauseInstanceOf(TaskTimeoutException.class);
            reply.complete("late");
        });
    }

    @Test
    void cancellingTheFutureCancelsTheTask() {
        application.run(context -> {
            var hooked = new CountDownLatch(1);
            var reply = new CompletableFuture<String>();
            CompletableFuture<String> call = context.getBean(Store.class).cancellable(reply, hooked);
            hooked.await();

            call.cancel(true);

            await().until(reply::isCancelled);
        });
    }

    @Test
    void eachSubscriptionToAMonoCallsTheMethodOnceAndNoneBefore() {
        application.run(context -> {
            var calls = new AtomicInteger();
            Mono<String> mono = context.getBean(Store.class).reactive(calls).contextWrite(Context.of("user", "ada"));
            assertThat(calls).hasValue(0);

            assertThat(mono.block()).isEqualTo("call 1 in db for ada");
            assertThat(mono.block()).isEqualTo("call 2 in db for ada");
        });
    }

    @Test
    void aMonoThatDoesNotEndTimesOutAndFreesItsSlot() {
        application.run(context -> {
            assertThatThrownBy(context.getBean(Store.class).slowMono()::block)
                    .hasCauseInstanceOf(TaskTimeoutException.class);
            Domain quick = context.getBean(BlockingTaskExecutor.class).domain("quick");
            await().until(() -> quick.stats().active() == 0);
        });
    }

    @Test
    void aCallInTheSameDomainNeedsNoSecondSlot() {
        application.run(context -> {
            Store store = context.getBean(Store.class);
            assertThat(store.nested(store, 3)).isEqualTo("single");
        });
    }

    static class Store {
        @BlockingTask("db")
        public String find(long id) {
            return id + " in " + where();
        }

        public String unannotated() {
            return where();
        }

        @BlockingTask("db")
        void fail(Throwable thrown) throws Throwable {
            throw thrown;
        }

        @BlockingTask("quick")
        String slow() {
            return hang();
        }

        @BlockingTask("quick")
        String slowAndSaysSo() throws TimeoutException {
            return hang();
        }

        @BlockingTask("db")
        Thread thread() {
            return Thread.currentThread();
        }

        @BlockingTask(value = "db", isolated = true)
        Thread isolatedThread() {
            return Thread.currentThread();
        }

        @BlockingTask(value = "quick", isolated = true)
        String stubborn(CompletableFuture<String> release) {
            return release.join();
        }

        @BlockingTask("db")
        Mono<String> user() {
            return Mono.just(MDC.get("user"));
        }

        @BlockingTask(value = "db", isolated = true)
        void interrupt(Thread caller) {
            caller.interrupt();
            hang();
        }

        @BlockingTask("single")
        CompletableFuture<String> later(CompletableFuture<String> reply) {
            String domain = where();
            return reply.thenApply(text -> text + " in " + domain);
        }

        @BlockingTask("quick")
        CompletionStage<String> slowStage(CompletionStage<String> reply) {
            return reply;
        }

        @BlockingTask("db")
        CompletableFuture<String> cancellable(CompletableFuture<String> reply, CountDownLatch hooked) {
            TaskContext.current().onCancel(() -> reply.cancel(true));
            hooked.countDown();
            return reply;
        }

        @BlockingTask("db")
        Mono<String> reactive(AtomicInteger calls) {
            String call = "call " + calls.incrementAndGet() + " in " + where();
            return Mono.deferContextual(context -> Mono.just(call + " for " + context.get("user")));
        }

        @BlockingTask("quick")
        Mono<String> slowMono() {
            return Mono.never();
        }

        @BlockingTask("single")
        String nested(Store proxy, int depth) {
            return depth == 0 ? where() : proxy.nested(proxy, depth - 1);
        }
    }
}
