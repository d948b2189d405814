package io.shenyu.executor.testbed;

import static io.shenyu.executor.testbed.Rig.LONG;
import static io.shenyu.executor.testbed.Rig.assertError;
import static io.shenyu.executor.testbed.Rig.awaitCount;
import static org.assertj.core.api.Assertions.assertThat;

import java.net.InetAddress;
import java.net.ServerSocket;
import java.time.Duration;
import org.junit.jupiter.api.Test;

/** Has a gateway of its own, with the default limits, since Dubbo waits half a minute for such a registry. */
class SilentRegistryIT {

    @Test
    void itsRouteTimesOutWhileWarmRoutesAreServed() throws Exception {
        try (var rig = new Rig(
                Rig.gateway(21, "silent-registry").blocking("plugins", "dubbo").blocking("mode", "virtual"))) {
            var zooKeeper = rig.keep(new EmbeddedZooKeeper());
            var silence = rig.keep(new ServerSocket(0, 50, InetAddress.getLoopbackAddress()));
            rig.keep(DubboProvider.registered("dubbo", "g", zooKeeper, Replies.after(Duration.ZERO)));
            Route warm = rig.routes.registered("/warm", "dubbo", "g", LONG);
            Route cold = rig.routes.registered("/cold", "dubbo", "g", Duration.ZERO);
            Route silent = rig.routes.registered(
                    "/silent", "dubbo", "g", Duration.ZERO, "zookeeper://127.0.0.1:" + silence.getLocalPort());
            rig.routes.useRegistry(zooKeeper.address());
            Route http = rig.http("/http", Replies.after(Duration.ZERO));
            rig.assertServes(warm);

            var calls = rig.send(240, silent, "Ada");
            silence.setSoTimeout(30_000);
            rig.keep(silence.accept());
            awaitCount(() -> rig.meter("submitted_total", "dubbo"), 241);
            rig.assertServes(warm);
            rig.assertServes(http);

            calls.forEach(call -> assertError(call, 504));
            awaitCount(() -> rig.meter("active", "dubbo"), 1); // the request that began the set-up
            rig.assertServes(warm);

            assertError(rig.gateway.post(cold, "Ada"), 504);
            assertThat(rig.threadDump())
                    .as("Dubbo holds one lock for all registries while it connects to any")
                    .containsPattern(
                            "ReentrantLock.lock\\(.*\\s+at org.apache.dubbo.*AbstractRegistryFactory.getRegistry");
        }
    }
}
