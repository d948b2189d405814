package io.shenyu.executor.matrix;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.lang.module.ModuleDescriptor;
import java.lang.module.ModuleDescriptor.Exports;
import java.lang.module.ModuleDescriptor.Requires;
import java.lang.module.ModuleFinder;
import java.nio.ByteBuffer;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.jar.JarFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The shape of the published file. */
class JarIT {
    private static final String OVERLAY = "META-INF/versions/21/";
    private static final String ADAPTER = "io/shenyu/executor/internal/VirtualThreads.class";

    @Test
    void passesTheJarToolsValidation() throws Exception {
        assertThat(validate(ExecutorJar.PATH)).noneMatch(line -> line.contains("entry"));
    }

    @Test
    void validationRefusesAnOverlayWithOtherSignatures(@TempDir Path folder) throws Exception {
        Path source = Files.writeString(
                folder.resolve("VirtualThreads.java"),
                "package io.shenyu.executor.internal; public final class VirtualThreads {}");
        Jdk.current().run("javac", List.of("--release=21", "-d", folder, source));
        Path broken = Files.copy(ExecutorJar.PATH, folder.resolve("broken.jar"));
        try (FileSystem jar = FileSystems.newFileSystem(broken)) {
            Files.write(jar.getPath(OVERLAY + ADAPTER), Files.readAllBytes(folder.resolve(ADAPTER)));
        }

        assertThatThrownBy(() -> validate(broken)).hasMessageContaining("different api");
    }

    @Test
    void isMultiReleaseAndOverlaysOnlyInternalClassesThatTheBaseHas() throws Exception {
        try (JarFile jar = new JarFile(ExecutorJar.PATH.toFile())) {
            assertThat(jar.isMultiRelease()).isTrue();
        }
        List<String> entries = ExecutorJar.entries(ExecutorJar.PATH);
        assertThat(entries)
                .filteredOn(entry -> entry.startsWith("META-INF/versions/") && !entry.endsWith("/"))
                .contains(OVERLAY + ADAPTER)
                .allSatisfy(entry -> {
                    assertThat(entry).startsWith(OVERLAY + "io/shenyu/executor/internal/");
                    assertThat(entries).contains(entry.substring(OVERLAY.length()));
                });
    }

    @Test
    void classFilesAreVersion61AndTheOverlay65WithoutPreviews() throws Exception {
        try (FileSystem jar = FileSystems.newFileSystem(ExecutorJar.PATH)) {
            assertThat(ExecutorJar.entries(ExecutorJar.PATH))
                    .filteredOn(entry -> entry.endsWith(".class"))
                    .contains(ADAPTER, OVERLAY + ADAPTER)
                    .allSatisfy(entry -> {
                        ByteBuffer header = ByteBuffer.wrap(Files.readAllBytes(jar.getPath(entry)));
                        assertThat(header.getShort(6) + "." + header.getShort(4))
                                .isEqualTo(entry.startsWith(OVERLAY) ? "65.0" : "61.0");
                    });
        }
    }

    @Test
    void isAModuleThatNeedsOnlyJavaBaseAndExportsAllButItsInternals() {
        ModuleDescriptor module = ModuleFinder.of(ExecutorJar.PATH)
                .find(ExecutorJar.PACKAGE)
                .orElseThrow()
                .descriptor();

        assertThat(module.isAutomatic()).isFalse();
        assertThat(module.requires())
                .filteredOn(requires -> !requires.modifiers().contains(Requires.Modifier.STATIC))
                .map(Requires::name)
                .containsExactly("java.base");
        assertThat(module.exports())
                .map(Exports::source)
                .containsExactlyInAnyOrderElementsOf(module.packages().stream()
                        // The packages below spring hold what its auto-configuration imports.
                        .filter(name -> !name.contains(".internal") && !name.contains(".spring."))
                        .toList());
    }

    @Test
    void tellsScannersItsCoordinatesInTheVersionOfTheBom() throws Exception {
        try (JarFile jar = new JarFile(ExecutorJar.PATH.toFile());
                FileSystem files = FileSystems.newFileSystem(ExecutorJar.PATH)) {
            String version = jar.getManifest().getMainAttributes().getValue("Implementation-Version");

            assertThat(Files.readAllLines(files.getPath("META-INF/maven/io.shenyu/shenyu-executor/pom.properties")))
                    .containsExactlyInAnyOrder("groupId=io.shenyu", "artifactId=shenyu-executor", "version=" + version);
            assertThat(Path.of("bom/pom.xml")).content().contains("<version>" + version + "</version>");
        }
    }

    private static List<String> validate(Path jar) throws Exception {
        return Jdk.current().run("jar", List.of("-J-Duser.language=en", "--validate", "--file", jar));
    }
}
