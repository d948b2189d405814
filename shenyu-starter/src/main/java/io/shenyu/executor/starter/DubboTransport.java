package io.shenyu.executor.starter;

import static org.apache.commons.lang3.StringUtils.isAnyBlank;
import static org.apache.dubbo.common.constants.CommonConstants.TIMEOUT_KEY;

import io.shenyu.executor.dubbo.DubboTask;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Callable;
import org.apache.commons.lang3.math.NumberUtils;
import org.apache.dubbo.rpc.RpcContext;
import org.apache.shenyu.common.constant.Constants;
import org.apache.shenyu.common.dto.MetaData;
import org.apache.shenyu.common.dto.convert.rule.impl.DubboRuleHandle;
import org.apache.shenyu.common.enums.PluginEnum;
import org.apache.shenyu.common.utils.GsonUtils;
import org.apache.shenyu.plugin.dubbo.common.cache.DubboMethodParam;
import org.apache.shenyu.plugin.dubbo.common.cache.DubboParam;
import org.apache.shenyu.plugin.dubbo.common.handler.AbstractDubboPluginDataHandler;
import org.jspecify.annotations.Nullable;
import reactor.core.Exceptions;
import reactor.core.publisher.Mono;

/** ShenYu's Dubbo plugin, which blocks while it sets up a reference or reconnects, and whose calls cannot be recalled. */
final class DubboTransport implements Transport {

    /** The rule's timeout overrides an attachment's, that the method's, and that the service's. */
    @Override
    public long timeoutMillis(Match match) {
        DubboRuleHandle rule = AbstractDubboPluginDataHandler.RULE_CACHED_HANDLE
                .get()
                .obtainHandle(match.rule().getId());
        if (rule != null && rule.getTimeout() > 0) {
            return rule.getTimeout();
        }
        long attached = NumberUtils.toLong(String.valueOf(attachedTimeout(match)));
        MetaData service = match.metaData();
        return attached > 0 || service == null ? attached : timeoutOf(service);
    }

    /** The attachments of the {@code generalContext} plugin replace those that other plugins have left on the thread. */
    private static @Nullable Object attachedTimeout(Match match) {
        Map<String, Map<String, String>> contexts = match.exchange().getAttribute(Constants.GENERAL_CONTEXT);
        Map<String, String> general = contexts == null ? null : contexts.get(PluginEnum.DUBBO.getName());
        return general != null
                ? general.get(TIMEOUT_KEY)
                : RpcContext.getClientAttachment().getObjectAttachment(TIMEOUT_KEY);
    }

    private static long timeoutOf(MetaData service) {
        DubboParam settings = GsonUtils.getInstance().fromJson(service.getRpcExt(), DubboParam.class);
        if (settings == null) {
            return 0;
        }
        return Objects.requireNonNullElse(settings.getMethods(), List.<DubboMethodParam>of()).stream()
                .filter(method -> Objects.equals(method.getName(), service.getMethodName()))
                .map(DubboMethodParam::getTimeout)
                .filter(timeout -> timeout != null && timeout > 0)
                .findFirst()
                .orElse(Objects.requireNonNullElse(settings.getTimeout(), 0));
    }

    @Override
    public Callable<Mono<Void>> task(Callable<Mono<Void>> code) {
        return DubboTask.of(code);
    }

    @Override
    public Mono<Void> call(Match match, PluginCall plugin) {
        MetaData service = match.metaData();
        if (service == null || isAnyBlank(service.getServiceName(), service.getMethodName())) {
            return plugin.send(match.selector()); // The plugin has an answer for this.
        }
        DubboRoute route = DubboRoute.choose(service, match);
        CachedReference reference = route.reference();
        if (reference.find().isPresent()) {
            return plugin.send(route.selector());
        }
        try {
            // The set-up that this waits for may be an earlier request's, with earlier metadata.
            return DubboTask.of(
                            reference,
                            ready -> reference.find().isPresent() ? plugin.send(route.selector()) : plugin.rematch())
                    .call();
        } catch (Exception e) {
            throw Exceptions.propagate(e);
        }
    }
}
