package io.shenyu.executor.carrier.spring;

import io.netty.channel.nio.NioIoHandler;
import io.shenyu.executor.Domain;
import io.shenyu.executor.carrier.EventLoopCarrier;
import io.shenyu.executor.spring.BlockingDomainCustomizer;
import io.shenyu.executor.spring.configuration.InvalidSettingException;
import io.shenyu.executor.spring.configuration.Spelling;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.StreamSupport;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.springframework.core.env.Environment;

/** Puts the domains that the property lists on the carrier. */
final class CarriedDomains implements BlockingDomainCustomizer {
    private static final Log LOG = LogFactory.getLog(CarriedDomains.class);

    private final List<String> listed;
    private final EventLoopCarrier carrier;
    private final Set<String> declared = new TreeSet<>();

    CarriedDomains(Environment environment, EventLoopCarrier carrier) {
        this.listed = CarrierProperties.domainsIn(environment);
        this.carrier = carrier;
    }

    @Override
    public void customize(String name, Domain.Builder domain) {
        declared.add(name);
        if (isListed(name)) {
            domain.virtualThreads(carrier);
        }
    }

    private boolean isListed(String name) {
        return Spelling.match(name, listed).isPresent();
    }

    /** Call once the executor has been built. */
    void checkAllAreDeclared() {
        for (String name : listed) {
            if (Spelling.match(name, declared).isEmpty()) {
                throw InvalidSettingException.unknownDomain(
                        CarrierProperties.DOMAINS + " lists '" + name + "', which no property declares as a domain.",
                        name,
                        declared);
            }
        }
    }

    /** Where the carrier is unavailable, the executor has already warned of it. */
    void announce() {
        if (carrier.unavailableReason().isEmpty()) {
            long loops =
                    StreamSupport.stream(carrier.group().spliterator(), false).count();
            String transport =
                    carrier.group().isIoType(NioIoHandler.class) ? "NIO, where it does not pay" : "a native transport";
            LOG.info("The event-loop carrier runs "
                    + declared.stream().filter(this::isListed).toList() + " on " + loops + " loops, over " + transport);
        }
    }
}
