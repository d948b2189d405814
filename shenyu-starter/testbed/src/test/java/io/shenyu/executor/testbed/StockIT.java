package io.shenyu.executor.testbed;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

/** Shows that the suite asks of the starter only what stock ShenYu does. */
class StockIT extends StockBehaviourSuite {
    StockIT() {
        super(Rig.gateway(17, "stock").stock());
    }

    @Test
    void aProviderThatOutlastsItsTimeoutRaisesAnAlarm() {
        assertThat(alarmsOfCallsThatFailWith(500)).allMatch(alarm -> alarm.contains("ShenYu-Gateway-Global-Error"));
    }
}
