package io.shenyu.executor.study;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toCollection;

import io.shenyu.executor.harness.Filter;
import io.shenyu.executor.harness.Jdk;
import io.shenyu.executor.harness.Launch;
import io.shenyu.executor.harness.SavedRuns;
import io.shenyu.executor.harness.UsageException;
import io.shenyu.executor.study.data.CellData;
import io.shenyu.executor.study.data.Outcome;
import io.shenyu.executor.study.plan.Cell;
import io.shenyu.executor.study.plan.Configuration;
import io.shenyu.executor.study.plan.Profile;
import io.shenyu.executor.study.plan.Round;
import io.shenyu.executor.study.process.Contender;
import io.shenyu.executor.study.process.Providers;
import io.shenyu.executor.study.report.Report;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The command line, and the order of the work. This process is also the load generator. */
@Command(
        name = "benchmarks/gateway/run [--no-build]",
        mixinStandardHelpOptions = true,
        description =
                "Does the profile's rounds that are not yet recorded, then judges the gates and writes the report.",
        exitCodeList = {"0:the safety gates hold", "1:a safety gate or a round failed", "2:bad usage"},
        exitCodeListHeading = "Exit status:%n")
public final class Study implements Callable<Integer> {
    private final long startNanos = System.nanoTime();
    private final Path logs = Launch.target().resolve("logs");

    @Parameters(paramLabel = "PROFILE", description = "gates, short or smoke")
    Profile profile = Profile.SMOKE;

    @Option(names = "--only", paramLabel = "REGEX", description = "Only these of stock17, stock, platform and virtual.")
    Filter configurations = Filter.ALL;

    @Option(names = "--rounds", paramLabel = "REGEX", description = "Only these, such as warm, cold.* or faults.")
    Filter rounds = Filter.ALL;

    @Option(names = "--jdk", paramLabel = "21|25", description = "The JDK of all but stock17. Default: 21.")
    int java = 21;

    @Option(
            names = "--results",
            paramLabel = "DIR",
            description = "Default: target/results/PROFILE. A run resumes from it.")
    @Nullable
    Path results;

    @Option(names = "--publish", description = "Also write the report to results/PROFILE, which git keeps.")
    boolean publish;

    public static void main(String[] arguments) {
        System.exit(Launch.run(new Study(), arguments));
    }

    @Override
    public Integer call() throws Exception {
        Jdk jdk = Jdk.of(java);
        List<Configuration> chosen = configurations.select(List.of(Configuration.values()), Configuration::toString);
        List<Round> due = rounds.select(profile.rounds(chosen), Round::name);
        if (publish && (profile == Profile.SMOKE || !due.equals(profile.rounds(List.of(Configuration.values()))))) {
            throw new UsageException("--publish needs all of the gates or the short profile");
        }
        Path folder = results != null
                ? results
                : profile == Profile.SMOKE
                        ? Files.createTempDirectory(Launch.target(), "smoke")
                        : Launch.target().resolve("results/" + profile);
        String setup = setup(jdk, chosen);
        var saved = new SavedRuns(folder, setup);
        List<CellData> cells = new ArrayList<>();
        try (var providers = new Providers(logs)) {
            for (Round round : due) {
                Collections.addAll(
                        cells, saved.resultOf(round.name(), CellData[].class, () -> run(round, jdk, providers)));
            }
        }
        var report = new Report(cells);
        System.out.printf("%n%s%nThe report is %s%n", report.verdicts(), report.write(folder, setup));
        if (publish) {
            Path published = Launch.target().resolveSibling("results/" + profile);
            System.out.println("Published as " + report.write(Files.createDirectories(published), setup));
        }
        return report.isSafe() ? 0 : 1;
    }

    /** If this fails, the gateways end with the study. */
    private CellData[] run(Round round, Jdk jdk, Providers providers) throws Exception {
        List<Future<Contender>> gateways;
        try (var starters = Executors.newCachedThreadPool()) {
            gateways = round.configurations().stream()
                    .map(it -> starters.submit(() -> new Contender(it, round, jdk, providers, logs)))
                    .collect(toCollection(ArrayList::new));
        }
        var runner = new CellRunner(round, providers);
        List<CellData> cells = new ArrayList<>();
        for (int index = 0; index < round.cells().size(); index++) {
            Cell cell = round.cells().get(index);
            if (round.cells().indexOf(cell) < index) {
                Collections.rotate(gateways, -1); // Another one goes first in each run of a cell.
            }
            for (Future<Contender> gateway : gateways) {
                CellData data = runner.run(cell, gateway.get());
                cells.add(data);
                System.out.printf(
                        "%6.1f s  %s: %,d of %,d served%n",
                        (System.nanoTime() - startNanos) / 1e9,
                        data,
                        data.client().all().count(Outcome.CORRECT),
                        data.client().all().sent());
                if (index == round.cells().size() - 1) {
                    gateway.get().close(); // Its compiler would go on working during the next one's turn.
                }
            }
        }
        return cells.toArray(CellData[]::new);
    }

    private static String versionOf(Jdk jdk) throws IOException {
        return Launch.outputOf("'" + jdk.java() + "' --version | sed -n 2p");
    }

    private String setup(Jdk jdk, List<Configuration> chosen) throws IOException {
        String libraries = Stream.of(System.getProperty("java.class.path").split(":"))
                .map(jar -> Path.of(jar).getFileName().toString().replace(".jar", ""))
                .filter(name ->
                        name.matches("(shenyu-web|spring-boot|netty-common|dubbo|grpc-core|hyperfoil-http)-\\d.*"))
                .collect(joining(", "));
        return Launch.setup()
                + String.join(
                        "\n- ",
                        "- Profile: " + profile + ", for " + chosen,
                        "JDK: " + versionOf(jdk),
                        "JDK of stock17: "
                                + (chosen.contains(Configuration.STOCK17) ? versionOf(Jdk.of(17)) : "not run"),
                        "Flags: `" + String.join(" ", Contender.FLAGS) + "`",
                        "Libraries: " + libraries + "\n");
    }
}
