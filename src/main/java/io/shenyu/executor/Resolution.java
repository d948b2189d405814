package io.shenyu.executor;

import java.util.Optional;

/** The kind of thread that an executor was asked for and the one it uses, decided once when it was built. */
public interface Resolution {

    /** Returns the executor's configured mode. */
    ExecutionMode requested();

    /** Returns the mode of the domains that chose none of their own. */
    ExecutionMode resolved();

    /** Returns why the virtual threads that the executor or one of its domains asked for are unavailable, if they are. */
    Optional<String> fallbackReason();

    /** Returns how this JVM reaches virtual threads, whichever mode is in use. */
    Adapter adapter();

    /** A way of reaching virtual threads. */
    enum Adapter {
        /** The JVM has none. */
        NONE,
        /** By reflection, because the JAR was unpacked or lost {@code Multi-Release: true} when it was repackaged. */
        REFLECTIVE,
        /** Through the JAR's Java 21 classes. */
        DIRECT
    }
}
