package io.shenyu.executor.starter;

import org.apache.shenyu.common.dto.MetaData;

/** Any plugin that we know nothing about. It is stopped like any task: by its own hooks, and an interrupt. */
record InterruptibleTransport(String pluginName) implements Transport {

    /** Metadata counts only for the plugin that calls the service, such as SOFA's, and not for one that signs. */
    @Override
    public long timeoutMillis(Match match) {
        MetaData service = match.metaData();
        boolean callsIt = service != null && pluginName.equals(service.getRpcType());
        return Math.max(
                TimeoutField.in(match.rule().getHandle()).orElse(0),
                service != null && callsIt
                        ? TimeoutField.in(service.getRpcExt()).orElse(0)
                        : 0);
    }
}
