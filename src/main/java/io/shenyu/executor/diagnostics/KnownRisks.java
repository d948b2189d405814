package io.shenyu.executor.diagnostics;

import io.shenyu.executor.Resolution.Adapter;
import io.shenyu.executor.internal.MonitorPinning;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.OptionalInt;
import java.util.Set;

/**
 * The known risks to virtual threads in one JVM, each with its fix. A warning comes from how the JVM was set up; a note
 * comes with the JDK or does no harm. Properties are read as {@code java.lang.VirtualThread} and {@code
 * sun.nio.ch.Poller} read them, so a value is not trimmed.
 */
final class KnownRisks {
    private static final String TRACE_PINS = "jdk.tracePinnedThreads";
    private static final String PARALLELISM = "jdk.virtualThreadScheduler.parallelism";
    private static final String MAX_POOL_SIZE = "jdk.virtualThreadScheduler.maxPoolSize";
    private static final String POLLER_MODE = "jdk.pollerMode";

    /** The limit of {@code ForkJoinPool}. */
    private static final int MAX_PARALLELISM = 32_767;

    private final Jvm jvm;
    private final int java;
    private final List<String> warnings = new ArrayList<>();
    private final List<String> notes = new ArrayList<>();

    KnownRisks(Jvm jvm, Adapter adapter) {
        this.jvm = jvm;
        this.java = jvm.version().feature();
        if (java >= 21) {
            checkPinTracing();
            checkCarriers();
            checkPollers();
            checkRelease();
            checkPackaging(adapter);
        }
    }

    List<String> warnings() {
        return warnings;
    }

    List<String> notes() {
        return notes;
    }

    private void checkPinTracing() {
        String value = jvm.property(TRACE_PINS);
        if (value == null) {
            return;
        }
        if (java < MonitorPinning.ENDS_IN_JAVA
                && Set.of("", "full", "short").contains(value.toLowerCase(Locale.ROOT))) {
            warnings.add(setting(TRACE_PINS) + " prints from inside a parking virtual thread, which can hang the JVM."
                    + " Fix: remove it, and find pins with the pinning monitor or Flight Recorder.");
        } else {
            notes.add(setting(TRACE_PINS) + " has no effect on this JVM."
                    + " Fix: remove it, and find pins with the pinning monitor or Flight Recorder.");
        }
    }

    private void checkCarriers() {
        OptionalInt parallelism = schedulerSetting(PARALLELISM, MAX_PARALLELISM);
        OptionalInt maxPoolSize = schedulerSetting(MAX_POOL_SIZE, Integer.MAX_VALUE);
        int wanted = parallelism.orElse(jvm.cpus());
        int carriers = Math.min(wanted, maxPoolSize.orElse(wanted));
        if (carriers > 1 && carriers >= jvm.cpus()) {
            return;
        }
        String risk = carriers == 1
                ? "only one carrier thread, so a single pinned or busy task stops every virtual thread"
                : "%s carrier threads for %s CPUs, so fewer pins stop every virtual thread"
                        .formatted(carriers, jvm.cpus());
        int enough = Math.max(2, jvm.cpus());
        if (carriers < wanted || parallelism.isPresent()) {
            String cause = carriers < wanted ? MAX_POOL_SIZE : PARALLELISM;
            warnings.add("%s leaves %s. Fix: raise it to at least %s.".formatted(setting(cause), risk, enough));
        } else {
            warnings.add("One CPU means %s. Fix: give the JVM two CPUs, or set -D%s=2.".formatted(risk, PARALLELISM));
        }
    }

    /** Empty if the property is not set or, with a warning, if the JDK refuses its value. */
    private OptionalInt schedulerSetting(String name, int max) {
        String value = jvm.property(name);
        if (value == null) {
            return OptionalInt.empty();
        }
        try {
            int number = Integer.parseInt(value);
            if (number >= 1 && number <= max) {
                return OptionalInt.of(number);
            }
        } catch (NumberFormatException e) {
            // Reported below, like a number out of range.
        }
        warnings.add("%s keeps every virtual thread from starting. Fix: remove it, or give a whole number from 1 to %s."
                .formatted(setting(name), max));
        return OptionalInt.empty();
    }

    private void checkPollers() {
        String value = jvm.property(POLLER_MODE);
        boolean virtualPollers = value == null
                ? "Linux".equals(jvm.property("os.name"))
                : value.equals("2") || value.equalsIgnoreCase("VTHREAD_POLLERS");
        if (java == 25 && virtualPollers) {
            notes.add("Socket pollers are virtual threads here, so socket I/O during class loading or initialisation"
                    + " hangs for good once every carrier waits for that class (JDK-8371045)."
                    + " Fix: set -D" + POLLER_MODE + "=1, or load such classes at start-up.");
        }
    }

    private void checkRelease() {
        if (java < MonitorPinning.ENDS_IN_JAVA) {
            notes.add("Before Java " + MonitorPinning.ENDS_IN_JAVA
                    + ", a virtual thread that blocks inside synchronized pins its carrier (JEP 491)."
                    + " Fix: move to Java 25, or run such code in a platform domain.");
        }
        if (java == 25 && jvm.version().update() < 4) {
            notes.add("Java 25 before 25.0.4 can fail to wake a virtual thread (JDK-8369227, JDK-8373120)."
                    + " Fix: update the JDK.");
        }
    }

    private void checkPackaging(Adapter adapter) {
        if (adapter == Adapter.REFLECTIVE) {
            notes.add("The library was unpacked, or repackaged without Multi-Release; virtual threads still work,"
                    + " through reflection. Fix (optional): keep META-INF/versions, and put Multi-Release: true in"
                    + " the JAR's manifest.");
        }
    }

    private String setting(String name) {
        return "-D" + name + "=" + jvm.property(name);
    }
}
