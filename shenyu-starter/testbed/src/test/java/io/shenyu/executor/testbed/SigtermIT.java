package io.shenyu.executor.testbed;

import static io.shenyu.executor.testbed.Rig.LONG;
import static io.shenyu.executor.testbed.Rig.assertError;
import static io.shenyu.executor.testbed.Rig.awaitCount;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

/**
 * SIGTERM while a provider holds eight calls, with Admin's shared pool and the distribution's Logback hook. Where the grace
 * period is an hour, a gateway that exits has not waited for it.
 */
class SigtermIT {
    private static final int CALLS = 8;
    private static final Duration HOUR = Duration.ofHours(1);

    private final Replies provider = Replies.held();

    @Test
    void grpcCallsThatCanGetNoReplyAreRefusedAndTheGatewayExits() throws Exception {
        try (Rig rig = gateway("sigterm-grpc", HOUR)) {
            var calls = terminateDuringCalls(rig, rig.grpc("/held", provider, HOUR));

            calls.forEach(call -> assertError(call, 503));
            assertThat(rig.gateway.process().onExit()).succeedsWithin(LONG);
            assertThat(rig.gateway.log()).contains("Cancelled " + CALLS + " gRPC calls");
        }
    }

    @Test
    void dubboCallsEndWhenDubboClosesItsConnections() throws Exception {
        try (Rig rig = gateway("sigterm-dubbo", HOUR)) {
            terminateDuringCalls(rig, rig.dubbo("/held", provider, HOUR));

            assertThat(rig.gateway.process().onExit()).succeedsWithin(LONG);
        }
    }

    @Test
    void theReportReachesTheLog() throws Exception {
        try (Rig rig = gateway("sigterm-report", Duration.ofMillis(100))) {
            terminateDuringCalls(rig, rig.dubbo("/held", provider, HOUR));

            rig.gateway.awaitLog(1, line -> line.contains("Shut down with") && line.contains("{dubbo=" + CALLS + "}"));
        }
    }

    private static Rig gateway(String name, Duration gracePeriod) throws IOException {
        var rig = new Rig(Rig.gateway(17, name)
                .property("logging.config", "classpath:hooked-logging.xml")
                .property("spring.lifecycle.timeout-per-shutdown-phase", "2h")
                .blocking("shutdown-grace-period", gracePeriod.toMillis() + "ms")
                .blocking("plugins", "dubbo,grpc"));
        rig.routes.useSharedPool();
        return rig;
    }

    private List<CompletableFuture<HttpResponse<String>>> terminateDuringCalls(Rig rig, Route route)
            throws IOException {
        var calls = rig.send(CALLS, route, "Ada");
        awaitCount(provider::running, CALLS);
        rig.terminate();
        return calls;
    }
}
