package io.shenyu.executor.agent;

import static io.shenyu.executor.agent.SocketPatches.READ;
import static io.shenyu.executor.agent.SocketPatches.WRITE;
import static io.shenyu.executor.agent.SocketPatches.closeAfterInterrupt;

import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.lang.instrument.UnmodifiableClassException;
import java.security.ProtectionDomain;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.tree.ClassNode;

/** Applies the {@link SocketPatches}: all of them, or none. */
final class SocketTransformer implements ClassFileTransformer {
    private static final Map<String, Consumer<ClassNode>> PATCHES = Map.of(
            "sun/nio/ch/NioSocketImpl",
            SocketPatches::reportWaits,
            "java/net/Socket",
            SocketPatches::patchConnect,
            "java/net/Socket$SocketInputStream",
            type -> closeAfterInterrupt(type, "read", READ),
            "java/net/Socket$SocketOutputStream",
            type -> closeAfterInterrupt(type, "write", WRITE));

    /** The JVM drops whatever a transformer throws. */
    private volatile @Nullable RuntimeException failure;

    private SocketTransformer() {}

    /** The transformer stays registered, since another agent or Flight Recorder may retransform these classes. */
    static void install(Instrumentation instrumentation) throws ClassNotFoundException, UnmodifiableClassException {
        List<Class<?>> loaded = new ArrayList<>();
        for (String name : PATCHES.keySet()) {
            loaded.add(Class.forName(name.replace('/', '.'), false, null));
        }
        Class<?>[] classes = loaded.toArray(Class<?>[]::new);
        var transformer = new SocketTransformer();
        instrumentation.addTransformer(transformer, true);
        try {
            instrumentation.retransformClasses(classes);
            RuntimeException failure = transformer.failure;
            if (failure != null) {
                throw failure;
            }
        } catch (RuntimeException | LinkageError e) {
            instrumentation.removeTransformer(transformer);
            instrumentation.retransformClasses(classes);
            throw e;
        }
    }

    @Override
    public byte @Nullable [] transform(
            @Nullable ClassLoader loader,
            @Nullable String name,
            @Nullable Class<?> redefined,
            @Nullable ProtectionDomain domain,
            byte[] bytes) {
        Consumer<ClassNode> patch = redefined == null || name == null ? null : PATCHES.get(name);
        if (patch == null) {
            return null;
        }
        try {
            var type = new ClassNode();
            new ClassReader(bytes).accept(type, ClassReader.SKIP_FRAMES);
            patch.accept(type);
            var writer = new ClassWriter(ClassWriter.COMPUTE_FRAMES);
            type.accept(writer);
            return writer.toByteArray();
        } catch (RuntimeException e) {
            failure = e;
            return null;
        }
    }
}
