package io.shenyu.executor.carrier;

import io.shenyu.executor.VirtualThreadSource;
import java.util.Optional;
import java.util.concurrent.ThreadFactory;

/** Puts every task of the library's contract suite on a live loop's carrier, as if that loop had submitted it. */
public final class ContractSource implements VirtualThreadSource {
    private final EventLoopCarrier carrier = EventLoopCarrier.start(1);
    private final Optional<ThreadFactory> threads = Optional.of(
            Loops.on(carrier.group().next(), carrier::forCurrentThread).orElseThrow());

    @Override
    public Optional<ThreadFactory> forCurrentThread() {
        return threads;
    }
}
