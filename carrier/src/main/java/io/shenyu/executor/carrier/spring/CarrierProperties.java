package io.shenyu.executor.carrier.spring;

import java.util.List;
import java.util.Locale;
import org.springframework.boot.context.properties.bind.BindHandler;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.boot.context.properties.bind.handler.NoUnboundElementsBindHandler;
import org.springframework.core.env.Environment;

/** The carrier's one property. Any other key beside it is refused, or a misspelling would leave the carrier off. */
record CarrierProperties(@DefaultValue List<String> domains) {
    private static final String PREFIX = "shenyu.execution.carrier";
    static final String DOMAINS = PREFIX + ".domains";

    static List<String> domainsIn(Environment environment) {
        return Binder.get(environment)
                .bindOrCreate(
                        PREFIX,
                        Bindable.of(CarrierProperties.class),
                        new NoUnboundElementsBindHandler(BindHandler.DEFAULT))
                .domains()
                .stream()
                .map(name -> name.strip().toLowerCase(Locale.ROOT))
                .filter(name -> !name.isEmpty())
                .toList();
    }
}
