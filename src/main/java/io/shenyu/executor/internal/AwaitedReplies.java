package io.shenyu.executor.internal;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentMap;

/**
 * The replies still due for requests that a task has sent and cannot recall. The Dubbo adapter sees them, and the Reactor
 * adapter waits for them: disposing of a {@code Mono} does not stop a provider. Dubbo ends each by its own timeout, so the
 * engine takes none for lost. Tasks are known by their contexts.
 */
@SuppressWarnings("FutureReturnValueIgnored") // a reply's failure goes to whoever made the request
public final class AwaitedReplies {
    private static final ConcurrentMap<Object, CompletableFuture<?>> BY_TASK = new ConcurrentHashMap<>();

    private AwaitedReplies() {}

    /** Notes a reply, until it has come. */
    public static void add(Object task, CompletableFuture<?> reply) {
        CompletableFuture<?> all = BY_TASK.merge(task, reply, CompletableFuture::allOf);
        all.handle((value, failure) -> BY_TASK.remove(task, all));
    }

    /** Returns whether a reply is still due. */
    public static boolean any(Object task) {
        return BY_TASK.containsKey(task);
    }

    /** Runs the action once the task awaits no reply, which may be at once. */
    public static void whenNone(Object task, Runnable action) {
        CompletableFuture<?> all = BY_TASK.get(task);
        if (all == null) {
            action.run();
        } else {
            all.whenComplete((value, failure) -> action.run());
        }
    }
}
