package io.shenyu.executor.jdbc;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import java.util.List;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.slf4j.LoggerFactory;

/** Silences the pools, which log a stack trace for each connection that they lose. */
final class QuietLogs implements BeforeEachCallback, AfterEachCallback {
    private static final List<String> POOLS = List.of("com.alibaba.druid", "com.zaxxer.hikari");

    @Override
    public void beforeEach(ExtensionContext context) {
        POOLS.forEach(name -> ((Logger) LoggerFactory.getLogger(name)).setLevel(Level.OFF));
    }

    @Override
    public void afterEach(ExtensionContext context) {
        POOLS.forEach(name -> ((Logger) LoggerFactory.getLogger(name)).setLevel(null));
    }
}
