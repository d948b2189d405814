package io.shenyu.executor.internal;

import java.security.PrivilegedAction;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** A platform thread of an executor: a daemon that takes nothing over from the thread that happened to start it. */
public final class OwnedThread extends Thread {
    /** The creator's group would pass on its highest priority, its handler of uncaught exceptions and its interrupts. */
    private static final ThreadGroup ROOT_GROUP = rootOf(currentThread().getThreadGroup());

    private static final boolean INHERITS_SUBJECT = Runtime.version().feature() < 24;

    private final Object owner;
    private final String givenName;
    private final @Nullable ClassLoader givenLoader;

    @SuppressWarnings("ThreadPriorityCheck") // a new thread would inherit its creator's priority
    private OwnedThread(Object owner, Runnable body, String name, @Nullable ClassLoader loader) {
        super(ROOT_GROUP, body, name, 0, false);
        this.owner = owner;
        this.givenName = name;
        this.givenLoader = loader;
        setDaemon(true);
        setPriority(NORM_PRIORITY);
        setContextClassLoader(loader);
    }

    /** Returns a factory of threads that are numbered from 1. */
    public static ThreadFactory factory(Object owner, String namePrefix, @Nullable ClassLoader loader) {
        var sequence = new AtomicLong();
        return body -> anonymously(() -> new OwnedThread(owner, body, namePrefix + sequence.incrementAndGet(), loader));
    }

    /** A new thread keeps its creator's access control context: the subject, and each class loader on the stack. */
    @SuppressWarnings("removal")
    private static Thread anonymously(PrivilegedAction<Thread> creation) {
        return INHERITS_SUBJECT ? java.security.AccessController.doPrivileged(creation) : creation.run();
    }

    private static ThreadGroup rootOf(ThreadGroup group) {
        return group.getParent() == null ? group : rootOf(group.getParent());
    }

    /** Returns whether the current thread belongs to this owner. */
    @SuppressWarnings("ReferenceEquality")
    public static boolean isCurrentOwnedBy(Object owner) {
        return currentThread() instanceof OwnedThread thread && thread.owner == owner;
    }

    /** Undoes what foreign code may have done to the current thread: its interrupt, name, priority and class loader. */
    @SuppressWarnings({"ReferenceEquality", "ThreadPriorityCheck"}) // identity shows cheaply that nothing was touched
    public static void resetCurrent() {
        interrupted();
        if (currentThread() instanceof OwnedThread thread) {
            if (thread.getContextClassLoader() != thread.givenLoader) {
                thread.setContextClassLoader(thread.givenLoader);
            }
            if (thread.getName() != thread.givenName) {
                thread.setName(thread.givenName);
            }
            if (thread.getPriority() != NORM_PRIORITY) {
                thread.setPriority(NORM_PRIORITY);
            }
        }
    }
}
