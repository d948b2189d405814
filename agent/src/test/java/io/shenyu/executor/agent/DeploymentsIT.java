package io.shenyu.executor.agent;

import static java.io.File.pathSeparator;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import com.example.probe.PluginHost;
import com.example.probe.Probe;
import io.shenyu.executor.Domain;
import java.io.IOException;
import java.net.URI;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.jar.JarFile;
import java.util.spi.ToolProvider;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnJre;
import org.junit.jupiter.api.condition.JRE;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.loader.tools.Library;
import org.springframework.boot.loader.tools.LibraryScope;
import org.springframework.boot.loader.tools.Repackager;

/** The agent's JAR in JVMs of their own, with the application packaged in each way. */
@Tag("without-agent")
class DeploymentsIT {
    private static final Path AGENT_JAR = Path.of(System.getProperty("agent.jar"));
    private static final Path LIBRARY = Jvm.locationOf(Domain.class);
    private static final String AGENT = "-javaagent:" + AGENT_JAR;
    private static final String PROBE = Probe.class.getName();

    // The read's own timeout, and what the probe then prints.
    private static final String LONG = "20000";
    private static final String STOPPED = "Closed by interrupt";
    private static final String SHORT = "300";
    private static final String HELD = "held its slot";

    @TempDir
    Path folder;

    private Path application;
    private String classPath;

    @BeforeEach
    void packageTheApplication() {
        application = folder.resolve("application.jar");
        classPath = application + pathSeparator + LIBRARY;
        jar("-cfe", application, PROBE, "-C", Jvm.locationOf(Probe.class), "com");
    }

    @Test
    void onTheClassPathItPrintsNothingOfItsOwn() throws Exception {
        assertThat(java(AGENT, "-cp", classPath, PROBE, LONG)).containsExactly(STOPPED);
    }

    @Test
    void asAMereDependencyItDoesNothing() throws Exception {
        assertThat(java("-cp", classPath + pathSeparator + AGENT_JAR, PROBE, SHORT))
                .containsExactly(HELD);
    }

    @Test
    void onTheModulePath() throws Exception {
        assertThat(java(AGENT, "-p", classPath, "--add-modules=io.shenyu.executor", "-m", "application", LONG))
                .containsExactly(STOPPED);
    }

    @Test
    void inABootFatJar() throws Exception {
        new Repackager(application.toFile())
                .repackage(libraries -> libraries.library(new Library(LIBRARY.toFile(), LibraryScope.COMPILE)));

        assertThat(java(AGENT, "-jar", application, LONG)).containsExactly(STOPPED);
    }

    /** ShenYu's start script puts that folder on the class path, with a wildcard. */
    @Test
    void inAnExtLibFolderUnderAnotherName() throws Exception {
        Path extLib = Files.createDirectory(folder.resolve("ext-lib"));
        Files.copy(LIBRARY, extLib.resolve("library.jar"));
        Path agent = Files.copy(AGENT_JAR, extLib.resolve("renamed.jar"));

        assertThat(java("-javaagent:" + agent, "-cp", application + pathSeparator + extLib + "/*", PROBE, LONG))
                .containsExactly(STOPPED);
    }

    @Test
    void forTwoCopiesOfTheLibraryWithoutKeepingEither() throws Exception {
        assertThat(java(AGENT, "-cp", classPath, PluginHost.class.getName(), LONG, application, LIBRARY))
                .containsExactly(STOPPED, STOPPED, "collected", STOPPED);
    }

    @Test
    void withTheLibraryRelocated() throws Exception {
        Path relocated = folder.resolve("relocated");
        for (Path jar : List.of(application, LIBRARY)) {
            try (FileSystem files = FileSystems.newFileSystem(jar);
                    Stream<Path> all = Files.walk(files.getPath(""))) {
                for (Path file : all.filter(it -> it.toString().matches("(io|com)/.*class"))
                        .toList()) {
                    copyReplacing(file, relocated, "(io.shenyu.)executor", "$1embedded");
                }
            }
        }

        assertThat(java(AGENT, "-cp", relocated, PROBE, LONG)).containsExactly(STOPPED);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void besideOpenTelemetrysAgent(boolean first) throws Exception {
        String other = "-javaagent:" + System.getProperty("otel.agent");

        assertThat(java(
                        first ? AGENT : other,
                        first ? other : AGENT,
                        "-Dotel.traces.exporter=none",
                        "-Dotel.metrics.exporter=none",
                        "-Dotel.logs.exporter=none",
                        "-cp",
                        classPath,
                        PROBE,
                        LONG))
                .contains(STOPPED)
                .anyMatch(line -> line.contains("opentelemetry-javaagent - version"));
    }

    /** Before Java 22, Flight Recorder rewrites the same classes. */
    @Test
    void whileFlightRecorderRuns() throws Exception {
        String recording = "-XX:StartFlightRecording=filename=" + folder.resolve("probe.jfr");

        assertThat(java(AGENT, recording, "-cp", classPath, PROBE, LONG))
                .contains(STOPPED)
                .noneMatch(line -> line.matches("(?i).*(warn|error).*"));
    }

    @Test
    void namedTwiceAndWithOptions() throws Exception {
        assertThat(java(AGENT, AGENT + "=verbose", "-cp", classPath, PROBE, LONG))
                .containsExactly(
                        "WARNING: shenyu-executor-agent takes no options, and ignores those that it was given",
                        STOPPED);
    }

    @Test
    void onAJdkWithOtherSocketsItWarnsAndDoesNothing() throws Exception {
        Path patch = folder.resolve("patch");
        Path javaBase = Path.of(URI.create("jrt:/java.base"));
        copyReplacing(javaBase.resolve("sun/nio/ch/NioSocketImpl.class"), patch, "tryWrite", "trySpill");
        String otherJdk = "--patch-module=java.base=" + patch.resolve("modules/java.base");

        assertThat(java(otherJdk, AGENT, "-cp", classPath, PROBE, SHORT))
                .satisfiesExactly(
                        line -> assertThat(line).contains("WARNING: shenyu-executor-agent does nothing", "tryWrite"),
                        line -> assertThat(line).isEqualTo(HELD));
        assertThat(java(otherJdk, AGENT, "-jar", LIBRARY, "doctor")).contains("agent=false");
    }

    @Test
    @EnabledOnJre(JRE.JAVA_17)
    void soItDoesWithTheLegacySockets() throws Exception {
        assertThat(java("-Djdk.net.usePlainSocketImpl", AGENT, "-jar", LIBRARY, "doctor"))
                .contains("agent=false")
                .anyMatch(line -> line.contains("jdk.net.usePlainSocketImpl is set"));
    }

    @Test
    void theDoctorSaysWhetherItIsActive() throws Exception {
        assertThat(java(AGENT, "-jar", LIBRARY, "doctor")).contains("agent=true");
        assertThat(java("-jar", LIBRARY, "doctor")).contains("agent=false");
    }

    @Test
    void theJarBringsNoClassThatCouldClash() throws IOException {
        try (var jar = new JarFile(AGENT_JAR.toFile())) {
            assertThat(jar.stream().map(entry -> entry.getName()).filter(name -> name.endsWith(".class")))
                    .isNotEmpty()
                    .allMatch(name -> name.startsWith("io/shenyu/executor/agent/"));
        }
    }

    /** A replacement of the same length keeps a class file valid. */
    private static void copyReplacing(Path file, Path folder, String pattern, String replacement) throws IOException {
        Path copy = Path.of(folder.toString(), file.toString().replaceAll(pattern, replacement));
        Files.createDirectories(copy.getParent());
        Files.writeString(copy, Files.readString(file, ISO_8859_1).replaceAll(pattern, replacement), ISO_8859_1);
    }

    private static void jar(Object... arguments) {
        String[] words = Stream.of(arguments).map(Object::toString).toArray(String[]::new);
        assertThat(ToolProvider.findFirst("jar").orElseThrow().run(System.out, System.err, words))
                .isZero();
    }

    private static List<String> java(Object... arguments) throws Exception {
        return Jvm.run(Stream.concat(
                        Stream.of("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"),
                        Stream.of(arguments).map(Object::toString))
                .toList());
    }
}
