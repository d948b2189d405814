package io.shenyu.executor.carrier.spring;

import io.shenyu.executor.Domain;
import io.shenyu.executor.carrier.EventLoopCarrier;
import io.shenyu.executor.spring.BlockingDomainCustomizer;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.context.properties.source.InvalidConfigurationPropertyValueException;
import org.springframework.core.env.Environment;

/** Puts the domains that the property lists on the carrier. */
final class CarriedDomains implements BlockingDomainCustomizer {
    static final String PROPERTY = "shenyu.execution.carrier.domains";

    private final List<String> listed;
    private final EventLoopCarrier carrier;
    private final Set<String> declared = new TreeSet<>();

    CarriedDomains(Environment environment, EventLoopCarrier carrier) {
        this.listed = listedIn(environment);
        this.carrier = carrier;
    }

    static List<String> listedIn(Environment environment) {
        return Binder.get(environment).bind(PROPERTY, Bindable.listOf(String.class)).orElseGet(List::of).stream()
                .map(name -> name.strip().toLowerCase(Locale.ROOT))
                .filter(name -> !name.isEmpty())
                .toList();
    }

    @Override
    public void customize(String name, Domain.Builder domain) {
        declared.add(name);
        if (listed.contains(name)) {
            domain.virtualThreads(carrier);
        }
    }

    /** Call once the executor has been built. */
    void checkAllAreDeclared() {
        for (String name : listed) {
            if (!declared.contains(name)) {
                throw new InvalidConfigurationPropertyValueException(
                        PROPERTY,
                        name.replaceAll("[\\p{Cc}\\p{Zl}\\p{Zp}]", "?"), // it must not forge a line of the log
                        "No such domain is declared under shenyu.execution.blocking. The choices are " + declared
                                + ".");
            }
        }
    }
}
