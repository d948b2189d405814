package io.shenyu.executor.spring.configuration;

import java.util.Arrays;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Stops the start on a Spring that is too old, where classes would fail to link, some only at the first request. */
public final class SupportedVersions {
    private SupportedVersions() {}

    /** A version is null where repackaging has lost it. Boot 3.2 is let through, since it has Framework 6.1. */
    public static void check(@Nullable String boot, @Nullable String framework) {
        if (isBefore(boot, 3, 2) || isBefore(framework, 6, 1)) {
            throw new InvalidSettingException(
                    "shenyu-executor needs Spring Boot 3.3 or later, with Spring Framework 6.1 or later. This"
                            + " application has Boot " + boot + " and Framework " + framework + ".",
                    "Upgrade, or remove the properties under " + BlockingTaskProperties.PREFIX
                            + " and create the executor with BlockingTaskExecutor.builder().");
        }
    }

    private static boolean isBefore(@Nullable String version, int... oldest) {
        if (version == null || !version.matches("[0-9]{1,3}\\.[0-9]{1,3}\\..*")) {
            return false;
        }
        int[] actual = Stream.of(version.split("\\.", -1))
                .limit(2)
                .mapToInt(Integer::parseInt)
                .toArray();
        return Arrays.compare(actual, oldest) < 0;
    }
}
