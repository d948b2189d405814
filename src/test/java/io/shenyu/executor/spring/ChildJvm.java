package io.shenyu.executor.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A program in a JVM of its own, with its output in a file. */
record ChildJvm(Process process, Path output) implements AutoCloseable {
    private static final Duration PATIENCE = Duration.ofMinutes(2);

    /** Starts it on those entries of the tests' class path that pass the filter. */
    static ChildJvm start(Class<?> main, Path folder, Predicate<String> libraries, List<String> options)
            throws IOException {
        String classPath = Stream.of(System.getProperty("java.class.path").split(File.pathSeparator, -1))
                .filter(libraries)
                .collect(Collectors.joining(File.pathSeparator));
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "-cp",
                classPath));
        command.addAll(options);
        command.add(main.getName());
        Path output = folder.resolve("output.txt");
        return new ChildJvm(
                new ProcessBuilder(command)
                        .redirectErrorStream(true)
                        .redirectOutput(output.toFile())
                        .start(),
                output);
    }

    /** Returns the rest of each line that begins with the marker. */
    List<String> lines(String marker) throws IOException {
        return Files.readAllLines(output).stream()
                .filter(line -> line.startsWith(marker))
                .map(line -> line.substring(marker.length()))
                .toList();
    }

    String everything() throws IOException {
        return Files.readString(output);
    }

    String awaitLine(String marker) throws IOException {
        await().atMost(PATIENCE)
                .until(() -> !process.isAlive() || !lines(marker).isEmpty());
        assertThat(lines(marker)).as(Files.readString(output)).isNotEmpty();
        return lines(marker).get(0);
    }

    int awaitExit() throws Exception {
        assertThat(process.waitFor(PATIENCE.toSeconds(), TimeUnit.SECONDS))
                .as(Files.readString(output))
                .isTrue();
        return process.exitValue();
    }

    @Override
    public void close() {
        process.destroyForcibly().onExit().join();
    }
}
