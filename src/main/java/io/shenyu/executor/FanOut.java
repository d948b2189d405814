package io.shenyu.executor;

import static java.util.Objects.requireNonNull;

import io.shenyu.executor.internal.Log;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * A handle over child handles. A subclass says when their outcomes decide it; this class then cancels the rest and
 * disposes of the results that are not returned.
 *
 * @param <C> the type of a child's result
 * @param <T> the type of this handle's result
 */
abstract class FanOut<C extends @Nullable Object, T extends @Nullable Object> extends AttachedFuture<T> {
    /** Outcomes and cancellations pass through nested fan-outs on the stack. */
    private static final int DEEPEST_NESTING = 128;

    final List<TaskHandle<? extends C>> children = new ArrayList<>();

    private final int depth;
    private final AtomicReference<@Nullable Decision> decision = new AtomicReference<>();
    private final CompletableFuture<CompletableFuture<?>> disposals = new CompletableFuture<>();
    private volatile @Nullable CompletionStage<Void> termination;

    /** How many children, from the first, have a callback of this handle. */
    private volatile int watched;

    FanOut(List<? extends TaskHandle<? extends C>> tasks) {
        int deepestChild = 0;
        for (TaskHandle<? extends C> task : requireNonNull(tasks, "tasks must not be null")) {
            children.add(requireNonNull(task, "tasks must not contain null"));
            deepestChild = Math.max(deepestChild, task instanceof FanOut<?, ?> nested ? nested.depth : 0);
        }
        depth = deepestChild + 1;
        if (depth > DEEPEST_NESTING) {
            throw new IllegalArgumentException(
                    "Fan-outs may be nested at most " + DEEPEST_NESTING + " deep; pass the tasks as one list instead");
        }
    }

    abstract void onSuccess(int child, C value);

    abstract void onFailure(Throwable failure);

    TaskHandle<T> start() {
        for (int i = 0; i < children.size() && !isDecided(); i++) {
            watch(i, children.get(i));
            watched = i + 1;
        }
        return this;
    }

    private void watch(int index, TaskHandle<? extends C> child) {
        // Not whenComplete, which would wrap each failure anew, stack trace and all.
        var unused = child.completion().handle((value, failure) -> {
            if (failure == null) {
                onSuccess(index, value);
            } else {
                onFailure(child instanceof AttachedFuture ? failure : unwrap(failure));
            }
            return true;
        });
    }

    private static Throwable unwrap(Throwable failure) {
        return failure instanceof CompletionException && failure.getCause() != null ? failure.getCause() : failure;
    }

    final boolean isDecided() {
        return decision.get() != null;
    }

    /** Decides this handle, unless it is decided, with a verdict that returns the results of these children. */
    final boolean decide(@Nullable Object verdict, List<? extends TaskHandle<?>> returned) {
        if (!decision.compareAndSet(null, new Decision(verdict, returned))) {
            return false;
        }
        CompletableFuture<?> disposed = discardResults(cancelAllBut(returned));
        // Callbacks run last in, first out, so this lets termination follow the completion and not wait for them.
        var unused = handle((value, failure) -> disposals.complete(disposed));
        Interruption.shield(this::publish);
        return true;
    }

    /** Cancels the children that are not returned, last first so that no slot goes to a queued one, and lists them. */
    private List<TaskHandle<?>> cancelAllBut(List<? extends TaskHandle<?>> returned) {
        List<TaskHandle<?>> others = new ArrayList<>();
        if (returned.size() < children.size()) {
            Set<TaskHandle<?>> kept = Collections.newSetFromMap(new IdentityHashMap<>());
            kept.addAll(returned);
            for (int i = children.size() - 1; i >= 0; i--) {
                if (!kept.contains(children.get(i))) {
                    cancelChild(children.get(i), i < watched ? 1 : 0);
                    others.add(children.get(i));
                }
            }
        }
        return others;
    }

    private static void cancelChild(TaskHandle<?> child, int ownCallbacks) {
        // Someone else's callback could block, and so keep the other children running and this handle incomplete.
        if (child instanceof Task<?> task && task.getNumberOfDependents() > ownCallbacks) {
            task.domain.cancelAndNotifyLater(task);
            return;
        }
        try {
            child.cancel();
        } catch (Throwable e) {
            Log.warn("Cancelling a " + child.getClass().getName() + " failed", e);
        }
    }

    private static CompletableFuture<?> discardResults(List<? extends TaskHandle<?>> handles) {
        return CompletableFuture.allOf(handles.stream()
                .filter(AttachedFuture.class::isInstance)
                .map(handle -> ((AttachedFuture<?>) handle).discardResult())
                .toArray(CompletableFuture<?>[]::new));
    }

    @Override
    public final CompletionStage<Void> termination() {
        CompletionStage<Void> stage = termination;
        if (stage == null) { // racing callers may each build one; they are equivalent
            stage = disposals
                    .thenCompose(disposed -> CompletableFuture.allOf(disposed, childrenTerminated()))
                    .exceptionally(foreignFailure -> null)
                    .minimalCompletionStage();
            termination = stage;
        }
        return stage;
    }

    private CompletableFuture<Void> childrenTerminated() {
        return CompletableFuture.allOf(children.stream()
                .map(child -> child.termination().toCompletableFuture())
                .toArray(CompletableFuture<?>[]::new));
    }

    @Override
    final boolean cancelWith(@Nullable Object verdict) {
        return decide(verdict, List.of());
    }

    @Override
    final CancellationException newCancellation() {
        return new CancellationException("The fan-out was cancelled");
    }

    @Override
    final @Nullable Object verdict() {
        return requireNonNull(decision.get()).verdict;
    }

    @Override
    public final CompletableFuture<?> discardResult() {
        return discardResults(requireNonNull(decision.get()).returned);
    }

    private record Decision(@Nullable Object verdict, List<? extends TaskHandle<?>> returned) {}
}
