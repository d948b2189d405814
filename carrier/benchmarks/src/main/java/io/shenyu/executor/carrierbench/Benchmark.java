package io.shenyu.executor.carrierbench;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import io.shenyu.executor.carrierbench.server.Backend;
import io.shenyu.executor.carrierbench.server.Serving;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import tools.jackson.databind.json.JsonMapper;

/** Runs the trials that have no results yet, and writes the report. */
@Command(name = "run [smoke] [--no-build]", mixinStandardHelpOptions = true, showDefaultValues = true)
public final class Benchmark implements Callable<Integer> {
    private static final Path HOME = Path.of(System.getProperty("benchmark.home"));
    private static final JsonMapper JSON = new JsonMapper();

    private final List<String> flags = new ArrayList<>(List.of(
            "-Xms512m",
            "-Xmx512m",
            "-XX:+UseSerialGC",
            "-XX:+AlwaysPreTouch",
            "-XX:-UseDynamicNumberOfCompilerThreads",
            "--add-opens=java.base/java.lang=ALL-UNNAMED",
            "--enable-native-access=ALL-UNNAMED",
            "-Dio.netty.leakDetection.level=disabled",
            "-Dorg.slf4j.simpleLogger.defaultLogLevel=warn"));

    @Option(names = "--contenders", split = ",", description = "The servers to measure.")
    List<Contender> contenders = List.of(Contender.values());

    @Option(names = "--handlers", split = ",", description = "The handlers to measure.")
    List<Handler> handlers = List.of(Handler.values());

    @Option(names = "--repetitions", description = "Fresh JVMs for each contender.")
    int repetitions = 3;

    @Option(names = "--warm-up", description = "The most seconds of warm-up for each handler.")
    double warmUp = 9;

    @Option(names = "--window", description = "Measured seconds for each handler and rate.")
    double window = 3;

    @Option(names = "--output", description = "The folder for results. A run resumes from what is there.")
    Path output = HOME.resolve("target/results");

    @Option(names = "--smoke", hidden = true)
    boolean smoke;

    public static void main(String[] arguments) {
        System.exit(new CommandLine(new Benchmark())
                .setCaseInsensitiveEnumValuesAllowed(true)
                .execute(arguments));
    }

    @Override
    public Integer call() throws IOException, InterruptedException {
        if (repetitions < 1 || warmUp < 0 || window <= 0) {
            System.err.println("--repetitions and --window must be positive, and --warm-up must not be negative");
            return 2;
        }
        if (smoke) {
            repetitions = 1;
            warmUp = 0;
            window = 0.1;
            output = Files.createTempDirectory(HOME.resolve("target"), "smoke");
            flags.add("-XX:TieredStopAtLevel=1");
        }
        String setup = setup();
        Path setupFile = Files.createDirectories(output).resolve("setup.txt");
        if (Files.exists(setupFile) && !Files.readString(setupFile).equals(setup)) {
            System.err.println(output + " holds results of another commit or setup. Delete it, or choose an --output.");
            return 2;
        }
        Files.writeString(setupFile, setup);
        List<Cell> cells = runTrials();
        Path report = Files.writeString(output.resolve("report.md"), new Report(cells).markdown(setup));
        long errors = cells.stream().mapToLong(Cell::errors).sum();
        System.err.println(errors + " errors. The report is " + report);
        return errors == 0 ? 0 : 1;
    }

    private List<Cell> runTrials() throws IOException, InterruptedException {
        List<Cell> cells = new ArrayList<>();
        List<Contender> order = new ArrayList<>(contenders);
        long start = System.nanoTime();
        int trial = 0;
        try (var backend = new ServerProcess(flags, Backend.class)) {
            for (int round = 0; round < warmUp; round++) {
                Load.flatOut(backend.url(""), 8, 20_000);
            }
            for (int repetition = 1; repetition <= repetitions; repetition++) {
                for (Contender contender : order) {
                    System.err.printf(
                            "[%d/%d, %d s] %s, repetition %d%n",
                            ++trial,
                            repetitions * order.size(),
                            (System.nanoTime() - start) / 1_000_000_000,
                            contender,
                            repetition);
                    cells.addAll(resultsOf(contender, repetition, backend));
                }
                Collections.rotate(order, Math.ceilDiv(order.size(), repetitions));
            }
        }
        return cells;
    }

    private List<Cell> resultsOf(Contender contender, int repetition, ServerProcess backend)
            throws IOException, InterruptedException {
        Path file = output.resolve(contender + "-" + repetition + ".json");
        List<Handler> due = handlers.stream().filter(contender::runs).toList();
        if (due.isEmpty()) {
            return List.of();
        }
        if (!Files.exists(file)) {
            try (var server =
                    new ServerProcess(flags, contender.server, contender.toString(), String.valueOf(backend.port))) {
                var trial = new Trial(contender, repetition, server, due, HOME.resolve("target/requests.tsv"));
                Path unfinished = output.resolve("unfinished");
                JSON.writerWithDefaultPrettyPrinter().writeValue(unfinished, trial.run(warmUp, window, smoke));
                Files.move(unfinished, file, StandardCopyOption.ATOMIC_MOVE);
            }
        }
        return List.of(JSON.readValue(file, Cell[].class));
    }

    private String setup() throws IOException {
        String libraries = Stream.of(System.getProperty("java.class.path").split(":"))
                .map(jar -> Path.of(jar).getFileName().toString().replace(".jar", ""))
                .filter(name -> name.matches(
                        "(reactor-netty-http|netty-common|micronaut-core|HikariCP|(r2dbc-)?postgresql)-\\d.*"))
                .collect(joining(", "));
        return String.join(
                "\n- ",
                "- Commit: " + System.getProperty("benchmark.commit"),
                "JDK: " + System.getProperty("java.vendor") + " " + Runtime.version(),
                "Flags: `" + String.join(" ", flags) + "`",
                "Libraries: " + libraries,
                "Programs: " + outputOf("h2load --version") + ", PostgreSQL "
                        + outputOf("psql -XAtc 'show server_version'"),
                "Machine: " + outputOf("LC_ALL=C lscpu | sed -n 's/^Model name: *//p'") + ", " + outputOf("uname -srm")
                        + ", " + Serving.LOOPS + " cores and as many event loops",
                "Handlers: %s, each warmed for at most %s s, with windows of %s s\n"
                        .formatted(handlers, warmUp, window));
    }

    private static String outputOf(String command) throws IOException {
        return new String(
                        new ProcessBuilder("sh", "-c", command)
                                .start()
                                .getInputStream()
                                .readAllBytes(),
                        UTF_8)
                .strip();
    }
}
