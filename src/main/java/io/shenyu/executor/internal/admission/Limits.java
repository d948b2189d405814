package io.shenyu.executor.internal.admission;

import java.io.Serializable;

/** A domain's budget. It is replaced whole, so that nobody sees half of a change. */
public record Limits(int maxConcurrency, int maxPendingTasks, long maxRetainedBytes) implements Serializable {}
