package io.shenyu.executor.internal.engine;

import static java.util.Objects.requireNonNull;

import io.shenyu.executor.TaskHandle;
import io.shenyu.executor.internal.Log;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.atomic.AtomicInteger;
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
abstract class FanOut<C extends @Nullable Object, T extends @Nullable Object> extends AttachedFuture<T> {
    /** Outcomes and cancellations pass through nested fan-outs on the stack. */
    private static final int DEEPEST_NESTING = 128;

    final List<TaskHandle<? extends C>> children = new ArrayList<>();

    private final int depth;
    private final AtomicReference<@Nullable Decision> decision = new AtomicReference<>();
    private final CompletableFuture<CompletableFuture<?>> disposals = new CompletableFuture<>();
    private final AtomicReference<@Nullable Throwable> firstFailure = new AtomicReference<>();
    private final AtomicInteger endedChildren = new AtomicInteger();
    private volatile @Nullable CompletionStage<Void> termination;

    /** Keeps the children that a decision cancels from carrying it out again. */
    private volatile boolean finishing;

    FanOut(List<? extends TaskHandle<? extends C>> tasks) {
        super(CurrentTask.get());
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

    // These two note an outcome.

    abstract void onSuccess(int child, C value);

    void onFailure() {}

    /** Returns what the outcomes so far decide, or null if they decide nothing yet. */
    abstract @Nullable Decision decision();

    /** Returns the decision to fail as the first child did, or null if none has failed. */
    final @Nullable Decision firstFailure() {
        Throwable failure = firstFailure.get();
        return failure == null ? null : new Decision(null, failure, List.of());
    }

    TaskHandle<T> start() {
        if (!ownChildren().allMatch(child -> child.belongTo(this))) {
            ownChildren().forEach(child -> child.leave(this));
            throw new IllegalArgumentException("A handle may be given to one fan-out only, which may cancel it and"
                    + " dispose of its result; share its completion() instead");
        }
        for (int i = 0; i < children.size() && !conclude(); i++) {
            watch(i, children.get(i));
        }
        conclude();
        return this;
    }

    private void watch(int index, TaskHandle<? extends C> child) {
        // Not whenComplete, which would wrap each failure anew, stack trace and all.
        var unused = child.completion().handle((value, failure) -> {
            if (failure == null) {
                onSuccess(index, value);
            } else {
                firstFailure.compareAndSet(null, child instanceof AttachedFuture ? failure : unwrap(failure));
                onFailure();
            }
            boolean decided = conclude();
            if (endedChildren.incrementAndGet() == children.size() && decided && !disposals.isDone()) {
                finish(); // the thread that is at it may yet meet an error, and no child comes after this one
            }
            return decided;
        });
    }

    /** Ends this handle if the children's outcomes decide it, and returns whether it is decided. */
    private boolean conclude() {
        Decision proposed = decision.get() == null ? decision() : null;
        if (proposed != null) {
            decide(proposed);
        } else if (decision.get() != null && !disposals.isDone() && !finishing) {
            finish(); // an error has cut that short
        }
        return decision.get() != null;
    }

    private boolean decide(Decision proposed) {
        boolean won = decision.compareAndSet(null, proposed);
        if (won || !isDone()) { // the winner may have lost its core
            finish();
        }
        return won;
    }

    @Override
    final boolean cancelWork() {
        return cancelWorkWith(null, new CancellationException("The fan-out was cancelled"));
    }

    @Override
    final boolean cancelWorkWith(@Nullable Object value, @Nullable Throwable failure) {
        return decide(new Decision(value, failure, List.of()));
    }

    /** The first child to be delivered then finishes the fan-out, on a delivery thread. */
    @Override
    final void cancelWorkLater() {
        var cancelled = new Decision(null, new CancellationException("The fan-out was cancelled"), List.of());
        if (decision.compareAndSet(null, cancelled)) {
            cancelAllBut(List.of());
            if (children.stream().anyMatch(child -> !(child instanceof AttachedFuture))) {
                conclude(); // such a child may never complete
            }
        }
    }

    /** Carries the decision out. Harmless to repeat. */
    private void finish() {
        Decision made = requireNonNull(decision.get());
        finishing = true;
        try {
            CompletableFuture<?> disposed = discardResults(cancelAllBut(made.returned));
            // Callbacks run last in, first out, so this lets termination follow the completion and not wait for them.
            var unused = handle((value, failure) -> disposals.complete(disposed));
            Interruption.shield(() -> publish(made.value, made.failure));
        } finally {
            finishing = false;
        }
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
        if (child instanceof AttachedFuture<?> own) {
            own.cancelWorkLater();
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

    private Stream<AttachedFuture<?>> ownChildren() {
        return children.stream().filter(AttachedFuture.class::isInstance).map(child -> (AttachedFuture<?>) child);
    }

    @Override
    final void shareCommitsWith(Task<?> waiter) {
        ownChildren().forEach(child -> child.shareCommitsWith(waiter));
    }

    @Override
    public final CompletableFuture<?> discardResult() {
        return discardResults(requireNonNull(decision.get()).returned);
    }

    /** The result of a fan-out, and the children whose results it holds. */
    record Decision(@Nullable Object value, @Nullable Throwable failure, List<? extends TaskHandle<?>> returned) {}
}
