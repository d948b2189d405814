package io.shenyu.executor.carrier;

import static java.lang.invoke.MethodHandles.Lookup.ClassOption.NESTMATE;

import java.io.IOException;
import java.lang.invoke.MethodHandles;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/** Holds the current virtual thread on its carrier, by blocking in the initializer of a fresh class. */
public final class Pin {
    private static final ThreadLocal<Runnable> BODY = new ThreadLocal<>();

    /** Completes, once the carrier is held, with what the action returned. */
    public final CompletableFuture<Object> entered = new CompletableFuture<>();

    private final CompletableFuture<Void> released = new CompletableFuture<>();

    public String holdCarrier(Supplier<Object> action) throws IOException, IllegalAccessException {
        BODY.set(() -> {
            entered.complete(action.get());
            released.join();
        });
        try (var classFile = Pin.class.getResourceAsStream("Pin$Initializer.class")) {
            MethodHandles.lookup().defineHiddenClass(classFile.readAllBytes(), true, NESTMATE);
        }
        return "released";
    }

    public void release() {
        released.complete(null);
    }

    static final class Initializer {
        static {
            BODY.get().run();
        }

        private Initializer() {}
    }
}
