package io.shenyu.executor.starter;

import static io.shenyu.executor.starter.SmallGateway.ALARMS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.shenyu.common.dto.AlarmContent;
import org.apache.shenyu.plugin.api.utils.SpringBeanUtils;
import org.junit.jupiter.api.Test;

class DeadlineAlarmTest {

    @Test
    void oneAlarmInTenSecondsCountsTheOthers() {
        SmallGateway.listing("").run(context -> {
            SpringBeanUtils.getInstance().setApplicationContext(context);
            var now = new AtomicLong(Long.MAX_VALUE - 1);
            var alarm = new DeadlineAlarm(now::get);

            alarm.missedBy("throttled-first");
            now.addAndGet(Duration.ofSeconds(9).toNanos());
            alarm.missedBy("throttled-second");
            alarm.missedBy("throttled-third");
            now.addAndGet(Duration.ofSeconds(1).toNanos());
            alarm.missedBy("throttled-fourth");

            await().untilAsserted(() -> assertThat(ALARMS)
                    .map(AlarmContent::getContent)
                    .filteredOn(text -> text.contains("throttled"))
                    .satisfiesExactlyInAnyOrder(
                            text -> assertThat(text).endsWith("throttled-first"),
                            text -> assertThat(text).endsWith("throttled-fourth (and 2 more since the last alarm)")));
        });
    }
}
