package io.shenyu.executor.agent;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.util.List;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;

/** A throwaway certificate for loopback, which both sides use. */
final class Tls {
    private static final String PASSWORD = "throwaway";

    static final SSLContext CONTEXT = create();

    private Tls() {}

    private static SSLContext create() {
        try {
            Path folder = Files.createTempDirectory("tls");
            Path file = folder.resolve("keys.p12");
            String options = "-genkeypair -keyalg EC -dname CN=test -ext san=ip:127.0.0.1 -storepass " + PASSWORD;
            var keytool = new ProcessBuilder(Jvm.tool("keytool"), "-keystore", file.toString());
            keytool.command().addAll(List.of(options.split(" ")));
            keytool.start().waitFor();
            KeyStore store = KeyStore.getInstance(file.toFile(), PASSWORD.toCharArray());
            Files.delete(file);
            Files.delete(folder);

            var keys = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
            keys.init(store, PASSWORD.toCharArray());
            var trust = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
            trust.init(store);
            SSLContext context = SSLContext.getInstance("TLS");
            context.init(keys.getKeyManagers(), trust.getTrustManagers(), null);
            return context;
        } catch (IOException | GeneralSecurityException | InterruptedException e) {
            throw new IllegalStateException(e);
        }
    }
}
