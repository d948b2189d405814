package io.shenyu.executor.benchmarks;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.CommandLineOptionException;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** The command behind {@code benchmarks/run}. Exits with 1 if a run failed its checks; a missed target is no error. */
@Command(name = "benchmarks/run [--no-build]", description = "Runs the library beside its peers and writes report.md.")
public final class Suite implements Callable<Integer> {
    @Spec
    CommandSpec command;

    @Option(names = "--workload", paramLabel = "REGEX", description = "Only the workloads with such a name.")
    Pattern workloads = Pattern.compile(".*");

    @Option(names = "--contender", paramLabel = "REGEX", description = "Only the contenders with such a name.")
    Pattern contenders = Pattern.compile(".*");

    @Option(names = "--jdk", paramLabel = "21|25", description = "Run on this JDK alone, whatever the workload.")
    Integer onlyJdk;

    @Option(
            names = "--out",
            paramLabel = "DIR",
            description = "Add to the results here. Default: a new directory in benchmarks/target/results.",
            defaultValue = "${sys:results}")
    Path directory;

    @Option(names = "--report-only", description = "Run nothing; write the report of what is in --out.")
    boolean reportOnly;

    @Option(names = "--help", usageHelp = true, description = "Show this help.")
    boolean help;

    @Parameters(paramLabel = "JMH_OPTION", description = "After --, options for JMH, such as -f 3.")
    List<String> jmhOptions = new ArrayList<>();

    public static void main(String[] args) {
        System.exit(new CommandLine(new Suite()).execute(args));
    }

    @Override
    public Integer call() throws IOException {
        if (reportOnly && !command.commandLine().getParseResult().hasMatchedOption("--out")) {
            throw usage("--report-only needs --out DIR");
        }
        List<Run> runs = reportOnly ? List.of() : select();
        long start = System.nanoTime();
        int failures = 0;
        for (int i = 0; i < runs.size(); i++) {
            Run run = runs.get(i);
            System.err.printf(
                    "[%d/%d, %d s] %s: ",
                    i + 1,
                    runs.size(),
                    Duration.ofNanos(System.nanoTime() - start).toSeconds(),
                    run);
            try {
                run.execute(directory, java(run.jdk()), jmhOptions);
                double median = new Scores(directory, run.workload(), run.jdk()).median(run.contender());
                System.err.printf(
                        "%.1f %s%n", median, run.workload().metrics().getFirst().heading());
            } catch (RunnerException e) {
                failures++;
                System.err.printf("FAILED (%s), see %s%n", e.getMessage(), run.file(directory, "log"));
            } catch (CommandLineOptionException e) {
                throw usage("JMH: " + e.getMessage());
            }
        }
        if (!Files.isDirectory(directory)) {
            throw usage("No results in " + directory);
        }
        String report = Report.of(directory);
        System.out.print(report);
        System.err.println("Written to " + Files.writeString(directory.resolve("report.md"), report));
        return failures == 0 ? 0 : 1;
    }

    private List<Run> select() throws IOException {
        if (onlyJdk != null && !Plan.BOTH_JDKS.contains(onlyJdk)) {
            throw usage("--jdk must be one of " + Plan.BOTH_JDKS);
        }
        List<Run> runs = new ArrayList<>();
        for (Workload workload : Plan.WORKLOADS) {
            for (int jdk : onlyJdk == null ? workload.jdks() : List.of(onlyJdk)) {
                workload.contenders().forEach(contender -> runs.add(new Run(jdk, workload, contender)));
            }
        }
        runs.removeIf(run -> !workloads.matcher(run.workload().name()).matches());
        requireEachPartToMatch(
                workloads, runs.stream().map(run -> run.workload().name()).toList());
        runs.removeIf(run -> !contenders.matcher(run.contender()).matches());
        requireEachPartToMatch(contenders, runs.stream().map(Run::contender).toList());
        for (Run run : runs) {
            java(run.jdk()); // a wrong JDK fails now, not minutes later
        }
        return runs;
    }

    /** A misspelt alternative would otherwise leave its runs out in silence. */
    private void requireEachPartToMatch(Pattern filter, List<String> selected) {
        // A group may hold a bar of its own.
        String[] parts = filter.pattern().contains("(")
                ? new String[] {filter.pattern()}
                : filter.pattern().split("\\|", -1);
        for (String part : parts) {
            if (selected.stream().noneMatch(name -> name.matches(part))) {
                throw usage(Plan.WORKLOADS.stream()
                        .map(workload -> workload.name() + " " + workload.contenders())
                        .collect(Collectors.joining(
                                "\n", "'" + part + "' selects no run. The workloads and their contenders are:\n", "")));
            }
        }
    }

    private Path java(int jdk) throws IOException {
        String variable = "JAVA" + jdk + "_HOME";
        String home = System.getenv(variable);
        if (home == null
                || !Files.isReadable(Path.of(home, "release"))
                || !Files.readString(Path.of(home, "release")).contains("JAVA_VERSION=\"" + jdk)) {
            throw usage("Set " + variable + " to the home of JDK " + jdk + ", or choose the other with --jdk.");
        }
        return Path.of(home, "bin", "java");
    }

    private ParameterException usage(String problem) {
        return new ParameterException(command.commandLine(), problem);
    }
}
