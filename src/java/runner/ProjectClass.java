package sbstlab;

import java.io.IOException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.jacoco.core.instr.Instrumenter;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;

/** A class under test. */
final class ProjectClass {
    private static final String GUARD = "sbstlab/Guard";
    /** Later versions add nothing that matters here, but older releases of ASM refuse them. */
    private static final int READABLE_VERSION = Opcodes.V17;
    private static final int VERSION_BYTE = 7;

    final int id;
    /** With a version that ASM reads. */
    final byte[] bytes;
    /** Feature ids, by name and descriptor. */
    final Map<String, Integer> methods = new HashMap<>();
    private final byte version;
    private final byte[][] instrumented = new byte[2][];

    ProjectClass(int id, byte[] original) {
        this.id = id;
        bytes = original.clone();
        version = bytes[VERSION_BYTE];
        bytes[VERSION_BYTE] = (byte) Math.min(version, READABLE_VERSION);
    }

    ProjectClass patched(int offset, int value) {
        byte[] copy = bytes.clone();
        copy[VERSION_BYTE] = version;
        copy[offset] = (byte) value;
        return new ProjectClass(id, copy);
    }

    synchronized byte[] instrumented(boolean coverage) throws IOException {
        int kind = coverage ? 1 : 0;
        if (instrumented[kind] == null) {
            try {
                instrumented[kind] = guarded(coverage ? probed() : bytes, coverage);
            } catch (IndexOutOfBoundsException | IOException tooLarge) {
                // A method has no room for probes. The class still runs, and counts as covered by
                // every test that ends after it is loaded.
                instrumented[kind] = bytes.clone();
                Coverage.cannotProbe(this);
            }
            instrumented[kind][VERSION_BYTE] = version;
        }
        return instrumented[kind];
    }

    private byte[] probed() throws IOException {
        return new Instrumenter((classId, name, count, code) -> {
            code.visitLdcInsn(classId);
            code.visitLdcInsn(name);
            code.visitLdcInsn(count);
            code.visitMethodInsn(
                    Opcodes.INVOKESTATIC, GUARD, "probes", "(JLjava/lang/String;I)[Z", false);
            return 4;
        }).instrument(bytes, "");
    }

    private byte[] guarded(byte[] code, boolean coverage) {
        ClassWriter writer = new ClassWriter(0);
        new ClassReader(code).accept(new ClassVisitor(Opcodes.ASM9, writer) {
            @Override
            public MethodVisitor visitMethod(
                    int access, String name, String descriptor, String signature, String[] thrown) {
                MethodVisitor next = super.visitMethod(access, name, descriptor, signature, thrown);
                Integer method = methods.get(name + descriptor);
                if (coverage && method != null && name.equals("<clinit>")) {
                    next = new InitialiserBounds(next);
                }
                return new StepCounter(next, method);
            }
        }, 0);
        return writer.toByteArray();
    }

    /** Tells when the static initialiser starts and returns. */
    private final class InitialiserBounds extends MethodVisitor {
        InitialiserBounds(MethodVisitor next) {
            super(Opcodes.ASM9, next);
        }

        @Override
        public void visitCode() {
            super.visitCode();
            tell("startInitialiser");
        }

        @Override
        public void visitInsn(int opcode) {
            if (opcode == Opcodes.RETURN) tell("endInitialiser");
            super.visitInsn(opcode);
        }

        @Override
        public void visitMaxs(int stack, int locals) {
            super.visitMaxs(stack + 1, locals);
        }

        private void tell(String event) {
            super.visitLdcInsn(id);
            super.visitMethodInsn(Opcodes.INVOKESTATIC, GUARD, event, "(I)V", false);
        }
    }

    /** A step is a call or a jump backwards. */
    private static final class StepCounter extends MethodVisitor {
        private final Integer method;
        private final Set<Label> passed = new HashSet<>();

        StepCounter(MethodVisitor next, Integer method) {
            super(Opcodes.ASM9, next);
            this.method = method;
        }

        @Override
        public void visitCode() {
            super.visitCode();
            if (method == null) {
                step();
                return;
            }
            super.visitLdcInsn(method);
            super.visitMethodInsn(Opcodes.INVOKESTATIC, GUARD, "enter", "(I)V", false);
        }

        @Override
        public void visitLabel(Label label) {
            passed.add(label);
            super.visitLabel(label);
        }

        @Override
        public void visitJumpInsn(int opcode, Label target) {
            if (passed.contains(target)) step();
            super.visitJumpInsn(opcode, target);
        }

        @Override
        public void visitMaxs(int stack, int locals) {
            super.visitMaxs(Math.max(stack, 1), locals);
        }

        private void step() {
            super.visitMethodInsn(Opcodes.INVOKESTATIC, GUARD, "step", "()V", false);
        }
    }
}
