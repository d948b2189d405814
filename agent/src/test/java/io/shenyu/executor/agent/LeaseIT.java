package io.shenyu.executor.agent;

import static io.shenyu.executor.agent.Rig.A_WHILE;
import static io.shenyu.executor.agent.Rig.PATIENCE;
import static io.shenyu.executor.agent.Rig.endsWithin;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import docs.ClientExamples;
import io.shenyu.executor.Domain;
import io.shenyu.executor.ExecutionMode;
import io.shenyu.executor.TaskHandle;
import java.io.IOException;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeoutException;
import org.apache.hc.client5.http.HttpRoute;
import org.apache.hc.client5.http.classic.methods.HttpGet;
import org.apache.hc.client5.http.impl.classic.BasicHttpClientResponseHandler;
import org.apache.hc.client5.http.impl.classic.CloseableHttpClient;
import org.apache.hc.client5.http.impl.classic.HttpClientBuilder;
import org.apache.hc.client5.http.impl.io.PoolingHttpClientConnectionManager;
import org.apache.hc.client5.http.io.ConnectionEndpoint;
import org.apache.hc.client5.http.io.LeaseRequest;
import org.apache.hc.core5.util.Timeout;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** HttpClient 5 loses a connection that its pool hands to a thread which has just been interrupted. */
@Tag("without-agent")
class LeaseIT {
    @AutoClose
    private final Rig rig = new Rig();

    private final Domain domain = rig.domain(ExecutionMode.PLATFORM, it -> {});
    private final PoolingHttpClientConnectionManager pool = new Pool();
    private final CloseableHttpClient client =
            rig.closing(HttpClientBuilder.create().setConnectionManager(pool).build());
    private String url;
    private TaskHandle<String> holder;
    private volatile boolean slowToGiveUp;

    @BeforeEach
    void start() throws IOException {
        url = HttpClients.serve(rig);
    }

    @Test
    void thePoolIsWholeIfAConnectionComesJustAfterTheCancel() throws Exception {
        slowToGiveUp = true;
        CompletableFuture<Void> slotFree = cancelInItsLease(() -> get(1));
        endsWithin(A_WHILE, slotFree); // time for an interrupt to land

        rig.stall.released.complete(null);

        assertThat(endsWithin(PATIENCE, slotFree)).isTrue();
        assertWhole();
    }

    @Test
    void theHookEndsTheWaitAtOnce() throws Exception {
        CompletableFuture<Void> slotFree = cancelInItsLease(() -> ClientExamples.apache(client, url + 1));

        assertThat(endsWithin(PATIENCE, slotFree)).isTrue();
        rig.stall.released.complete(null);
        assertWhole();
    }

    private void assertWhole() throws IOException {
        await().atMost(PATIENCE).until(() -> pool.getTotalStats().getLeased() == 0);
        assertThat(get(2)).isEqualTo("2");
    }

    /** Returns the end of the cancelled task. The pool's one connection is taken until the stall is released. */
    private CompletableFuture<Void> cancelInItsLease(Callable<String> call) {
        pool.setDefaultMaxPerRoute(1);
        holder = domain.submit(() -> get(Stall.NUMBER));
        rig.stall.arrived.join();
        TaskHandle<String> waiter = domain.submit(call);
        await().until(() -> pool.getTotalStats().getPending() == 1);
        waiter.cancel();
        return waiter.termination().toCompletableFuture();
    }

    private String get(int number) throws IOException {
        return client.execute(new HttpGet(url + number), new BasicHttpClientResponseHandler());
    }

    /** The real pool. It can keep a thread between its interrupt and the cancel of its lease, as a busy machine does. */
    private final class Pool extends PoolingHttpClientConnectionManager {
        @Override
        public LeaseRequest lease(String id, HttpRoute route, Timeout timeout, Object state) {
            LeaseRequest lease = super.lease(id, route, timeout, state);
            return new LeaseRequest() {
                @Override
                public ConnectionEndpoint get(Timeout wait)
                        throws InterruptedException, ExecutionException, TimeoutException {
                    return lease.get(wait);
                }

                @Override
                public boolean cancel() {
                    if (slowToGiveUp) {
                        holder.termination().toCompletableFuture().join();
                    }
                    return lease.cancel();
                }
            };
        }
    }
}
