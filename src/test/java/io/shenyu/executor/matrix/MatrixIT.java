package io.shenyu.executor.matrix;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.abort;
import static org.junit.jupiter.api.Assumptions.assumeTrue;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Runs the consumers in matrix/ against the built JAR, on each JDK and in each packaging. */
class MatrixIT {
    private static final String REASON = "need Java 21 or later, and this is Java 17";
    private static final Table TABLE = new Table();

    private static Path consumer;

    @BeforeAll
    static void buildConsumer(@TempDir Path folder) {
        consumer = Packaging.buildConsumer(folder);
    }

    @AfterAll
    static void printTable() throws IOException {
        Files.writeString(Path.of("target/matrix.md"), TABLE.toString());
        System.out.println("\n" + TABLE);
        for (int java : Jdk.wanted()) {
            if (Jdk.find(java).isEmpty()) {
                System.out.printf(
                        "*** JDK %1$d WAS NOT FOUND: the contract suite and the matrix were SKIPPED on it.%n"
                                + "*** Install it, or set JAVA%1$d_HOME to its folder.%n%n",
                        java);
            }
        }
    }

    static Stream<Arguments> cells() throws IOException {
        return Jdk.wanted().stream()
                .flatMap(java -> Stream.of(Packaging.values()).map(packaging -> arguments(java, packaging)));
    }

    @ParameterizedTest(name = "Java {0}, {1}")
    @MethodSource("cells")
    void startsLinksAndGetsTheBestThreadsOfTheJdk(int java, Packaging packaging, @TempDir Path folder)
            throws Exception {
        TABLE.put(java, packaging, "SKIPPED: no JDK " + java);
        Jdk jdk = jdk(java);
        TABLE.put(java, packaging, "FAILED");

        Packaging.Launch launch = packaging.ship(consumer, jdk, folder);
        List<String> classes = classesToLink(packaging);
        List<String> arguments = new ArrayList<>(List.of("-Duser.language=en"));
        arguments.addAll(launch.options());
        arguments.addAll(classes);
        List<String> output = launch.runtime().run("java", arguments);

        boolean virtual = java >= 21;
        String mode = virtual ? "VIRTUAL" : "PLATFORM";
        String adapter = !virtual ? "NONE" : packaging.keepsMultiRelease() ? "DIRECT" : "REFLECTIVE";
        assertThat(output)
                .contains(
                        "java=" + java,
                        "package=" + packaging.libraryPackage(),
                        "named-module=" + packaging.isModular(),
                        "adapter=" + adapter,
                        "mode=" + mode,
                        "ran-virtual=" + virtual,
                        "timed-out=1",
                        "linked=" + classes.size());
        var warnings = startingWith("WARNING", output).stream()
                .filter(line -> !line.contains("timed out after 50 ms"))
                .toList();
        if (virtual) {
            assertThat(warnings).isEmpty();
            assertThat(output).contains("strict=VIRTUAL");
        } else {
            assertThat(warnings).singleElement().asString().contains(REASON);
            assertThat(startingWith("strict=", output))
                    .singleElement()
                    .asString()
                    .contains("FAIL", REASON);
        }
        TABLE.put(java, packaging, (mode + ", " + adapter).toLowerCase(Locale.ROOT));
    }

    @Test
    void aScopedValueCrossesThroughItsPropagatorOnJava25() throws Exception {
        assumeTrue(Jdk.wanted().contains(25));

        List<String> output =
                jdk(25).run("java", List.of("-cp", ExecutorJar.PATH, "matrix/scoped-value/ScopedValueConsumer.java"));

        assertThat(output)
                .contains(
                        "PLATFORM: acme and unbound, then unbound and unbound",
                        "VIRTUAL: acme and unbound, then unbound and unbound");
    }

    private static Jdk jdk(int java) throws IOException {
        return Jdk.find(java).orElseGet(() -> abort("JDK " + java + " was not found"));
    }

    private static List<String> classesToLink(Packaging packaging) throws IOException {
        // The image holds only java.base, so it cannot load the classes that wrap the two optional JDK modules.
        List<String> classes = ExecutorJar.coreClasses().stream()
                .filter(name ->
                        packaging != Packaging.JLINK_IMAGE || !name.matches(".*\\.(jfr\\.|CarrierManagement).*"))
                .map(name -> name.replace(ExecutorJar.PACKAGE, packaging.libraryPackage()))
                .toList();
        assertThat(classes).contains(packaging.libraryPackage() + ".internal.VirtualThreads");
        return classes;
    }

    private static List<String> startingWith(String prefix, List<String> lines) {
        return lines.stream().filter(line -> line.startsWith(prefix)).toList();
    }
}
