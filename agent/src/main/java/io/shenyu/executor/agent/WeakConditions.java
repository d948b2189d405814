package io.shenyu.executor.agent;

import java.lang.ref.WeakReference;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.BooleanSupplier;

/** One condition from each copy of the library. Weak, so that an application which is undeployed can be collected. */
final class WeakConditions {
    private final List<WeakReference<BooleanSupplier>> conditions = new CopyOnWriteArrayList<>();

    void add(BooleanSupplier condition) {
        conditions.removeIf(reference -> reference.refersTo(null));
        conditions.add(new WeakReference<>(condition));
    }

    boolean anyHolds() {
        for (WeakReference<BooleanSupplier> reference : conditions) {
            BooleanSupplier condition = reference.get();
            if (condition != null && condition.getAsBoolean()) {
                return true;
            }
        }
        return false;
    }
}
