package io.shenyu.executor.dubbo;

import static org.assertj.core.api.Assertions.assertThat;

import io.opentelemetry.api.trace.Span;
import io.opentelemetry.api.trace.propagation.W3CTraceContextPropagator;
import io.opentelemetry.context.Context;
import io.opentelemetry.sdk.trace.SdkTracerProvider;
import io.shenyu.executor.TaskHandle;
import java.lang.ref.Reference;
import java.lang.ref.WeakReference;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import java.util.stream.IntStream;
import org.apache.dubbo.rpc.RpcContext;
import org.apache.dubbo.rpc.RpcContextAttachment;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.Test;

/** What crosses from the submitter to the provider, and what stays behind on either thread. */
class AttachmentsTest extends DubboFixture {

    @Test
    void attachmentsMoveToTheTaskAndTheNextRequestInheritsNone() throws Exception {
        RpcContext.getClientAttachment().setAttachment("tenant", "a");

        var first = DubboTask.of(warm, Greeter::attachments);

        assertThat(RpcContext.getClientAttachment().getObjectAttachments()).isEmpty();
        assertThat(resultOf(oneSlot.submit(first))).containsEntry("tenant", "a");
        assertThat(resultOf(oneSlot.submit(DubboTask.of(warm, Greeter::attachments))))
                .doesNotContainKey("tenant");
        assertThat(resultOf(oneSlot.submit(first))).as("submitted again").containsEntry("tenant", "a");
    }

    @Test
    @SuppressWarnings("unchecked")
    void aCollectionIsSharedNeitherWithTheCallerNorBetweenRuns() throws Exception {
        List<String> roles = new ArrayList<>(List.of("alice"));
        RpcContext.getClientAttachment().setObjectAttachment("roles", roles);
        var task = DubboTask.of(warm, greeter -> {
            ((List<String>) RpcContext.getClientAttachment().getObjectAttachment("roles")).add("task");
            return greeter.attachments().get("roles");
        });

        roles.set(0, "bob");

        assertThat(resultOf(domain.submit(task))).contains("alice").containsOnlyOnce("task");
        assertThat(resultOf(domain.submit(task))).contains("alice").containsOnlyOnce("task");
        assertThat(roles).containsExactly("bob");
    }

    @Test
    void attachmentsOfARequestBeingServedAreForwardedAndStay() throws Exception {
        RpcContext.getServerAttachment().setAttachment("first-caller", "upstream");

        assertThat(resultOf(domain.submit(DubboTask.of(warm, Greeter::attachments))))
                .containsEntry("first-caller", "upstream");
        assertThat(RpcContext.getServerAttachment().getAttachment("first-caller"))
                .isEqualTo("upstream");
    }

    @Test
    void responseAttachmentsCanBeReadInsideTheCall() throws Exception {
        var task = domain.submit(DubboTask.of(warm, greeter -> {
            greeter.attachments();
            return RpcContext.getClientResponseContext().getAttachment("served-by");
        }));

        assertThat(resultOf(task)).isEqualTo("provider");
    }

    @Test
    void aFailedCallLeavesNothingForItsCallbackOrTheNextTask() throws Exception {
        var mayFail = new CountDownLatch(1);
        RpcContext.getClientAttachment().setAttachment("tenant", "a");
        RpcContext.getServerAttachment().setAttachment("first-caller", "upstream");
        var seenByCallback = oneSlot.submit(DubboTask.of(() -> {
                    RpcContext.getClientAttachment().clearAfterEachInvoke(false);
                    mayFail.await();
                    throw new IllegalStateException("before any call");
                }))
                .completion()
                .handle((value, failure) -> attachmentsOnThisThread());
        RpcContext.removeContext();
        var seenByNext = oneSlot.submit(AttachmentsTest::attachmentsOnThisThread);

        mayFail.countDown();

        assertThat(await(seenByCallback)).isEmpty();
        assertThat(resultOf(seenByNext)).isEmpty();
    }

    @Test
    void whatAnotherTaskLeftOnTheWorkerIsNotSent() throws Exception {
        oneSlot.submit(() -> RpcContext.getClientAttachment().setAttachment("tenant", "stale"));

        assertThat(resultOf(oneSlot.submit(DubboTask.of(warm, Greeter::attachments))))
                .doesNotContainKey("tenant");
    }

    @Test
    void theSubmittersTraceIdReachesTheProvider() throws Exception {
        try (var tracers = SdkTracerProvider.builder().build();
                var traced = builder()
                        .addPropagator(task -> Context.current().wrap(task))
                        .domain("traced", settings -> settings.maxConcurrency(1).taskTimeout(LONG))
                        .build()) {
            for (int request = 0; request < 2; request++) {
                Span span = tracers.get("test").spanBuilder("request").startSpan();
                try (var scope = span.makeCurrent()) {
                    var task = traced.submit("traced", DubboTask.of(warm, AttachmentsTest::callWithTraceHeader));

                    assertThat(resultOf(task).get("traceparent"))
                            .contains(span.getSpanContext().getTraceId());
                }
            }
        }
    }

    @Test
    void eachOfAHundredWorkersSendsItsOwnSnapshotAndKeepsNoReply() throws Exception {
        var allSubmitted = new CountDownLatch(100);
        var onTheWire = new Semaphore(8); // 400 MB of replies at once would only test the heap
        List<Reference<String>> replies = new CopyOnWriteArrayList<>();
        List<TaskHandle<String>> tasks = new ArrayList<>();
        Map<String, Object> callersMap = new HashMap<>();

        for (int id = 0; id < 100; id++) {
            callersMap.put("id", "call-" + id);
            RpcContext.getClientAttachment().setObjectAttachments(callersMap);
            tasks.add(domain.submit(DubboTask.of(warm, greeter -> {
                allSubmitted.await();
                onTheWire.acquire();
                try {
                    String reply = greeter.paddedId(4 << 20);
                    replies.add(new WeakReference<>(reply));
                    return reply.substring(0, reply.indexOf(' '));
                } finally {
                    onTheWire.release();
                }
            })));
            callersMap.put("id", "changed after submit");
            allSubmitted.countDown();
        }

        assertThat(resultOf(TaskHandle.all(tasks)))
                .isEqualTo(IntStream.range(0, 100).mapToObj(id -> "call-" + id).toList());
        // Dubbo's timer keeps a call until its next tick. A worker would keep it until it retires, after ten seconds.
        Awaitility.await().atMost(Duration.ofSeconds(7)).until(() -> {
            System.gc();
            return replies.stream().allMatch(reply -> reply.refersTo(null));
        });
    }

    private static Map<String, String> callWithTraceHeader(Greeter greeter) {
        W3CTraceContextPropagator.getInstance()
                .inject(Context.current(), RpcContext.getClientAttachment(), RpcContextAttachment::setAttachment);
        return greeter.attachments();
    }

    private static Map<String, Object> attachmentsOnThisThread() {
        var all = new HashMap<>(RpcContext.getClientAttachment().getObjectAttachments());
        all.putAll(RpcContext.getServerAttachment().getObjectAttachments());
        return all;
    }
}
