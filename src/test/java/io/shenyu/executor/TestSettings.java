package io.shenyu.executor;

import io.shenyu.executor.internal.engine.Engine.DomainSettings;
import java.util.function.Consumer;

/** Lets the engine's tests describe a domain with the public builder. */
public final class TestSettings {
    private TestSettings() {}

    public static DomainSettings of(Consumer<Domain.Builder> settings) {
        var builder = new Domain.Builder("test");
        settings.accept(builder);
        return builder.settings();
    }
}
