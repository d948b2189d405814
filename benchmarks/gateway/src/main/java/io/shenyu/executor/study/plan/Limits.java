package io.shenyu.executor.study.plan;

/**
 * The limits of each of the starter's two domains.
 *
 * @param timeoutMillis also the timeout of each rule, in a stock gateway too
 */
public record Limits(int slots, int places, int timeoutMillis) {
    /** No limit is set. These are gRPC's defaults: Dubbo has more, which no cell needs. */
    public static final Limits DEFAULT = new Limits(256, 256, 3000);

    /** One method may use 1,281 of these slots: the highest concurrency of any cell, and a quarter more. */
    static final Limits AMPLE = new Limits(2276, 256, 3000);

    static final Limits TIGHT = new Limits(32, 16, 2000);
}
