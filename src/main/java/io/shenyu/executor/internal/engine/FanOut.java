package io.shenyu.executor.internal.engine;

import static java.util.Objects.requireNonNull;

import io.shenyu.executor.TaskHandle;
import io.shenyu.executor.internal.Log;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A handle over child handles. A subclass says when their outcomes decide it; this class then cancels the rest and
 * disposes of the results that are not returned.
 *
 * @param <C> the type of a child's result
 * @param <T> the type of this handle's result
 */
abstract class FanOut<C extends @Nullable Object, T extends @Nullable Object> extends Handle<T> {
    /** Outcomes and cancellations pass through nested fan-outs on the stack. */
    private static final int DEEPEST_NESTING = 128;

    final List<TaskHandle<? extends C>> children = new ArrayList<>();

    private final int depth;
    private final AtomicReference<@Nullable Decision> decision = new AtomicReference<>();
    private final CompletableFuture<CompletableFuture<?>> disposals = new CompletableFuture<>();
    private volatile @Nullable CompletionStage<Void> termination;

    FanOut(List<? extends TaskHandle<? extends C>> tasks) {
        super(Worker.currentTask());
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
        if (!ownChildren().allMatch(child -> child.belongTo(this))) {
            ownChildren().forEach(child -> child.leave(this));
            throw new IllegalArgumentException("A handle may be given to one fan-out only, which may cancel it and"
                    + " dispose of its result; share its completion() instead");
        }
        for (int i = 0; i < children.size() && !isDecided(); i++) {
            watch(i, children.get(i));
        }
        return this;
    }

    private void watch(int index, TaskHandle<? extends C> child) {
        // Not whenComplete, which would wrap each failure anew, stack trace and all.
        var unused = child.completion().handle((value, failure) -> {
            if (failure == null) {
                onSuccess(index, value);
            } else {
                onFailure(child instanceof Handle ? failure : unwrap(failure));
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

    /** Decides this handle, unless it is decided, with a result that holds the results of these children. */
    final void decide(@Nullable Object result, List<? extends TaskHandle<?>> returned) {
        if (decision.compareAndSet(null, new Decision(result, returned))) {
            publishWith(discardResults(cancelAllBut(returned)));
        }
    }

    @Override
    @SuppressWarnings("ReferenceEquality")
    final boolean cancelWith(@Nullable Object wanted) {
        Object result =
                wanted == CANCELLATION ? new Failure(new CancellationException("The fan-out was cancelled")) : wanted;
        if (!decision.compareAndSet(null, new Decision(result, List.of()))) {
            return false;
        }
        CompletableFuture<?> disposed = discardResults(cancelAllBut(List.of()));
        Notifier notifier = notifier();
        if (notifier != null && announce()) {
            notifier.runLater(() -> publishWith(disposed));
        } else {
            publishWith(disposed);
        }
        return true;
    }

    private void publishWith(CompletableFuture<?> disposed) {
        // Callbacks run last in, first out, so this lets termination follow the completion and not wait for them.
        var unused = handle((value, failure) -> disposals.complete(disposed));
        Interruption.shield(this::publish);
    }

    /** Cancels the children that are not returned, last first so that no slot goes to a queued one, and lists them. */
    private List<TaskHandle<?>> cancelAllBut(List<? extends TaskHandle<?>> returned) {
        List<TaskHandle<?>> others = new ArrayList<>();
        if (returned.size() < children.size()) {
            Set<TaskHandle<?>> kept = Collections.newSetFromMap(new IdentityHashMap<>());
            kept.addAll(returned);
            for (int i = children.size() - 1; i >= 0; i--) {
                if (!kept.contains(children.get(i))) {
                    cancelChild(children.get(i));
                    others.add(children.get(i));
                }
            }
        }
        return others;
    }

    private static void cancelChild(TaskHandle<?> child) {
        try {
            child.cancel();
        } catch (Throwable e) {
            Log.warn("Cancelling a " + child.getClass().getName() + " failed", e);
        }
    }

    private static CompletableFuture<?> discardResults(List<? extends TaskHandle<?>> handles) {
        return CompletableFuture.allOf(handles.stream()
                .filter(Handle.class::isInstance)
                .map(handle -> ((Handle<?>) handle).discardResult())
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

    private Stream<Handle<?>> ownChildren() {
        return children.stream().filter(Handle.class::isInstance).map(child -> (Handle<?>) child);
    }

    @Override
    final boolean mayHaveCommitted() {
        return ownChildren().anyMatch(Handle::mayHaveCommitted);
    }

    @Override
    final @Nullable Notifier notifier() {
        return ownChildren()
                .map(Handle::notifier)
                .filter(Objects::nonNull)
                .findFirst()
                .orElse(null);
    }

    @Override
    final @Nullable Object result() {
        return requireNonNull(decision.get()).result;
    }

    @Override
    public final CompletableFuture<?> discardResult() {
        return discardResults(requireNonNull(decision.get()).returned);
    }

    private record Decision(@Nullable Object result, List<? extends TaskHandle<?>> returned) {}
}
