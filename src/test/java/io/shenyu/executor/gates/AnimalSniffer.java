package io.shenyu.executor.gates;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.codehaus.mojo.animal_sniffer.Clazz;
import org.codehaus.mojo.animal_sniffer.SignatureBuilder;
import org.codehaus.mojo.animal_sniffer.SignatureChecker;
import org.codehaus.mojo.animal_sniffer.logging.Logger;
import org.codehaus.mojo.animal_sniffer.logging.PrintWriterLogger;

/**
 * Runs animal-sniffer against the Java 17 API. Nobody publishes a signature of that API, so this makes one from the
 * stubs that a later JDK keeps for {@code --release 17}.
 */
final class AnimalSniffer {
    private static final Set<String> IGNORED = Set.of(
            // Their calls take any signature, which animal-sniffer misreads as missing methods.
            "java.lang.invoke.MethodHandle",
            "java.lang.invoke.VarHandle",
            // The optional libraries.
            "io.micrometer.*",
            "io.netty.*",
            "jakarta.persistence.*",
            "jakarta.servlet.*",
            "io.grpc.*",
            "org.aopalliance.*",
            "org.apache.commons.logging.*",
            "org.apache.dubbo.*",
            "org.apache.hc.*",
            "org.hibernate.*",
            "org.reactivestreams.*",
            "org.slf4j.*",
            "org.springframework.*",
            "reactor.*");

    private final Map<String, Clazz> java17;

    AnimalSniffer() throws IOException {
        try (FileSystem stubs = FileSystems.newFileSystem(Path.of(System.getProperty("java.home"), "lib", "ct.sym"));
                Stream<Path> files = Files.walk(stubs.getPath("/"))) {
            // A top folder is named for the releases that share its stubs, in base 36: H is 17.
            List<byte[]> java17Stubs = new ArrayList<>();
            for (Path stub : files.filter(file -> file.toString().matches("/[^/]*H[^/]*/.*\\.sig"))
                    .toList()) {
                java17Stubs.add(Files.readAllBytes(stub));
            }
            java17 = signatureOf(java17Stubs);
        }
    }

    /** Returns each reference that the class files make to something that neither they nor Java 17 have. */
    List<String> violations(List<Path> classFiles) throws IOException {
        Map<String, Clazz> known = new HashMap<>(java17);
        for (Path file : classFiles) {
            sign(Files.readAllBytes(file), known);
        }

        ByteArrayOutputStream log = new ByteArrayOutputStream();
        Logger logger = logger(log);
        var checker = new SignatureChecker(known, IGNORED, logger);
        checker.setSourcePath(List.of());
        for (Path file : classFiles) {
            checker.process(file.toFile());
            for (String type : NamedTypes.ofTheJdkIn(file)) {
                if (!java17.containsKey(type.replace('.', '/'))) {
                    logger.error(file + ": Undefined reference: " + type);
                }
            }
        }
        return log.toString(StandardCharsets.UTF_8).lines().toList();
    }

    /** Signs the class and its supertypes, so that a member it inherits is looked up where it is declared. */
    private static void sign(byte[] classFile, Map<String, Clazz> known) throws IOException {
        for (Clazz type : signatureOf(List.of(classFile)).values()) {
            known.put(type.getName(), type);
            List<String> supertypes = new ArrayList<>(List.of(type.getSuperInterfaces()));
            supertypes.add(type.getSuperClass());
            for (String name : supertypes) {
                if (!known.containsKey(name) && !NamedTypes.isOfTheJdk(name.replace('/', '.'))) {
                    try (InputStream in = AnimalSniffer.class.getResourceAsStream("/" + name + ".class")) {
                        sign(in.readAllBytes(), known);
                    }
                }
            }
        }
    }

    private static Map<String, Clazz> signatureOf(List<byte[]> classFiles) throws IOException {
        ByteArrayOutputStream signature = new ByteArrayOutputStream();
        var builder = new SignatureBuilder(signature, logger(new ByteArrayOutputStream())) {
            // The public methods take only files that are named *.class.
            void add(byte[] classFile) throws IOException {
                process("class file", new ByteArrayInputStream(classFile));
            }
        };
        for (byte[] classFile : classFiles) {
            builder.add(classFile);
        }
        builder.close();
        return SignatureChecker.loadClasses(new ByteArrayInputStream(signature.toByteArray()));
    }

    private static Logger logger(ByteArrayOutputStream out) {
        return new PrintWriterLogger(new PrintStream(out, true, StandardCharsets.UTF_8));
    }
}
