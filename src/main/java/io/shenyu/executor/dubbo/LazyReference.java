package io.shenyu.executor.dubbo;

import java.util.Optional;

/**
 * A Dubbo reference that is set up when a task first needs it. Implement this where references come from a cache of
 * your own; {@link DubboTask} takes a plain {@code ReferenceConfig} as it is.
 *
 * <p>References that are {@linkplain Object#equals equal} share one set-up, however many tasks wait for it. It runs to
 * its end on a platform thread of its own, and the task that began it keeps its slot until then. The other tasks leave
 * as soon as they are cancelled or time out. A failure fails the tasks that wait, and the next task tries again.
 *
 * <p>That thread is named {@code shenyu-blocking-dubbo-set-up#<n>}. It is a platform thread because Dubbo connects
 * inside a monitor, which could pin a virtual one. The call of a task that is cut off meanwhile is not sent.
 *
 * @param <S> what calls are made on
 */
public interface LazyReference<S> {

    /** Returns the service if it is set up. Every task asks, so this must be quick and thread-safe. */
    Optional<S> find();

    /** Sets the service up, so that {@link #find()} returns it from now on. May block. */
    S setUp() throws Exception;
}
