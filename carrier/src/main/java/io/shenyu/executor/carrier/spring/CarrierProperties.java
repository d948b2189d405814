package io.shenyu.executor.carrier.spring;

import io.shenyu.executor.spring.configuration.StrictBinder;
import java.util.List;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.core.env.Environment;

/** The carrier's one property. Any other key beside it is refused, or a misspelling would leave the carrier off. */
record CarrierProperties(@DefaultValue List<String> domains) {
    private static final String PREFIX = "shenyu.execution.carrier";
    static final String DOMAINS = PREFIX + ".domains";

    static List<String> domainsIn(Environment environment) {
        return StrictBinder.bind(environment, PREFIX, CarrierProperties.class).domains().stream()
                .filter(name -> !name.isEmpty())
                .toList();
    }
}
