package io.shenyu.executor.testbed;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import org.junit.jupiter.api.Test;

class DefaultLimitsIT extends StockBehaviourSuite {
    DefaultLimitsIT() {
        super(Rig.gateway(17, "default-limits")
                .blocking("plugins", "dubbo,grpc,userLookup")
                .blocking("plugins-loaded-later", "userLookup")
                .blocking("mode", "virtual"));
    }

    @Test
    void missedDeadlinesRaiseShenYusAlarmButNotEachOfThem() {
        assertThat(alarmsOfCallsThatFailWith(504))
                .hasSizeLessThan(8)
                .allSatisfy(alarm -> assertThat(alarm).contains("ShenYu-Gateway-Global-Error", "/outlasting/greet"));
        assertThat(rig.gateway.log()).containsPattern("WARN .*504.*/outlasting/greet");
    }

    @Test
    void virtualModeFallsBackOnJava17() {
        rig.lookUp("/fallback", Replies.after(Duration.ZERO), Rig.LONG);

        var response = rig.gateway
                .post(rig.http("/fallback", Replies.after(Duration.ZERO)), "Ada")
                .join();

        assertThat(response.headers().firstValue("Lookup-Thread").orElseThrow()).startsWith("Thread[shenyu-blocking");
        assertThat(rig.gateway.log()).contains("requested VIRTUAL", "domain 'dubbo', in mode PLATFORM");
    }

    @Override
    void assertHoldsNoSlot() {
        assertThat(rig.meter("submitted_total", "user-lookup")).isPositive();
        assertThat(rig.meter("active", "user-lookup")).isZero();
    }
}
