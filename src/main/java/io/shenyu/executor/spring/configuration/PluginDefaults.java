package io.shenyu.executor.spring.configuration;

import io.shenyu.executor.Domain;
import org.jspecify.annotations.Nullable;

/** A bean by which a gateway's starter sets up the domains of listed plugins, before any property applies. */
public interface PluginDefaults {

    /**
     * Sets the defaults of one domain.
     *
     * @param slots the {@code max-concurrency} that a property will set, if one does
     */
    void apply(String name, @Nullable Integer slots, Domain.Builder domain);
}
