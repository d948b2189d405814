package io.shenyu.executor.dubbo;

import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Supplier;
import org.apache.dubbo.config.ProtocolConfig;
import org.apache.dubbo.config.ServiceConfig;
import org.apache.dubbo.rpc.RpcContext;
import org.apache.dubbo.rpc.model.ApplicationModel;

/** A real Dubbo provider on loopback. It records each greeting by name, and can hold back the reply to one. */
final class Provider implements Greeter {
    final int port = Loopback.freePort();

    private final Map<String, List<Long>> timeouts = new ConcurrentHashMap<>();
    private final Map<String, CompletableFuture<Void>> stalls = new ConcurrentHashMap<>();

    private final Map<String, Supplier<CompletableFuture<String>>> answers = new ConcurrentHashMap<>();

    Provider(String protocolName) throws IOException {
        ApplicationModel application = Loopback.newApplication(protocolName + "-provider");
        var protocol = new ProtocolConfig(protocolName, port);
        protocol.setHost(Loopback.HOST);
        protocol.setSerialization("fastjson2");
        protocol.setParameters(new HashMap<>(Map.of("dump.enable", "false")));
        var service = new ServiceConfig<Greeter>(application.getDefaultModule());
        service.setInterface(Greeter.class);
        service.setRef(this);
        service.setProtocol(protocol);
        service.setScope("remote");
        service.export();
    }

    /** Greetings of this name get no reply until {@link #release()}. */
    void stall(String name) {
        stalls.put(name, new CompletableFuture<>());
    }

    /** Greetings of this name get this answer, which is asked for on the provider's thread. */
    void answer(String name, Supplier<CompletableFuture<String>> answer) {
        answers.put(name, answer);
    }

    void release() {
        stalls.values().forEach(stall -> stall.complete(null));
    }

    int executions(String name) {
        return timeouts(name).size();
    }

    /** Returns the RPC timeout that came with each greeting of this name. */
    List<Long> timeouts(String name) {
        return timeouts.computeIfAbsent(name, key -> new CopyOnWriteArrayList<>());
    }

    @Override
    public String greet(String name) {
        return greetAsync(name).join();
    }

    @Override
    @SuppressWarnings("deprecation") // only the invocation still holds the timeout
    public CompletableFuture<String> greetAsync(String name) {
        timeouts(name)
                .add(Long.valueOf(RpcContext.getServiceContext().getInvocation().getAttachment("timeout")));
        if (answers.containsKey(name)) {
            return answers.get(name).get();
        }
        return stalls.getOrDefault(name, CompletableFuture.completedFuture(null))
                .thenApply(released -> "Hello " + name);
    }

    @Override
    public Map<String, String> attachments() {
        var seen = new HashMap<String, String>();
        RpcContext.getServerAttachment().getObjectAttachments().forEach((key, value) -> seen.put(key, "" + value));
        RpcContext.getServerResponseContext().setAttachment("served-by", "provider");
        return seen;
    }

    @Override
    public String paddedId(int length) {
        String id = RpcContext.getServerAttachment().getAttachment("id");
        return id + " ".repeat(length - id.length());
    }

    @Override
    public void refuse(String reason) {
        timeouts(reason).add(0L);
        throw new IllegalArgumentException(reason);
    }
}
