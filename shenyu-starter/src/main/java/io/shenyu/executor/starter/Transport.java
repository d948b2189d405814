package io.shenyu.executor.starter;

import java.util.concurrent.Callable;
import org.apache.shenyu.common.dto.SelectorData;
import org.apache.shenyu.plugin.api.ShenyuPlugin;
import reactor.core.publisher.Mono;

/** What differs between plugins: where a route keeps its timeout, and how a call is stopped. */
interface Transport {
    String DUBBO = "org.apache.shenyu.plugin.apache.dubbo.ApacheDubboPlugin";
    String GRPC = "org.apache.shenyu.plugin.grpc.GrpcPlugin";

    static Transport of(ShenyuPlugin plugin) {
        if (Ancestry.includes(plugin, DUBBO)) {
            return new DubboTransport();
        }
        return Ancestry.includes(plugin, GRPC) ? new GrpcTransport() : new InterruptibleTransport(plugin.named());
    }

    static boolean needsSelector(ShenyuPlugin plugin) {
        return Ancestry.includes(plugin, DUBBO) || Ancestry.includes(plugin, GRPC);
    }

    /** Returns how long stock ShenYu would let the call take, or 0 if the route does not say. */
    long timeoutMillis(Match match);

    /** Makes the task that runs this code, on the thread that the chain is on. */
    default Callable<Mono<Void>> task(Callable<Mono<Void>> code) {
        return code;
    }

    /** Calls the plugin, within the task. */
    default Mono<Void> call(Match match, PluginCall plugin) {
        return plugin.send(match.selector());
    }

    /** Hears that the gateway has begun to stop. */
    default void onShutdown() {}

    /** One request's call of its plugin. */
    interface PluginCall {
        /** Runs the plugin, showing it this selector, unless the route has changed: then it does as {@link #rematch}. */
        Mono<Void> send(SelectorData selector);

        /** Matches the request again, and calls the plugin with what it matches now. */
        Mono<Void> rematch();
    }
}
