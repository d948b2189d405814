package io.shenyu.executor.testbed;

import org.apache.commons.codec.digest.DigestUtils;
import org.apache.shenyu.plugin.api.ShenyuPlugin;
import org.apache.shenyu.plugin.api.ShenyuPluginChain;
import org.springframework.http.HttpHeaders;
import org.springframework.web.server.ServerWebExchange;
import reactor.core.publisher.Mono;

/** A plugin to upload, which computes and never waits. It comes just after {@link LookupPlugin}. */
public final class DigestPlugin implements ShenyuPlugin {

    @Override
    public Mono<Void> execute(ServerWebExchange exchange, ShenyuPluginChain chain) {
        HttpHeaders headers = exchange.getResponse().getHeaders();
        headers.set(
                "Digest", DigestUtils.sha256Hex(exchange.getRequest().getURI().getPath()));
        headers.set("Digest-Thread", Thread.currentThread().getName());
        return chain.execute(exchange);
    }

    @Override
    public String named() {
        return "digest";
    }

    @Override
    public int getOrder() {
        return 21;
    }
}
