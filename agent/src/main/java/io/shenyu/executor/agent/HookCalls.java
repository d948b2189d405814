package io.shenyu.executor.agent;

import static org.objectweb.asm.Opcodes.H_INVOKESTATIC;
import static org.objectweb.asm.Opcodes.H_INVOKEVIRTUAL;
import static org.objectweb.asm.Opcodes.INVOKEVIRTUAL;

import java.lang.invoke.ConstantBootstraps;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodHandles.Lookup;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.objectweb.asm.ConstantDynamic;
import org.objectweb.asm.Handle;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.MethodNode;

/**
 * Writes calls from the JDK's classes to {@link SocketWaits}, which their class loader cannot see. Each goes through a
 * method handle that is a dynamic constant: the JVM looks it up once, and compiles it to a plain call. So nothing is added
 * to the boot class path, which would restrict class data sharing, and no package of the JDK is opened.
 */
final class HookCalls {
    private HookCalls() {}

    static InsnList of(String name, Consumer<MethodVisitor> pushArguments) {
        Type type = Type.getType(publicMethod(SocketWaits.class, name));
        Object loader = resultOf(ClassLoader.class, "getSystemClassLoader");
        Object hooks = resultOf(ClassLoader.class, "loadClass", loader, SocketWaits.class.getName());
        Object lookup = resultOf(MethodHandles.class, "publicLookup");
        var call = new MethodNode();
        call.visitLdcInsn(resultOf(Lookup.class, "findStatic", lookup, hooks, name, type));
        pushArguments.accept(call);
        call.visitMethodInsn(
                INVOKEVIRTUAL, "java/lang/invoke/MethodHandle", "invokeExact", type.getDescriptor(), false);
        return call.instructions;
    }

    /** The arguments begin with the receiver, if the method has one. */
    private static ConstantDynamic resultOf(Class<?> owner, String name, Object... arguments) {
        Method method = publicMethod(owner, name);
        return new ConstantDynamic(
                name,
                Type.getDescriptor(method.getReturnType()),
                handle(publicMethod(ConstantBootstraps.class, "invoke")),
                Stream.concat(Stream.of(handle(method)), Stream.of(arguments)).toArray());
    }

    private static Handle handle(Method method) {
        return new Handle(
                Modifier.isStatic(method.getModifiers()) ? H_INVOKESTATIC : H_INVOKEVIRTUAL,
                Type.getInternalName(method.getDeclaringClass()),
                method.getName(),
                Type.getMethodDescriptor(method),
                false);
    }

    private static Method publicMethod(Class<?> owner, String name) {
        return Stream.of(owner.getMethods())
                .filter(method -> method.getName().equals(name))
                .findFirst()
                .orElseThrow();
    }
}
