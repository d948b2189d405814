package io.shenyu.executor.internal;

/** A virtual thread that blocks inside {@code synchronized} keeps its carrier, until JEP 491. */
public final class MonitorPinning {
    /** The first release in which it does not. That release also dropped {@code jdk.tracePinnedThreads}. */
    public static final int ENDS_IN_JAVA = 24;

    private MonitorPinning() {}
}
