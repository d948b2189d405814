package io.shenyu.executor.dubbo;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.shenyu.executor.matrix.Jdk;
import java.io.File;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.Stream;
import org.apache.dubbo.config.ReferenceConfig;
import org.apache.dubbo.rpc.Filter;
import org.apache.dubbo.rpc.RpcContext;
import org.apache.dubbo.rpc.RpcException;
import org.apache.dubbo.rpc.model.ApplicationModel;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** An application that never uses the executor, run with this library and without. Java 21 is where it does most. */
@Tag("dubbo")
class BystanderTest {
    private static final String ANSWER = "answer ";

    @Test
    void callsOnPlatformAndVirtualThreadsGetTheSameAnswers(@TempDir Path folder) throws Exception {
        Optional<Jdk> java21 = Jdk.find(21);
        assumeTrue(java21.isPresent(), "JDK 21 is not installed");
        Path library = Path.of(DubboTask.class
                .getProtectionDomain()
                .getCodeSource()
                .getLocation()
                .toURI());
        String all = System.getProperty("java.class.path");
        String others = Stream.of(all.split(File.pathSeparator))
                .filter(entry -> !Path.of(entry).equals(library))
                .collect(joining(File.pathSeparator));

        List<String> with = run(java21.get(), all, folder);
        List<String> without = run(java21.get(), others, folder);

        assertThat(with).contains("our filter is loaded: true", "done");
        assertThat(without).contains("our filter is loaded: false", "done");
        assertThat(answers(with)).isEqualTo(answers(without)).contains(ANSWER + "greeting: Hello Ada");
    }

    private static List<String> run(Jdk jdk, String classPath, Path folder) throws Exception {
        return jdk.run(
                "java",
                List.of(
                        "-XX:TieredStopAtLevel=1",
                        "-Djdk.net.hosts.file=" + folder.resolve("hosts"),
                        "-cp",
                        classPath,
                        Application.class.getName()));
    }

    private static List<String> answers(List<String> output) {
        return output.stream().filter(line -> line.startsWith(ANSWER)).toList();
    }

    static final class Application {
        /** Over Dubbo's limit of 8 MB. */
        private static final int TOO_LONG = 9 << 20;

        public static void main(String[] args) {
            try {
                callFromBothKindsOfThread();
                System.out.println("done");
            } catch (Throwable failure) {
                failure.printStackTrace(System.out);
            }
            Runtime.getRuntime().halt(0);
        }

        private static void callFromBothKindsOfThread() throws Exception {
            var provider = new Provider("dubbo");
            ApplicationModel consumer = Loopback.newApplication("consumer");
            ReferenceConfig<Greeter> reference = Loopback.reference(consumer, provider.port);
            Greeter greeter = reference.get();
            System.out.println("our filter is loaded: "
                    + consumer.getDefaultModule()
                            .getExtensionLoader(Filter.class)
                            .hasExtension("shenyu-executor-attempt"));

            call(greeter, provider, "platform");
            var virtual = (ExecutorService)
                    Executors.class.getMethod("newVirtualThreadPerTaskExecutor").invoke(null);
            virtual.submit(() -> call(greeter, provider, "virtual")).get();
        }

        private static void call(Greeter greeter, Provider provider, String name) {
            print("greeting", () -> greeter.greet("Ada"));
            print("future", () -> greeter.greetAsync("Ada").get());
            for (int length = 1; length < 2 << 20; length *= 4) {
                String text = "\u00e9".repeat(length);
                print(length + " characters", () -> greeter.greet(text).equals("Hello " + text));
            }
            print("request too long", () -> greeter.greet("x".repeat(TOO_LONG)));
            print("refusal", () -> {
                greeter.refuse("no");
                return "accepted";
            });
            RpcContext.getClientAttachment().setAttachment("tenant", "a");
            print("attachments sent", () -> new TreeMap<>(greeter.attachments()));
            print("attachments left", () -> RpcContext.getClientAttachment().getObjectAttachments());
            print(
                    "attachment received",
                    () -> RpcContext.getClientResponseContext().getAttachment("served-by"));

            provider.stall(name);
            RpcContext.getClientAttachment().setAttachment("timeout", 100);
            print("stall", () -> greeter.greet(name));
            print("attempts", () -> {
                while (provider.executions(name) < 3) {
                    greeter.greet("barrier");
                }
                return provider.timeouts(name);
            });
        }

        private static void print(String question, Callable<?> call) {
            Object answer;
            try {
                answer = call.call();
            } catch (RpcException e) {
                answer = "RpcException " + e.getCode(); // its message has ports and times
            } catch (Exception e) {
                answer = e;
            }
            System.out.println(ANSWER + question + ": " + answer);
        }
    }
}
