package io.shenyu.executor.gates;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Each Java block in the manual is a run of whole lines, indentation aside, from a file that CI compiles. */
class DocumentedCodeTest {
    private static final Pattern JAVA_BLOCK = Pattern.compile("(?msi)^[ \\t]*```java[ \\t]*\\R(.*?)^[ \\t]*```");

    private static final List<String> SOURCES = new ArrayList<>();

    @BeforeAll
    static void readSources() throws IOException {
        for (Path file :
                files(".*\\.java", "src", "agent", "examples", "matrix", "benchmarks", "carrier", "shenyu-starter")) {
            SOURCES.add(unindented(Files.readString(file)));
        }
    }

    @Test
    void everyJavaBlockIsCompiled() throws IOException {
        List<String> strays = new ArrayList<>();
        for (Path page : files(".*\\.md", "README.md", "docs", "examples", "carrier/README.md")) {
            blocksNotInSources(Files.readString(page)).forEach(block -> strays.add(page + ":\n" + block));
        }
        assertThat(strays).as("Java blocks that are in no source file").isEmpty();
    }

    @Test
    void aBlockThatHasDriftedIsFound() {
        String exact = "class DocumentedCodeTest {\n";
        String drifted = "class DocumentedCodeTest\n";

        assertThat(blocksNotInSources("```java\n  " + exact + "```\ntext\n```java\n" + drifted + "```\n"))
                .containsExactly(drifted);
    }

    private static List<String> blocksNotInSources(String markdown) {
        return JAVA_BLOCK
                .matcher(markdown)
                .results()
                .map(match -> match.group(1))
                .filter(block -> {
                    String lines = unindented(block);
                    return SOURCES.stream().noneMatch(source -> source.contains(lines));
                })
                .toList();
    }

    private static String unindented(String code) {
        return code.lines().map(String::strip).collect(joining("\n", "\n", "\n"));
    }

    private static List<Path> files(String name, String... roots) throws IOException {
        List<Path> found = new ArrayList<>();
        for (Path root : Stream.of(roots).map(Path::of).filter(Files::exists).toList()) {
            try (Stream<Path> files = Files.walk(root)) {
                files.filter(file -> file.toString().matches(name)
                                && !file.toString().matches(".*\\btarget\\b.*"))
                        .forEach(found::add);
            }
        }
        return found;
    }
}
