package com.example.gated;

import io.shenyu.executor.BlockingTaskExecutor;

/** Uses both the JDK and a dependency, which the gate must let pass. */
public final class Main {
    private Main() {}

    public static void main(String[] args) throws Exception {
        try (BlockingTaskExecutor executor = BlockingTaskExecutor.builder()
                .domain("orders", domain -> domain.maxConcurrency(1))
                .build()) {
            System.out.println(executor.domain("orders").call(() -> "order " + args.length));
        }
    }
}
