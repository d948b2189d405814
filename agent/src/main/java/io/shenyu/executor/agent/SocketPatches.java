package io.shenyu.executor.agent;

import static org.objectweb.asm.Opcodes.ALOAD;
import static org.objectweb.asm.Opcodes.ATHROW;
import static org.objectweb.asm.Opcodes.DUP;
import static org.objectweb.asm.Opcodes.GETFIELD;
import static org.objectweb.asm.Opcodes.ICONST_0;
import static org.objectweb.asm.Opcodes.ICONST_1;
import static org.objectweb.asm.Opcodes.IFEQ;
import static org.objectweb.asm.Opcodes.IFNE;
import static org.objectweb.asm.Opcodes.INVOKESTATIC;
import static org.objectweb.asm.Opcodes.INVOKEVIRTUAL;
import static org.objectweb.asm.Opcodes.PUTFIELD;
import static org.objectweb.asm.Opcodes.SWAP;

import java.util.List;
import java.util.stream.Stream;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.LabelNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.TryCatchBlockNode;

/** The changes to the JDK's sockets. Each throws if the class is not as it is in Java 17 to 25. */
final class SocketPatches {
    static final String READ = "([BII)I";
    static final String WRITE = "([BII)V";

    private static final String CONNECT = "(Ljava/net/SocketAddress;I)V";
    private static final String FD = "Ljava/io/FileDescriptor;";

    private SocketPatches() {}

    /**
     * A socket in blocking mode waits inside its system calls. In non-blocking mode, which the JDK itself uses for a timeout
     * or a virtual thread, every wait is the one {@code Net.poll} in {@code park}. So a task switches its socket to that mode,
     * and the poll is reported. An operation that does not have to wait never gets there, which spares shared connections.
     */
    static void reportWaits(ClassNode socket) {
        requireField(socket, "nonBlocking");
        requireField(socket, "server");
        for (String name : List.of("tryRead", "tryWrite")) {
            MethodNode transfer = method(socket, name, "(" + FD + "[BII)I");
            transfer.instructions.insert(makeNonBlocking(socket));
        }
        MethodNode connect = method(socket, "connect", CONNECT);
        AbstractInsnNode request = callOfNet(connect, "connect");
        connect.instructions.insertBefore(request, HookCalls.of("beforeConnect", none -> {}));
        connect.instructions.insertBefore(request, makeNonBlocking(socket));

        MethodNode park = method(socket, "park", "(" + FD + "IJ)V");
        AbstractInsnNode poll = callOfNet(park, "poll");
        park.instructions.insertBefore(poll, HookCalls.of("beginWait", arguments -> {
            arguments.visitVarInsn(ALOAD, 0); // the stream is a public way to close the socket
            arguments.visitMethodInsn(INVOKEVIRTUAL, socket.name, "getInputStream", "()Ljava/io/InputStream;", false);
            getField(arguments, socket, "server", "Z");
        }));
        park.instructions.insert(poll, HookCalls.of("endWait", none -> {}));
        catchAllAndThrow(park, HookCalls.of("endWait", none -> {}));

        translateFailure(method(socket, "read", READ));
        translateFailure(method(socket, "write", WRITE));
    }

    /** A failed connect is translated in {@code Socket}, above a proxy's implementation, which has messages of its own. */
    static void patchConnect(ClassNode socket) {
        translateFailure(method(socket, "connect", CONNECT));
        closeAfterInterrupt(socket, "connect", CONNECT);
    }

    /**
     * The interrupt closes only a socket's implementation, and a pool asks the {@code Socket} itself whether it is closed. So
     * that, or its stream, calls {@code close()} on such a failure. It calls no hook, since Flight Recorder rewrites the
     * streams too, and on Java 17 cannot read a dynamic constant.
     */
    static void closeAfterInterrupt(ClassNode closeable, String name, String descriptor) {
        var code = new MethodNode();
        var done = new Label();
        code.visitInsn(DUP);
        code.visitMethodInsn(INVOKEVIRTUAL, "java/lang/Throwable", "getMessage", "()Ljava/lang/String;", false);
        code.visitLdcInsn(SocketWaits.CLOSED_BY_INTERRUPT);
        code.visitInsn(SWAP);
        code.visitMethodInsn(INVOKEVIRTUAL, "java/lang/String", "equals", "(Ljava/lang/Object;)Z", false);
        code.visitJumpInsn(IFEQ, done);
        code.visitVarInsn(ALOAD, 0);
        code.visitMethodInsn(INVOKEVIRTUAL, closeable.name, "close", "()V", false);
        code.visitLabel(done);
        catchAllAndThrow(method(closeable, name, descriptor), code.instructions);
    }

    private static void translateFailure(MethodNode operation) {
        catchAllAndThrow(operation, HookCalls.of("onFailure", arguments -> arguments.visitInsn(SWAP)));
    }

    /** {@code if (!nonBlocking && isInTask()) { IOUtil.configureBlocking(fd, false); nonBlocking = true; }} */
    private static InsnList makeNonBlocking(ClassNode socket) {
        var code = new MethodNode();
        var done = new Label();
        getField(code, socket, "nonBlocking", "Z");
        code.visitJumpInsn(IFNE, done);
        code.instructions.add(HookCalls.of("isInTask", none -> {}));
        code.visitJumpInsn(IFEQ, done);
        getField(code, socket, "fd", FD);
        code.visitInsn(ICONST_0);
        code.visitMethodInsn(INVOKESTATIC, "sun/nio/ch/IOUtil", "configureBlocking", "(" + FD + "Z)V", false);
        code.visitVarInsn(ALOAD, 0);
        code.visitInsn(ICONST_1);
        code.visitFieldInsn(PUTFIELD, socket.name, "nonBlocking", "Z");
        code.visitLabel(done);
        return code.instructions;
    }

    /** The handler finds the exception on the stack, and leaves there the one to throw. */
    private static void catchAllAndThrow(MethodNode method, InsnList handler) {
        var start = new LabelNode();
        var end = new LabelNode();
        method.instructions.insert(start);
        method.instructions.add(end);
        method.instructions.add(handler);
        method.visitInsn(ATHROW);
        method.tryCatchBlocks.add(new TryCatchBlockNode(start, end, end, null));
    }

    private static void getField(MethodVisitor code, ClassNode type, String name, String descriptor) {
        code.visitVarInsn(ALOAD, 0);
        code.visitFieldInsn(GETFIELD, type.name, name, descriptor);
    }

    private static void requireField(ClassNode type, String name) {
        only(type.fields.stream().filter(it -> it.name.equals(name) && it.desc.equals("Z")), "field " + name);
    }

    private static MethodNode method(ClassNode type, String name, String descriptor) {
        return only(
                type.methods.stream().filter(it -> it.name.equals(name) && it.desc.equals(descriptor)),
                "method " + name + " in " + type.name);
    }

    private static AbstractInsnNode callOfNet(MethodNode method, String name) {
        return only(
                Stream.of(method.instructions.toArray())
                        .filter(it -> it instanceof MethodInsnNode call
                                && call.owner.equals("sun/nio/ch/Net")
                                && call.name.equals(name)),
                "call of Net." + name + " in " + method.name);
    }

    private static <T> T only(Stream<T> candidates, String what) {
        List<T> found = candidates.toList();
        if (found.size() != 1) {
            throw new UnsupportedOperationException("expected one " + what + ", and found " + found.size());
        }
        return found.get(0);
    }
}
