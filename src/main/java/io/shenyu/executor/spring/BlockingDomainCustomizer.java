package io.shenyu.executor.spring;

import io.shenyu.executor.Domain;

/** A bean that adjusts the domains that properties declare. Customizers run in order, after the properties apply. */
@FunctionalInterface
public interface BlockingDomainCustomizer {

    /** Changes the settings of one domain, such as those that no property can express. */
    void customize(String name, Domain.Builder domain);
}
