package io.shenyu.executor.benchmarks;

import java.io.File;
import java.util.List;
import org.openjdk.jmh.infra.BenchmarkParams;
import org.openjdk.jmh.profile.ExternalProfiler;
import org.openjdk.jmh.results.BenchmarkResult;
import org.openjdk.jmh.results.ScalarResult;

/** Confines a run to the first core. It measures nothing: only a profiler can put a command before JMH's {@code java}. */
public final class OneCore implements ExternalProfiler {

    @Override
    public String getDescription() {
        return "Runs the JVM on one core";
    }

    @Override
    public List<String> addJVMInvokeOptions(BenchmarkParams params) {
        return List.of("taskset", "--cpu-list", "0");
    }

    @Override
    public List<String> addJVMOptions(BenchmarkParams params) {
        return List.of();
    }

    @Override
    public void beforeTrial(BenchmarkParams params) {}

    @Override
    public List<ScalarResult> afterTrial(BenchmarkResult result, long pid, File out, File err) {
        return List.of();
    }

    @Override
    public boolean allowPrintOut() {
        return true;
    }

    @Override
    public boolean allowPrintErr() {
        return true;
    }
}
