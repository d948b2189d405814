package io.shenyu.executor.starter;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.MapMaker;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import org.apache.commons.lang3.StringUtils;
import org.apache.dubbo.config.RegistryConfig;
import org.apache.shenyu.common.constant.Constants;
import org.apache.shenyu.common.dto.MetaData;
import org.apache.shenyu.common.dto.RuleData;
import org.apache.shenyu.common.dto.SelectorData;
import org.apache.shenyu.common.dto.convert.selector.DubboUpstream;
import org.apache.shenyu.common.enums.LoadBalanceEnum;
import org.apache.shenyu.common.enums.PluginEnum;
import org.apache.shenyu.common.utils.GsonUtils;
import org.apache.shenyu.loadbalancer.entity.Upstream;
import org.apache.shenyu.loadbalancer.factory.LoadBalancerFactory;
import org.apache.shenyu.plugin.apache.dubbo.cache.ApacheDubboConfigCache;
import org.apache.shenyu.plugin.base.cache.BaseDataCache;
import org.springframework.beans.BeanUtils;
import org.springframework.beans.DirectFieldAccessor;
import org.springframework.util.ReflectionUtils;

/**
 * The reference that a request will use, and a selector that leads ShenYu to it. ShenYu picks among a selector's
 * upstreams at random, so we pick first and show it only that one; otherwise it might call one that is still cold.
 */
record DubboRoute(CachedReference reference, SelectorData selector) {
    /** Its last parameter, which a random pick ignores, has another type in each release. */
    private static final Method BALANCE =
            requireNonNull(BeanUtils.findMethodWithMinimalParameters(LoadBalancerFactory.class, "selector"));

    /** By a selector's handle, which ShenYu replaces to change it. */
    private static final Map<String, List<DubboUpstream>> USABLE =
            new MapMaker().weakKeys().makeMap();

    static DubboRoute choose(MetaData service, Match match) {
        ApacheDubboConfigCache cache = ApacheDubboConfigCache.getInstance();
        String namespace = match.exchange().getRequest().getHeaders().getFirst(Constants.NAMESPACE);
        SelectorData selector = match.selector();
        List<DubboUpstream> upstreams = selector.getHandle() == null
                ? List.of()
                : USABLE.computeIfAbsent(selector.getHandle(), DubboRoute::usableUpstreams);
        if (upstreams.isEmpty()) {
            String key = StringUtils.isBlank(namespace) ? service.getPath() : namespace + ":" + service.getPath();
            return new DubboRoute(
                    new CachedReference(key, service, DubboRoute::registry, () -> cache.initRefN(service, namespace)),
                    selector);
        }
        DubboUpstream upstream = pick(upstreams);
        String id = selector.getId();
        RuleData rule = match.rule();
        String key = cache.generateUpstreamCacheKey(id, rule.getId(), service.getId(), namespace, upstream);
        return new DubboRoute(
                new CachedReference(
                        key,
                        service,
                        () -> stillCached(match),
                        () -> cache.initRefN(id, rule, service, namespace, upstream)),
                upstreams.size() == 1 ? selector : withOnly(upstream, selector));
    }

    /** From a private field, since an update shows elsewhere only at its end, and may have to wait for a set-up. */
    private static List<String> registry() {
        var registry = (RegistryConfig)
                new DirectFieldAccessor(ApacheDubboConfigCache.getInstance()).getPropertyValue("registryConfig");
        return registry == null
                ? List.of()
                : Arrays.asList(registry.getProtocol(), registry.getAddress(), registry.getGroup());
    }

    private static List<Boolean> stillCached(Match match) {
        BaseDataCache cache = BaseDataCache.getInstance();
        List<SelectorData> selectors = cache.obtainSelectorData(PluginEnum.DUBBO.getName());
        List<RuleData> rules = cache.obtainRuleData(match.selector().getId());
        return List.of(
                selectors != null && selectors.contains(match.selector()),
                rules != null && rules.contains(match.rule()));
    }

    private static List<DubboUpstream> usableUpstreams(String handle) {
        List<DubboUpstream> all = GsonUtils.getInstance().fromList(handle, DubboUpstream.class);
        return all == null
                ? List.of()
                : all.stream()
                        .filter(upstream -> upstream.isStatus() && StringUtils.isNotBlank(upstream.getRegistry()))
                        .toList();
    }

    private static DubboUpstream pick(List<DubboUpstream> upstreams) {
        var candidates = new IdentityHashMap<Object, DubboUpstream>();
        for (DubboUpstream upstream : upstreams) {
            Upstream candidate = Upstream.builder()
                    .url(upstream.getRegistry())
                    .weight(upstream.getWeight())
                    .timestamp(upstream.getTimestamp())
                    .build();
            candidates.put(candidate, upstream);
        }
        Object[] arguments = {List.copyOf(candidates.keySet()), LoadBalanceEnum.RANDOM.getName(), null};
        return requireNonNull(candidates.get(ReflectionUtils.invokeMethod(BALANCE, null, arguments)));
    }

    private static SelectorData withOnly(DubboUpstream upstream, SelectorData selector) {
        var copy = new SelectorData();
        BeanUtils.copyProperties(selector, copy);
        copy.setHandle(GsonUtils.getInstance().toJson(List.of(upstream)));
        return copy;
    }
}
