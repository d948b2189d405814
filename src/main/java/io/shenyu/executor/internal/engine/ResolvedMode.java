package io.shenyu.executor.internal.engine;

import io.shenyu.executor.Domain;
import io.shenyu.executor.ExecutionMode;
import io.shenyu.executor.Fallback;
import io.shenyu.executor.Resolution;
import io.shenyu.executor.VirtualThreadSource;
import io.shenyu.executor.internal.Log;
import io.shenyu.executor.internal.SocketAgent;
import io.shenyu.executor.internal.VirtualThreads;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Which kind of thread an executor and its domains get on this JVM.
 *
 * @param virtualDomains the names of those that asked for virtual threads and can have them
 */
record ResolvedMode(
        ExecutionMode requested, Optional<String> fallbackReason, Adapter adapter, Set<String> virtualDomains)
        implements Resolution {

    static ResolvedMode resolve(ExecutionMode requested, Fallback fallback, Collection<DomainSettings> domains) {
        Optional<String> lackOfJvm = VirtualThreads.unavailableReason();
        Set<String> reasons = new LinkedHashSet<>();
        Set<String> virtualDomains = new HashSet<>();
        if (requested == ExecutionMode.VIRTUAL) {
            lackOfJvm.ifPresent(reasons::add);
        }
        for (DomainSettings domain : domains) {
            if ((domain.mode() == null ? requested : domain.mode()) == ExecutionMode.VIRTUAL) {
                Optional.ofNullable(domain.virtualThreads())
                        .flatMap(VirtualThreadSource::unavailableReason)
                        .or(() -> lackOfJvm)
                        .ifPresentOrElse(reasons::add, () -> virtualDomains.add(domain.name()));
            }
        }
        Optional<String> reason = reasons.stream().reduce((first, second) -> first + "; " + second);
        if (reason.isPresent() && fallback == Fallback.FAIL) {
            throw new NoVirtualThreadsException(reason.get());
        }
        Adapter adapter = VirtualThreads.isDirect() ? Adapter.DIRECT : Adapter.REFLECTIVE;
        return new ResolvedMode(requested, reason, lackOfJvm.isPresent() ? Adapter.NONE : adapter, virtualDomains);
    }

    @Override
    public ExecutionMode resolved() {
        return adapter == Adapter.NONE ? ExecutionMode.PLATFORM : requested;
    }

    ExecutionMode forDomain(String name) {
        return virtualDomains.contains(name) ? ExecutionMode.VIRTUAL : ExecutionMode.PLATFORM;
    }

    void log(Collection<? extends Domain> domains) {
        String summary = "Blocking tasks run in mode " + resolved() + " (requested " + requested + ", adapter "
                + adapter
                + "); domains: "
                + domains.stream()
                        .map(domain -> domain.name() + (domain.mode() == resolved() ? "" : " (" + domain.mode() + ")"))
                        .collect(Collectors.joining(", ", "[", "]"))
                + "; shenyu-executor-agent is " + (SocketAgent.isActive() ? "active" : "not active");
        fallbackReason.ifPresentOrElse(
                reason -> Log.warn("Falling back to platform threads: " + reason + ". " + summary),
                () -> Log.info(summary));
    }
}
