package io.shenyu.executor.testbed;

import io.prometheus.client.Counter;
import io.prometheus.client.Gauge;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import javax.management.JMException;
import javax.management.ObjectName;
import jdk.jfr.consumer.RecordingStream;

/** A {@link GatewayApplication} for benchmarks. Its metrics include what cannot be seen from outside the JVM. */
public final class MeasuredGateway {
    private static final String PINNED = "jdk.VirtualThreadPinned";

    private MeasuredGateway() {}

    public static void main(String[] arguments) throws IOException, ReflectiveOperationException {
        DubboAddress.cache();
        Gauge.build("gateway_allocated_bytes", "By all threads").register().setChild(new Gauge.Child() {
            @Override
            public double get() {
                return allocatedBytes();
            }
        });
        Counter pinned = Counter.build("gateway_pinned_seconds_total", "Of virtual threads")
                .register();
        // Also where no thread is virtual, so that the recorder costs every gateway the same.
        try (var events = new RecordingStream()) {
            events.enable(PINNED).withThreshold(Duration.ZERO).withoutStackTrace();
            events.onEvent(PINNED, pin -> pinned.inc(pin.getDuration().toNanos() / 1e9));
            events.startAsync();
            GatewayApplication.run(arguments);
        }
    }

    /** By its name, since Java 17 gained this attribute only in an update. */
    private static long allocatedBytes() {
        try {
            return (Long) ManagementFactory.getPlatformMBeanServer()
                    .getAttribute(new ObjectName(ManagementFactory.THREAD_MXBEAN_NAME), "TotalThreadAllocatedBytes");
        } catch (JMException e) {
            throw new IllegalStateException(e);
        }
    }
}
