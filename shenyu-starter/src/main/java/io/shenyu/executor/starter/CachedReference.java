package io.shenyu.executor.starter;

import com.google.common.collect.MapMaker;
import io.shenyu.executor.dubbo.LazyReference;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import org.apache.dubbo.config.ReferenceConfig;
import org.apache.dubbo.rpc.service.GenericService;
import org.apache.shenyu.common.dto.MetaData;
import org.apache.shenyu.common.exception.ShenyuException;
import org.apache.shenyu.plugin.apache.dubbo.cache.ApacheDubboConfigCache;
import org.jspecify.annotations.Nullable;

/**
 * An entry of ShenYu's reference cache. Those with one key are equal, and so share a set-up: left to ShenYu, concurrent
 * cold requests each build a reference and destroy the others'.
 *
 * <p>A set-up that overlaps an update leaves an outdated reference in the cache, which ShenYu would keep for good. So we
 * note each one's metadata, and a request with the current metadata replaces it. One whose other inputs have changed is
 * dropped at once.
 *
 * @param inputs reads those inputs: the plugin's registry, or the selector and the rule that name another
 */
record CachedReference(
        String key, MetaData metaData, Supplier<?> inputs, Supplier<ReferenceConfig<GenericService>> build)
        implements LazyReference<ReferenceConfig<GenericService>> {

    private static final Map<ReferenceConfig<GenericService>, MetaData> BUILT_FROM =
            new MapMaker().weakKeys().makeMap();

    @Override
    public Optional<ReferenceConfig<GenericService>> find() {
        // For a key that it lacks, the cache returns an empty configuration.
        return Optional.of(ApacheDubboConfigCache.getInstance().get(key))
                .filter(reference -> reference.configInitialized() && !isOutdated(reference));
    }

    private boolean isOutdated(ReferenceConfig<GenericService> reference) {
        MetaData source = BUILT_FROM.get(reference);
        return source != null
                && !(source.getServiceName().equals(metaData.getServiceName())
                        && Objects.equals(source.getRpcExt(), metaData.getRpcExt()))
                && RouteVersion.isCurrent(metaData);
    }

    @Override
    @SuppressWarnings("ReferenceEquality") // two references can have equal settings
    public ReferenceConfig<GenericService> setUp() {
        ApacheDubboConfigCache cache = ApacheDubboConfigCache.getInstance();
        if (isOutdated(cache.get(key))) {
            cache.invalidate(key);
        }
        Object before = inputs.get();
        ReferenceConfig<GenericService> reference = build.get();
        if (!Objects.equals(before, inputs.get())) {
            // A set-up that failed has cached nothing, and the entry may be one that the update has built.
            if (cache.get(key) == reference) {
                cache.invalidate(key);
            }
            return reference; // Its waiters do not find it, and are matched again.
        }
        if (!reference.configInitialized()) {
            throw new ShenyuException("The Dubbo reference could not be set up; see ApacheDubboConfigCache's log");
        }
        BUILT_FROM.putIfAbsent(reference, metaData);
        return reference;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof CachedReference that && key.equals(that.key);
    }

    @Override
    public int hashCode() {
        return key.hashCode();
    }
}
