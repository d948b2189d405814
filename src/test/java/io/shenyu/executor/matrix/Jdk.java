package io.shenyu.executor.matrix;

import static java.util.concurrent.TimeUnit.MINUTES;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Properties;
import java.util.stream.Stream;

/** An installed JDK, or an image linked from one, whose programs a test can run. */
public record Jdk(int version, Path home) {
    /** Returns the versions that this build was asked to test on. */
    static List<Integer> wanted() throws IOException {
        return Stream.of(foundByTheBuild().getProperty("jdks.wanted").split(","))
                .map(Integer::valueOf)
                .toList();
    }

    public static Optional<Jdk> find(int version) throws IOException {
        return Optional.ofNullable(foundByTheBuild().getProperty("jdk" + version + ".home"))
                .map(home -> new Jdk(version, Path.of(home)));
    }

    static Jdk current() {
        return new Jdk(Runtime.version().feature(), Path.of(System.getProperty("java.home")));
    }

    private static Properties foundByTheBuild() throws IOException {
        try (InputStream in = Files.newInputStream(Path.of("target/jdks.properties"))) {
            Properties properties = new Properties();
            properties.load(in);
            return properties;
        }
    }

    Path program(String name) {
        return home.resolve("bin").resolve(name);
    }

    /** Runs a program, which must succeed, and returns the lines of both its output streams. */
    public List<String> run(String name, List<?> arguments) throws Exception {
        List<String> command = new ArrayList<>(List.of(program(name).toString()));
        arguments.forEach(argument -> command.add(argument.toString()));
        Path output = Files.createTempFile("matrix", ".out");
        Process process = new ProcessBuilder(command)
                .redirectErrorStream(true)
                .redirectOutput(output.toFile())
                .start();
        try {
            boolean succeeded = process.waitFor(2, MINUTES) && process.exitValue() == 0;
            assertThat(succeeded)
                    .withFailMessage("%s on Java %d failed or hung:%n%s", name, version, Files.readString(output))
                    .isTrue();
            return Files.readAllLines(output);
        } finally {
            process.destroyForcibly().waitFor();
            Files.delete(output);
        }
    }
}
