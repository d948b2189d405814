package io.shenyu.executor.carrierbench;

/**
 * One measured window. Times are in microseconds; CPU, compiler time and switches are per request, and CPU leaves the
 * compiler out. {@code bunched} is the percentage of requests sent within half the due interval of the one before.
 */
record Cell(
        Contender contender,
        int repetition,
        Handler handler,
        int rate,
        double achieved,
        double p50,
        double p99,
        long errors,
        double cpu,
        double compiler,
        double switches,
        double bunched,
        boolean warmedUntilQuiet,
        boolean lostACarrier,
        int attempt) {}
