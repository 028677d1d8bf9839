package dev.beamlab.evaluator;

import java.util.Arrays;
import java.util.HashSet;
import java.util.Set;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.JumpInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;

/**
 * Keeps session code from taking the host with it. Java can no longer stop a thread, so every
 * method and loop asks whether to stop; and {@code System.exit} becomes a throw.
 */
public final class StopChecks {
  /** Unwinds session code after an interrupt. */
  static final class Stop extends Error {
    private static final long serialVersionUID = 1;
  }

  /** Stands for a call of {@code System.exit}. */
  static final class Exit extends Error {
    private static final long serialVersionUID = 1;
    final int status;

    Exit(int status) {
      super("System.exit(" + status + ") would end the whole session");
      this.status = status;
    }
  }

  private static final String SELF = Type.getInternalName(StopChecks.class);
  private static volatile boolean stopping;

  private StopChecks() {}

  /** Called by session code. */
  public static void check() {
    if (stopping) {
      throw new Stop();
    }
  }

  /** Called by session code in place of {@code System.exit}. */
  @SuppressWarnings("DoNotCallSuggester")
  public static void exit(int status) {
    throw new Exit(status);
  }

  /** Called by session code in place of {@code Runtime.exit} and {@code Runtime.halt}. */
  public static void exit(Runtime unused, int status) {
    exit(status);
  }

  /** Whether this is how an interrupt unwinds session code. */
  public static boolean isStop(Throwable thrown) {
    return thrown instanceof Stop;
  }

  static void stopping(boolean now) {
    stopping = now;
  }

  static boolean isStopping() {
    return stopping;
  }

  static byte[] weave(byte[] original) {
    ClassNode type = new ClassNode();
    new ClassReader(original).accept(type, 0);
    for (MethodNode method : type.methods) {
      InsnList code = method.instructions;
      AbstractInsnNode[] instructions = code.toArray();
      Set<AbstractInsnNode> passed = new HashSet<>();
      for (AbstractInsnNode instruction : instructions) {
        passed.add(instruction);
        if (instruction instanceof JumpInsnNode jump && passed.contains(jump.label)) {
          code.insertBefore(jump, callCheck());
        } else if (instruction instanceof MethodInsnNode call
            && call.owner.equals("java/lang/System")
            && call.name.equals("exit")) {
          call.owner = SELF;
        } else if (instruction instanceof InvokeDynamicInsnNode reference) {
          Arrays.asList(reference.bsmArgs)
              .replaceAll(
                  target -> exitIn("java/lang/System").equals(target) ? exitIn(SELF) : target);
        } else if (instruction instanceof MethodInsnNode call
            && call.owner.equals("java/lang/Runtime")
            && (call.name.equals("exit") || call.name.equals("halt"))) {
          code.set(
              call,
              new MethodInsnNode(
                  Opcodes.INVOKESTATIC, SELF, "exit", "(Ljava/lang/Runtime;I)V", false));
        }
      }
      // A class whose initializer throws can never be used again.
      if (instructions.length > 0 && !method.name.equals("<clinit>")) {
        code.insert(callCheck());
      }
    }
    ClassWriter writer = new ClassWriter(0);
    type.accept(writer);
    return writer.toByteArray();
  }

  private static Handle exitIn(String owner) {
    return new Handle(Opcodes.H_INVOKESTATIC, owner, "exit", "(I)V", false);
  }

  private static MethodInsnNode callCheck() {
    return new MethodInsnNode(Opcodes.INVOKESTATIC, SELF, "check", "()V", false);
  }
}
