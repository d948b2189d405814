package io.shenyu.executor.study.process;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;

import io.shenyu.executor.harness.Jdk;
import io.shenyu.executor.study.data.Tasks;
import io.shenyu.executor.study.data.Usage;
import io.shenyu.executor.study.load.Load;
import io.shenyu.executor.study.plan.Cell;
import io.shenyu.executor.study.plan.Configuration;
import io.shenyu.executor.study.plan.Limits;
import io.shenyu.executor.study.plan.Payload;
import io.shenyu.executor.study.plan.Round;
import io.shenyu.executor.study.plan.Route;
import io.shenyu.executor.testbed.Gateway;
import io.shenyu.executor.testbed.MeasuredGateway;
import io.shenyu.executor.testbed.Routes;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;

/** A ShenYu gateway in one configuration, with the routes that its round needs. */
public final class Contender implements AutoCloseable {
    /** The heap is touched at start, so that RSS does not depend on how far the collector has got through it. */
    public static final List<String> FLAGS = List.of("-Xms256m", "-Xmx256m", "-XX:+AlwaysPreTouch", "-XX:+UseG1GC");

    private static final int FIRST_REPLY_ATTEMPTS = 5;

    private static final Pattern LOGGED_ERROR = Pattern.compile("Resolved \\[([^\\]\\n]{1,150})");

    private final Configuration configuration;
    private final Path log;
    private final Gateway gateway;
    private final ProcessProbe probe;
    private final Map<Route, Load.Target> targets = new EnumMap<>(Route.class);
    private int logRead;

    public Contender(Configuration configuration, Round round, Jdk jdk, Providers providers, Path logs)
            throws IOException {
        this.configuration = configuration;
        this.log = logs.resolve(round.name() + "-" + configuration + ".log");
        Path gcLog = logs.resolve(round.name() + "-" + configuration + "-gc.log");
        Limits limits = round.limits();
        Gateway.Builder builder = Gateway.builder(log)
                .jdk((configuration == Configuration.STOCK17 ? Jdk.of(17) : jdk).home())
                .mainClass(MeasuredGateway.class)
                .jvmOptions(FLAGS.toArray(String[]::new))
                .jvmOptions("-Xlog:gc:file=\"" + gcLog + "\"::filecount=0")
                // By default ShenYu closes both connections of a proxied request after each reply.
                .property("shenyu.httpclient.keep-alive", "true")
                // A cell opens up to 1,536 connections at once.
                .property("shenyu.netty.http.server-socket-channel.so-backlog", "4096");
        if (!round.optimising()) {
            builder.jvmOptions("-XX:TieredStopAtLevel=1");
        }
        if (configuration.hasStarter()) {
            builder.blocking("plugins", "dubbo,grpc")
                    .blocking("mode", configuration.toString())
                    .blocking("fallback", "fail");
        } else {
            builder.stock();
        }
        if (!limits.equals(Limits.DEFAULT)) {
            for (String domain : List.of("domains.dubbo.", "domains.grpc.")) {
                builder.blocking(domain + "max-concurrency", String.valueOf(limits.slots()))
                        .blocking(domain + "max-pending-tasks", String.valueOf(limits.places()))
                        .blocking(domain + "task-timeout", limits.timeoutMillis() + "ms");
            }
        }
        gateway = builder.start();
        probe = new ProcessProbe(gateway.process().toHandle(), gcLog);
        addRoutes(round, providers.ports());
    }

    private void addRoutes(Round round, Providers.Ports ports) {
        var routes = new Routes(gateway);
        Duration timeout = Duration.ofMillis(round.limits().timeoutMillis());
        for (Route route : round.cells().stream().map(Cell::route).distinct().toList()) {
            String path = "/" + route.name();
            var added = switch (route) {
                case HTTP -> routes.http(path, ports.http());
                case GRPC -> routes.grpc(path, ports.grpc(), timeout);
                case DUBBO -> routes.dubbo(path, ports.dubbo(), timeout);
                case GRPC_REFUSED -> routes.grpc(path, ports.spareGrpc(), timeout);
                case DUBBO_REFUSED -> routes.dubbo(path, ports.refusing(), timeout);
            };
            targets.put(route, new Load.Target(gateway.port(), added));
        }
    }

    /** A route's first call loads its classes, which can take longer than its timeout. */
    public void awaitFirstReply(Route route) throws IOException {
        String reply = "";
        for (int attempt = 0; attempt < FIRST_REPLY_ATTEMPTS; attempt++) {
            Payload payload = Load.newPayload(0);
            reply = gateway.post(target(route).route(), payload.text()).join().body();
            if (reply.contains(payload.reply())) {
                return;
            }
        }
        throw new IOException("The " + route + " route answers " + reply + ". See " + log);
    }

    public Configuration configuration() {
        return configuration;
    }

    public Load.Target target(Route route) {
        return Objects.requireNonNull(targets.get(route));
    }

    public ProcessProbe probe() {
        return probe;
    }

    /** Fails unless the starter's meters are there exactly if the starter should be. */
    public Tasks tasks() {
        String metrics = gateway.metrics();
        if (metrics.contains("shenyu_blocking_active") != configuration.hasStarter()) {
            throw new IllegalStateException("The meters are not those of a " + configuration + " gateway. See " + log);
        }
        return Tasks.parse(metrics);
    }

    public Usage usage() {
        return Usage.parse(gateway.metrics());
    }

    /** Counts the exceptions that ShenYu has turned into error replies since the last call. */
    public Map<String, Long> takeLoggedErrors() {
        String news = gateway.log().substring(logRead);
        logRead += news.length();
        return LOGGED_ERROR.matcher(news).results().collect(groupingBy(error -> error.group(1), counting()));
    }

    @Override
    public void close() {
        gateway.close();
    }
}
