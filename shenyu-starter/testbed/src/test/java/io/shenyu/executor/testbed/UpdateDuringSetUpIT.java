package io.shenyu.executor.testbed;

import static io.shenyu.executor.testbed.Rig.LONG;
import static io.shenyu.executor.testbed.Rig.assertGreets;
import static org.awaitility.Awaitility.await;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

/** A Dubbo reference is being set up, with a registry that has no provider and answers late, when its route changes. */
class UpdateDuringSetUpIT {

    @Test
    void theRouteFollowsThePluginsNewRegistry() throws Exception {
        try (var rig = new Rig(Rig.gateway(21, "new-registry").blocking("plugins", "dubbo"))) {
            var late = rig.keep(new EmbeddedZooKeeper(false));
            var healthy = rig.keep(new EmbeddedZooKeeper());
            rig.keep(DubboProvider.registered("dubbo", "g", healthy, Replies.after(Duration.ZERO)));
            Route route = rig.routes.registered("/moved", "dubbo", "g", LONG);
            rig.routes.useRegistry(late.address());
            var waiting = rig.gateway.post(route, "Ada");
            await().atMost(LONG).until(() -> rig.threadDump().contains("blockUntilConnected"));

            var update = CompletableFuture.runAsync(() -> rig.routes.useRegistry(healthy.address()));
            await().atMost(LONG).until(() -> update.isDone() || rig.threadDump().contains(".invalidateAll("));
            var later = rig.send(10, route, "Ada");
            late.start();

            assertGreets(waiting);
            later.forEach(Rig::assertGreets);
            update.join();
            rig.assertServes(route);
        }
    }
}
