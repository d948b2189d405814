package io.shenyu.executor.study;

import io.shenyu.executor.study.data.Results;
import io.shenyu.executor.study.data.RunData;
import io.shenyu.executor.study.plan.Configuration;
import io.shenyu.executor.study.plan.Profile;
import io.shenyu.executor.study.plan.Run;
import io.shenyu.executor.study.report.Report;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The command line. This process is also the load generator. */
@Command(
        name = "benchmarks/gateway/run [--no-build]",
        description = "Does the profile's runs that are not yet recorded, then judges the gates and writes the report.",
        exitCodeList = {"0:the safety gates hold", "1:a safety gate or a run failed", "2:bad usage"},
        exitCodeListHeading = "Exit status:%n")
public final class Study implements Callable<Integer> {
    @Parameters(paramLabel = "PROFILE", description = "full, short or smoke")
    private Profile profile = Profile.SMOKE;

    @Option(
            names = "--only",
            split = ",",
            paramLabel = "NAME",
            description = "Run only these of ${COMPLETION-CANDIDATES}.")
    private List<Configuration> only = List.of(Configuration.values());

    @Option(names = "--max-runs", paramLabel = "N", description = "Stop after so many runs; the next call goes on.")
    private int maxRuns = Integer.MAX_VALUE;

    @Option(names = "--report", description = "Run nothing: report on what is recorded.")
    private boolean reportOnly;

    @Option(
            names = "--results",
            paramLabel = "DIR",
            description = "Where to keep the runs. Default: target/results/PROFILE, or a new one for a smoke test.")
    private @Nullable Path directory;

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            description = "Show this help.")
    @SuppressWarnings("UnusedVariable") // Picocli acts on it.
    private boolean help;

    public static void main(String[] args) {
        System.exit(new CommandLine(new Study())
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setExecutionExceptionHandler((failure, command, parsed) -> {
                    boolean badUsage = failure instanceof IllegalArgumentException;
                    command.getErr().println(badUsage ? failure.getMessage() : failure.toString());
                    return badUsage ? 2 : 1;
                })
                .execute(args));
    }

    @Override
    public Integer call() throws Exception {
        Path home = Path.of(System.getProperty("study.home"));
        Results results = new Results(directory != null ? directory : defaultDirectory(home));
        List<Run> missing = profile.runs().stream()
                .filter(run -> only.contains(run.configuration()) && !results.has(run.name()))
                .limit(reportOnly ? 0 : maxRuns)
                .toList();
        List<RunData> earlier = results.load();
        if (earlier.stream().anyMatch(run -> run.profile() != profile)) {
            throw new IllegalArgumentException(results.directory() + " holds runs of another profile");
        }
        if (!earlier.isEmpty() && !reportOnly) {
            System.out.printf(
                    "%d of %d runs are recorded in %s, and are not repeated. To measure anew, pass --results DIR.%n",
                    earlier.size(), profile.runs().size(), results.directory());
        }
        if (!missing.isEmpty()) {
            new Runner(profile, results, home.resolve("target/logs")).run(missing);
        }
        List<RunData> runs = results.load();
        if (runs.isEmpty()) {
            throw new IllegalArgumentException("No run is recorded in " + results.directory());
        }
        Report report = new Report(runs);
        report.write(results.directory());
        System.out.printf(
                "%s%n%nThe report is %s%n", report.gates(), results.directory().resolve("README.md"));
        return report.safe() ? 0 : 1;
    }

    /** A smoke test is neither kept nor resumed. */
    private Path defaultDirectory(Path home) {
        return switch (profile) {
            case FULL -> home.resolve("target/results/full");
            case SHORT -> home.resolve("target/results/short");
            case SMOKE -> home.resolve("target/smoke-" + System.currentTimeMillis());
        };
    }
}
