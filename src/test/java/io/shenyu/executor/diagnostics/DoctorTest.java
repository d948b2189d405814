package io.shenyu.executor.diagnostics;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.shenyu.executor.ExecutionMode;
import io.shenyu.executor.Resolution;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DoctorTest {
    private final ByteArrayOutputStream out = new ByteArrayOutputStream();
    private final ByteArrayOutputStream err = new ByteArrayOutputStream();

    @ParameterizedTest
    @ValueSource(strings = {"--jsn", "docter", "", "--strict=true"})
    void badUsageNamesTheArgument(String argument) {
        assertThat(run("doctor", argument)).isEqualTo(2);
        assertThat(err.toString(UTF_8)).contains("Unknown argument \"" + argument + "\"", "Usage:");
        assertThat(out.size()).isZero();
    }

    @Test
    void helpExplainsEveryOptionAndKey() {
        assertThat(run("--help")).isZero();

        String help = out.toString(UTF_8);
        assertThat(help).contains("  --json ", "  --require-virtual ", "  --strict ", "Exit status");
        assertThat(awkwardReport().toLines().lines())
                .allSatisfy(line -> assertThat(help).contains("  " + line.split("=", 2)[0] + " "));
    }

    @Test
    void foreignTextStaysOnItsLine() {
        assertThat(awkwardReport().toLines().lines())
                .contains("vm=a\"b\\c\\u000awarning=d", "task=java.lang.Error: no thread")
                .filteredOn(line -> line.startsWith("warning="))
                .hasSize(1);
    }

    @Test
    void jsonHasTheSameContent() {
        DoctorReport report = awkwardReport();

        assertThat(report.toJson())
                .isEqualTo(
                        """
                        {"java":"21.0.9","vm":"a\\"b\\\\c\\u000awarning=d","os":"Linux","cpus":1,"adapter":"direct",\
                        "virtual-threads":false,"fallback-reason":"none here","agent":false,\
                        "task":"java.lang.Error: no thread",\
                        "warning":["%s"],"note":["%s"]}""",
                        report.risks().warnings().get(0), report.risks().notes().get(0));
    }

    private int run(String... args) {
        return Doctor.run(List.of(args), new PrintStream(out, true, UTF_8), new PrintStream(err, true, UTF_8));
    }

    private static DoctorReport awkwardReport() {
        record Resolved(
                ExecutionMode requested, ExecutionMode resolved, Optional<String> fallbackReason, Adapter adapter)
                implements Resolution {}
        return new DoctorReport(
                KnownRisksTest.jvm("21.0.9", 1, "java.vm.name=a\"b\\c\nwarning=d"),
                new Resolved(
                        ExecutionMode.VIRTUAL,
                        ExecutionMode.PLATFORM,
                        Optional.of("none here"),
                        Resolution.Adapter.DIRECT),
                false,
                new Error("no thread"));
    }
}
