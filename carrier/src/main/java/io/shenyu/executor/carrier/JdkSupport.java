package io.shenyu.executor.carrier;

import java.util.Optional;

/** Decides whether {@link JdkInternals} may be used on this JVM. */
final class JdkSupport {
    private static final int CHECKED_RELEASE = 25;
    private static final int FIRST_WITHOUT_MONITOR_PINS = 24;
    private static final int FIRST_WITH_VIRTUAL_THREADS = 21;

    private JdkSupport() {}

    /** Returns what the carrier needs and lacks here, as the end of a sentence about it. */
    static Optional<String> unavailableReason() {
        int release = Runtime.version().feature();
        if (release != CHECKED_RELEASE) {
            return Optional.of(
                    "needs Java " + CHECKED_RELEASE + ", and this is Java " + release + ", " + flawOf(release));
        }
        Module ours = JdkSupport.class.getModule();
        if (!Thread.class.getModule().isOpen("java.lang", ours)) {
            return Optional.of("needs the JVM option --add-opens java.base/java.lang="
                    + (ours.isNamed() ? ours.getName() : "ALL-UNNAMED"));
        }
        try {
            var unused = JdkInternals.newVirtualThread(continuation -> {}, () -> {});
            return Optional.empty();
        } catch (LinkageError | UnsupportedOperationException e) {
            return Optional.of("cannot give this JVM's virtual threads a scheduler: " + e);
        }
    }

    private static String flawOf(int release) {
        if (release < FIRST_WITH_VIRTUAL_THREADS) {
            return "which has no virtual threads";
        }
        return release < FIRST_WITHOUT_MONITOR_PINS
                ? "where a task that waits inside synchronized holds its carrier, and would stall the loop"
                : "whose internals it has not been checked against";
    }
}
