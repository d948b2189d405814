package io.shenyu.executor.study.process;

import io.shenyu.executor.harness.ChildJvm;
import io.shenyu.executor.harness.Jdk;
import io.shenyu.executor.study.data.ProviderCounts;
import io.shenyu.executor.testbed.DubboAddress;
import io.shenyu.executor.testbed.DubboProvider;
import io.shenyu.executor.testbed.GrpcProvider;
import io.shenyu.executor.testbed.HttpProvider;
import io.shenyu.executor.testbed.Loopback;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** The JVM behind the gateways, which serves HTTP, gRPC and Dubbo for the whole study. */
public final class Providers implements AutoCloseable {
    /** Bound and never listening: it refuses connections, and no other program can take the port. */
    private static final Socket REFUSING = new Socket();

    private final ChildJvm jvm;

    private enum Question {
        PORTS,
        STOP_SPARE,
        RUNNING,
        HURRY,
        TAKE_COUNTS
    }

    /** ShenYu takes a gRPC route into use only once it has connected, so the route that is refused begins with a spare. */
    record Ports(int http, int grpc, int dubbo, int spareGrpc, int refusing) {}

    public Providers(Path logs) throws IOException {
        List<String> flags = new ArrayList<>(Loopback.jvmOptions(logs));
        flags.addAll(List.of("-Xms512m", "-Xmx512m", "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1"));
        flags.add("-Dlogback.configurationFile=study-logging.xml");
        jvm = new ChildJvm(Jdk.current(), flags, logs.resolve("providers.log"), Providers.class);
    }

    public static void main(String[] arguments) {
        ChildJvm.serve(() -> {
            DubboAddress.cache();
            REFUSING.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
            var calls = new Calls();
            var spare = new GrpcProvider(calls::answer);
            var ports = new Ports(
                    new HttpProvider(calls::answer).port(),
                    new GrpcProvider(calls::answer).port(),
                    DubboProvider.direct(calls::answer).port(),
                    spare.port(),
                    REFUSING.getLocalPort());
            return question -> switch (Question.valueOf(question)) {
                case PORTS -> ports;
                case STOP_SPARE -> {
                    spare.close();
                    yield true;
                }
                case RUNNING -> calls.running();
                case HURRY -> calls.hurry();
                case TAKE_COUNTS -> calls.take();
            };
        });
    }

    Ports ports() throws IOException {
        return jvm.ask(Question.PORTS, Ports.class);
    }

    public void stopSpare() throws IOException {
        jvm.ask(Question.STOP_SPARE, Boolean.class);
    }

    public int running() throws IOException {
        return jvm.ask(Question.RUNNING, Integer.class);
    }

    /** Has every call answered at once, until the counts are taken. */
    public void hurry() throws IOException {
        jvm.ask(Question.HURRY, Boolean.class);
    }

    /** Returns the counts since they were last taken. */
    public ProviderCounts takeCounts() throws IOException {
        return jvm.ask(Question.TAKE_COUNTS, ProviderCounts.class);
    }

    public Duration cpuTime() {
        return jvm.cpuTime();
    }

    @Override
    public void close() {
        jvm.close();
    }
}
