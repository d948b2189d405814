package io.shenyu.executor.testbed;

import static java.util.Map.entry;

import com.google.gson.Gson;
import java.time.Duration;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/**
 * Adds routes to a running gateway, as ShenYu Admin does when a client registers: a selector for each application, and a
 * rule for each method. A route is named {@code /application/method}, or {@code /application} if that has one method.
 * An application keeps the upstreams of its first route.
 */
public final class Routes {
    private static final Gson JSON = new Gson();

    private final Gateway gateway;
    private final Map<List<String>, String> selectorIds = new HashMap<>();
    private final Map<String, String> metadataIds = new HashMap<>();
    private String threadPool = "cached";
    private int dubboConfigurations;

    public Routes(Gateway gateway) {
        this.gateway = gateway;
    }

    /** Has the RPC routes that follow call back on ShenYu's shared pool, which is Admin's default. */
    void useSharedPool() {
        threadPool = "shared";
    }

    public Route http(String name, int port) {
        String path = pathOf(name);
        enable("divide", Map.of());
        select("divide", path, List.of(upstream("http://", port)), Map.of("timeout", 60_000, "retry", 0));
        return new Route(path, false);
    }

    /** Returns once the gateway has connected, since ShenYu fails the calls that come sooner. */
    public Route grpc(String name, int port, Duration timeout) {
        String path = pathOf(name);
        enable("grpc", Map.of("config", JSON.toJson(Map.of("threadpool", threadPool))));
        describe(path, "grpc", GrpcProvider.SERVICE, Map.of("timeout", timeout.toMillis(), "methodType", "UNARY"));
        String selector = select("grpc", path, List.of(upstream("", port)), Map.of());
        // ShenYu opens two channels for a new selector, and drops one.
        gateway.awaitLog(2, line -> line.contains(selector) && line.endsWith("state:READY"));
        return new Route(path, true);
    }

    /** A route to a provider's address. ShenYu sets its reference up at once. */
    public Route dubbo(String name, int port, Duration timeout) {
        if (dubboConfigurations == 0) {
            useRegistry("N/A");
        }
        return dubbo(name, providerAt(port), List.of(), timeout);
    }

    /** Points a Dubbo route at another provider. If its metadata was deleted, the new one has a new id. */
    void redirect(Route route, int port) {
        describe(route.path(), "dubbo", Greeter.class.getName(), providerAt(port));
    }

    void deleteMetadata(Route dubbo) {
        gateway.configure(
                "/meta/delete?rpcType=dubbo&id=" + metadataIds.remove(dubbo.path()) + "&path=" + dubbo.path());
    }

    void deleteSelector(String plugin, Route route) {
        String id = selectorIds.remove(List.of(plugin, applicationOf(route.path())));
        gateway.configure("/plugin/selector/delete?pluginName=" + plugin + "&id=" + id);
    }

    /** Has the {@code generalContext} plugin send a request's header on, as an attachment or as gRPC metadata. */
    void passOn(String header, Route route) {
        enable("generalContext", Map.of());
        var step = Map.of("generalContextType", "transmitHeaderToGeneralContext", "generalContextKey", header);
        select("generalContext", route.path(), List.of(), Map.of(route.grpc() ? "grpc" : "dubbo", List.of(step)));
    }

    /**
     * A route to the providers of a group. Add it before {@link #useRegistry}.
     *
     * @param registries the selector's own, if it is not to use the plugin's
     */
    public Route registered(String name, String protocol, String group, Duration timeout, String... registries) {
        var upstreams = List.of(registries).stream()
                .map(registry -> Map.of("registry", registry, "status", true, "weight", 50))
                .toList();
        return dubbo(name, Map.of("protocol", protocol, "group", group), upstreams, timeout);
    }

    /** Enables the Dubbo plugin, or changes its configuration. Either leaves every reference cold. */
    public void useRegistry(String address) {
        var config = Map.of("register", address, "threadpool", threadPool, "corethreads", ++dubboConfigurations);
        enable("dubbo", Map.of("config", JSON.toJson(config)));
    }

    /** Has ShenYu load a plugin from a JAR. */
    public void upload(String plugin, byte[] jar) {
        enable(plugin, Map.of("pluginJar", Base64.getEncoder().encodeToString(jar)));
    }

    /** Adds a rule, and its application's selector if that is new. Returns the selector's id. */
    public String select(String plugin, String name, List<?> upstreams, Map<String, ?> ruleHandle) {
        String path = pathOf(name);
        String application = applicationOf(path);
        String id = selectorIds.computeIfAbsent(
                List.of(plugin, application), absent -> addSelector(plugin, application, upstreams));
        configure(
                "/plugin/rule/saveOrUpdate",
                Map.ofEntries(
                        entry("selectorId", id),
                        entry("name", path),
                        entry("pluginName", plugin),
                        entry("handle", JSON.toJson(ruleHandle)),
                        entry("conditionDataList", uri("=", path))));
        return id;
    }

    private String addSelector(String plugin, String application, List<?> upstreams) {
        String id = UUID.randomUUID().toString();
        configure(
                "/plugin/selector/saveOrUpdate",
                Map.ofEntries(
                        entry("id", id),
                        entry("name", application),
                        entry("pluginName", plugin),
                        entry("type", 1), // by its conditions
                        entry("continued", true),
                        entry("handle", JSON.toJson(upstreams)),
                        entry("conditionList", uri("startsWith", application + "/"))));
        return id;
    }

    private static String pathOf(String name) {
        return name.lastIndexOf('/') == 0 ? name + "/greet" : name;
    }

    private static String applicationOf(String path) {
        return path.substring(0, path.indexOf('/', 1));
    }

    private static List<?> uri(String operator, String value) {
        return List.of(Map.of("paramType", "uri", "operator", operator, "paramValue", value));
    }

    private static Map<String, ?> providerAt(int port) {
        return Map.of("url", "dubbo://[" + Loopback.DUBBO_HOST + "]:" + port);
    }

    private Route dubbo(String name, Map<String, ?> settings, List<?> upstreams, Duration timeout) {
        String path = pathOf(name);
        describe(path, "dubbo", Greeter.class.getName(), settings);
        select("dubbo", path, upstreams, Map.of("timeout", timeout.toMillis()));
        return new Route(path, false);
    }

    void enable(String plugin, Map<String, ?> more) {
        Map<String, Object> data = new HashMap<>(more);
        data.putAll(Map.of("name", plugin, "enabled", true));
        configure("/plugin/saveOrUpdate", data);
    }

    private void describe(String path, String rpcType, String service, Map<String, ?> settings) {
        String id =
                metadataIds.computeIfAbsent(path, absent -> UUID.randomUUID().toString());
        configure(
                "/meta/saveOrUpdate",
                Map.ofEntries(
                        entry("id", id),
                        entry("path", path),
                        entry("rpcType", rpcType),
                        entry("serviceName", service),
                        entry("methodName", "greet"),
                        entry("parameterTypes", "java.lang.String"),
                        entry("rpcExt", JSON.toJson(settings)),
                        entry("enabled", true)));
    }

    private static Map<String, ?> upstream(String protocol, int port) {
        return Map.of("upstreamUrl", Loopback.HOST + ":" + port, "protocol", protocol, "status", true, "weight", 50);
    }

    private void configure(String path, Object data) {
        gateway.configure(path, JSON.toJson(data));
    }
}
