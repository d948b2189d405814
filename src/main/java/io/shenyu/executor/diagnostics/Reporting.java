package io.shenyu.executor.diagnostics;

import io.shenyu.executor.internal.Log;
import io.shenyu.executor.internal.OwnedThread;
import java.util.function.Consumer;

/** How the monitor and the watchdog run, and reach their listeners. */
final class Reporting {
    private Reporting() {}

    /** A platform thread, so that it runs when virtual threads do not. */
    static Thread newThread(String name, Runnable work) {
        return OwnedThread.factory(
                        Reporting.class, "shenyu-diagnostics-" + name + "#", Reporting.class.getClassLoader())
                .newThread(work);
    }

    static <T> void tell(Consumer<? super T> listener, T finding) {
        try {
            listener.accept(finding);
        } catch (Throwable e) {
            Log.warn("A diagnostics listener failed", e);
        }
    }
}
