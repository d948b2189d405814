package io.shenyu.executor.carrier;

import static java.lang.invoke.MethodType.methodType;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.util.concurrent.Executor;

/** Everything private to the JDK that the carrier uses. Ask {@link JdkSupport} first. */
final class JdkInternals {
    /** Where virtual threads run by default. */
    static final Executor SCHEDULER;

    private static final MethodHandle NEW_VIRTUAL_THREAD;
    private static final MethodHandle CURRENT_CARRIER;
    private static final int INHERIT_NOTHING;

    static {
        try {
            var lookup = MethodHandles.privateLookupIn(Thread.class, MethodHandles.lookup());
            NEW_VIRTUAL_THREAD = lookup.findStatic(
                    lookup.findClass("java.lang.ThreadBuilders"),
                    "newVirtualThread",
                    methodType(Thread.class, Executor.class, String.class, int.class, Runnable.class));
            CURRENT_CARRIER = lookup.findStatic(Thread.class, "currentCarrierThread", methodType(Thread.class));
            INHERIT_NOTHING = (int) lookup.findStaticVarHandle(Thread.class, "NO_INHERIT_THREAD_LOCALS", int.class)
                    .get();
            SCHEDULER = (Executor) lookup.findStatic(
                            lookup.findClass("java.lang.VirtualThread"), "defaultScheduler", methodType(Executor.class))
                    .invokeExact();
        } catch (Throwable e) {
            throw new LinkageError(e.toString(), e);
        }
    }

    private JdkInternals() {}

    /** Returns an unstarted thread that inherits no thread-locals, and hands its continuation to the scheduler. */
    static Thread newVirtualThread(Executor scheduler, Runnable body) {
        try {
            return (Thread) NEW_VIRTUAL_THREAD.invokeExact(scheduler, "", INHERIT_NOTHING, body);
        } catch (RuntimeException | Error e) {
            throw e;
        } catch (Throwable e) {
            throw new AssertionError(e);
        }
    }

    /** Returns the platform thread that the caller is running on. */
    static Thread currentCarrier() {
        try {
            return (Thread) CURRENT_CARRIER.invokeExact();
        } catch (RuntimeException | Error e) {
            throw e;
        } catch (Throwable e) {
            throw new AssertionError(e);
        }
    }
}
