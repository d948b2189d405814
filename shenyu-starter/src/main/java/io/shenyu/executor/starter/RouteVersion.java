package io.shenyu.executor.starter;

import java.util.List;
import java.util.Objects;
import org.apache.shenyu.common.constant.Constants;
import org.apache.shenyu.common.dto.MetaData;
import org.apache.shenyu.common.dto.PluginData;
import org.apache.shenyu.common.dto.RuleData;
import org.apache.shenyu.common.dto.SelectorData;
import org.apache.shenyu.plugin.base.cache.BaseDataCache;
import org.apache.shenyu.plugin.base.cache.MetaDataCache;
import org.jspecify.annotations.Nullable;

/**
 * What ShenYu's caches held when a request was matched. It tells whether the request must be matched again after a wait.
 * ShenYu replaces a list to add or change an element, and shortens it in place to remove one.
 */
@SuppressWarnings("ReferenceEquality") // ShenYu replaces what it updates
final class RouteVersion {
    private final String plugin;
    private final Match match;
    private final @Nullable PluginData settings;
    private final @Nullable List<SelectorData> selectors;
    private final @Nullable List<RuleData> rules;
    private final int size;

    /** Null too if a plugin has given the request metadata of its own, which is left alone. */
    private final @Nullable MetaData metaData;

    RouteVersion(String plugin, Match match) {
        this.plugin = plugin;
        this.match = match;
        BaseDataCache cache = BaseDataCache.getInstance();
        settings = cache.obtainPluginData(plugin);
        selectors = cache.obtainSelectorData(plugin);
        rules = cache.obtainRuleData(match.selector().getId());
        size = sizeNow();
        MetaData requests = match.metaData();
        metaData = requests != null && isCurrent(requests) ? requests : null;
    }

    /** Returns whether ShenYu has this very metadata now. */
    static boolean isCurrent(MetaData metaData) {
        return metaData.getId() != null
                && MetaDataCache.getInstance().getMetaDataMap().get(metaData.getId()) == metaData;
    }

    boolean isCurrent() {
        BaseDataCache cache = BaseDataCache.getInstance();
        return settings == cache.obtainPluginData(plugin)
                && selectors == cache.obtainSelectorData(plugin)
                && rules == cache.obtainRuleData(match.selector().getId())
                && size == sizeNow()
                && (metaData == null || isCurrent(metaData));
    }

    private int sizeNow() {
        return (selectors == null ? 0 : selectors.size()) + (rules == null ? 0 : rules.size());
    }

    /** Gives the request the metadata that its path has now. Without any, an RPC plugin answers with an error. */
    void updateMetaData() {
        if (metaData == null || isCurrent(metaData)) {
            return;
        }
        MetaData now = MetaDataCache.getInstance().obtain(metaData.getPath());
        if (now != null
                && Boolean.TRUE.equals(now.getEnabled())
                && Objects.equals(now.getRpcType(), metaData.getRpcType())) {
            match.exchange().getAttributes().put(Constants.META_DATA, now);
        } else {
            match.exchange().getAttributes().remove(Constants.META_DATA);
        }
    }
}
