package io.shenyu.executor.agent;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** Runs child JVMs of this JDK. */
final class Jvm {
    private Jvm() {}

    /** Returns the lines of both output streams. */
    static List<String> run(List<String> arguments) throws IOException, InterruptedException {
        var command = new ProcessBuilder(tool("java")).redirectErrorStream(true);
        command.command().addAll(arguments);
        Process child = command.start();
        CompletableFuture.delayedExecutor(2, TimeUnit.MINUTES).execute(child::destroyForcibly);
        String output = new String(child.getInputStream().readAllBytes(), UTF_8);
        if (child.waitFor() != 0) {
            throw new AssertionError("The JVM ended with status " + child.exitValue() + ":\n" + output);
        }
        return output.lines().toList();
    }

    static String tool(String name) {
        return Path.of(System.getProperty("java.home"), "bin", name).toString();
    }

    static Path locationOf(Class<?> type) {
        try {
            return Path.of(
                    type.getProtectionDomain().getCodeSource().getLocation().toURI());
        } catch (URISyntaxException e) {
            throw new IllegalStateException(e);
        }
    }
}
