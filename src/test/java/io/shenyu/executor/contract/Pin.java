package io.shenyu.executor.contract;

import static java.lang.invoke.MethodHandles.Lookup.ClassOption.NESTMATE;

import java.io.IOException;
import java.lang.invoke.MethodHandles;

/** Pins a virtual thread to its carrier. A class initializer does so on every JDK; a monitor stopped doing so in 24. */
final class Pin {

    private static final ThreadLocal<Runnable> ACTION = new ThreadLocal<>();

    private Pin() {}

    /** Runs an action that keeps the carrier even while it blocks. */
    static void during(Runnable action) {
        ACTION.set(action);
        // A class is initialized only once, so each call defines a copy.
        try (var classFile = Pin.class.getResourceAsStream("Pin$Initializer.class")) {
            MethodHandles.lookup().defineHiddenClass(classFile.readAllBytes(), true, NESTMATE);
        } catch (IOException | IllegalAccessException e) {
            throw new LinkageError("Pin.Initializer", e);
        }
    }

    static final class Initializer {
        static {
            ACTION.get().run();
        }

        private Initializer() {}
    }
}
