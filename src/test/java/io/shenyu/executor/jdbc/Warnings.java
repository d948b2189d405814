package io.shenyu.executor.jdbc;

import static io.shenyu.executor.reactor.Fixtures.awaitThat;

import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.logging.Logger;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** Collects what the library logs during a test. */
final class Warnings implements BeforeEachCallback, AfterEachCallback {
    private static final Logger LOGGER = Logger.getLogger("io.shenyu.executor");

    final List<String> messages = new CopyOnWriteArrayList<>();

    @Override
    public void beforeEach(ExtensionContext context) {
        LOGGER.setFilter(record -> !messages.add(record.getMessage()));
    }

    @Override
    public void afterEach(ExtensionContext context) {
        LOGGER.setFilter(null);
    }

    void await(String text) {
        awaitThat(() -> messages.stream().anyMatch(message -> message.contains(text)));
    }
}
