package io.shenyu.executor.dubbo;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.dubbo.config.ApplicationConfig;
import org.apache.dubbo.config.ReferenceConfig;
import org.apache.dubbo.config.RegistryConfig;
import org.apache.dubbo.rpc.model.ApplicationModel;
import org.apache.dubbo.rpc.model.FrameworkModel;
import org.slf4j.LoggerFactory;

/** Keeps Dubbo on the loopback interface. Left alone, it probes, listens on and dials the machine's other addresses. */
final class Loopback {
    /** Dubbo takes the plain spelling of this address to mean every interface. */
    static final String HOST = "::ffff:127.0.0.1";

    private Loopback() {}

    static ApplicationModel newApplication(String name) throws IOException {
        String hosts = requireNonNull(
                System.getProperty("jdk.net.hosts.file"), "Run these tests with: mvn test-compile surefire:test@dubbo");
        byte[] hostname =
                new ProcessBuilder("hostname").start().getInputStream().readAllBytes();
        Files.writeString(Path.of(hosts), "127.0.0.1 localhost " + new String(hostname, UTF_8));
        System.setProperty("dubbo.network.interface.ignored", ".*");
        // With no interface to choose, Dubbo logs a stack trace whenever it wants its own address.
        ((Logger) LoggerFactory.getLogger("org.apache.dubbo")).setLevel(Level.OFF);

        var config = new ApplicationConfig(name);
        config.setQosEnable(false);
        config.setEnableFileCache(false);
        config.setRegisterMode("interface");
        config.setLogger("slf4j");
        config.setShutwait("100");
        ApplicationModel application = new FrameworkModel().newApplication();
        application.getApplicationConfigManager().setApplication(config);
        application.getApplicationConfigManager().addRegistry(new RegistryConfig(RegistryConfig.NO_AVAILABLE));
        return application;
    }

    static int freePort() throws IOException {
        try (var socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return socket.getLocalPort();
        }
    }

    /** Returns a reference to a {@link Provider} of the {@code dubbo} protocol, with Dubbo's default retries. */
    @SuppressWarnings("deprecation")
    static <S> ReferenceConfig<S> reference(ApplicationModel consumer, int port) {
        var reference = new ReferenceConfig<S>(consumer.getDefaultModule());
        reference.setInterface(Greeter.class.getName());
        reference.setUrl(url(port));
        reference.setScope("remote");
        reference.setInjvm(false);
        reference.setTimeout(30_000);
        return reference;
    }

    static String url(int port) {
        return url("dubbo", port);
    }

    /** Hessian, the default for a direct URL, cannot write an exception without {@code --add-opens}. */
    static String url(String protocol, int port) {
        return protocol + "://[" + HOST + "]:" + port + "?serialization=fastjson2";
    }
}
