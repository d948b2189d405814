package io.shenyu.executor.carrier.reactor;

import static java.util.Objects.requireNonNull;

import io.netty.channel.EventLoopGroup;
import io.shenyu.executor.carrier.EventLoopCarrier;
import reactor.core.scheduler.Schedulers;
import reactor.netty.resources.LoopResources;

/**
 * A carrier's loops, for {@code runOn} of a Reactor Netty server or client. A client opens its connections on the loop
 * of the task that calls it. Disposing of this does nothing; close the carrier.
 */
public final class CarrierLoopResources implements LoopResources {
    static {
        // Reactor knows its own loops by a marker interface, which a virtual thread cannot have.
        Schedulers.registerNonBlockingThreadPredicate(EventLoopCarrier::isLoopThread);
    }

    private final EventLoopCarrier carrier;

    /** Creates a view of the carrier's loops. */
    public CarrierLoopResources(EventLoopCarrier carrier) {
        this.carrier = requireNonNull(carrier, "carrier must not be null");
    }

    @Override
    public EventLoopGroup onServer(boolean preferNative) {
        return carrier.group();
    }

    @Override
    public EventLoopGroup onClient(boolean preferNative) {
        return carrier.currentLoop().map(EventLoopGroup.class::cast).orElse(carrier.group());
    }
}
