package io.shenyu.executor.diagnostics;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledForJreRange;
import org.junit.jupiter.api.condition.JRE;

class DoctorIT {
    private static final int JAVA = Runtime.version().feature();
    private static final boolean VIRTUAL = JAVA >= 21;
    private static final String TWO_CPUS = "-XX:ActiveProcessorCount=2";

    @Test
    void aJvmWithoutFlagsPassesStrictAndHasVirtualThreadsFrom21() throws Exception {
        Fork doctor = Fork.java(TWO_CPUS, "-jar", Fork.jar(), "doctor", "--strict", "--require-virtual");

        assertThat(doctor.lines())
                .contains(
                        "java=" + System.getProperty("java.version"),
                        "adapter=" + (VIRTUAL ? "direct" : "none"),
                        "virtual-threads=" + VIRTUAL,
                        "agent=false",
                        "task=ok")
                .allMatch(line -> line.matches("[a-z-]+=.+"))
                .noneMatch(line -> line.startsWith("warning="));
        assertThat(doctor.out().contains("fallback-reason=")).isEqualTo(!VIRTUAL);
        assertThat(doctor.status()).isEqualTo(VIRTUAL ? 0 : 1);
    }

    @Test
    void runsByClassNameWithOnlyJavaBaseAndAWarningAloneIsNoFailure() throws Exception {
        Fork doctor = Fork.java(
                "--limit-modules=java.base",
                "-XX:ActiveProcessorCount=1",
                "-Djdk.util.jar.enableMultiRelease=false",
                "-cp",
                Fork.jar(),
                Doctor.class.getName(),
                "--json");

        assertThat(doctor.status()).isZero();
        assertThat(doctor.lines()).singleElement().asString().startsWith("{").contains("\"task\":\"ok\"");
        assertThat(doctor.out())
                .contains(
                        VIRTUAL
                                ? new String[] {"\"reflective\"", "\"warning\":[\"One CPU", "Multi-Release"}
                                : new String[] {"\"none\"", "\"warning\":[]"});
    }

    @Test
    void requireMultiReleaseFailsFrom21IfTheOverlayIsNotLoaded() throws Exception {
        Fork intact = Fork.java("-jar", Fork.jar(), "--require-multi-release");
        Fork lost = Fork.java("-Djdk.util.jar.enableMultiRelease=false", "-jar", Fork.jar(), "--require-multi-release");

        assertThat(intact.status()).isZero();
        assertThat(lost.status()).isEqualTo(VIRTUAL ? 1 : 0);
        assertThat(lost.err().contains("--require-multi-release is not met")).isEqualTo(VIRTUAL);
    }

    @Test
    @EnabledForJreRange(min = JRE.JAVA_21)
    void strictFailsOnAWarning() throws Exception {
        Fork doctor = Fork.java(
                TWO_CPUS,
                "-Djdk.virtualThreadScheduler.parallelism=1",
                "-Djdk.tracePinnedThreads=short",
                "-jar",
                Fork.jar(),
                "doctor",
                "--strict");

        assertThat(doctor.status()).isEqualTo(1);
        assertThat(doctor.out())
                .contains("warning=-Djdk.virtualThreadScheduler.parallelism=1")
                .contains((JAVA < 24 ? "warning" : "note") + "=-Djdk.tracePinnedThreads=short");
        assertThat(doctor.err()).contains("--strict is not met");
    }

    @Test
    @EnabledForJreRange(min = JRE.JAVA_21)
    void aSchedulerThatCannotStartIsExplained() throws Exception {
        Fork doctor = Fork.java("-Djdk.virtualThreadScheduler.parallelism=two", "-jar", Fork.jar(), "doctor");

        assertThat(doctor.status()).isEqualTo(1);
        assertThat(doctor.out())
                .contains("virtual-threads=false", "warning=-Djdk.virtualThreadScheduler.parallelism=two keeps");
    }
}
