package dev.beamlab.remote.shipping;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.analysis.Analyzer;
import org.objectweb.asm.tree.analysis.AnalyzerException;
import org.objectweb.asm.tree.analysis.Frame;
import org.objectweb.asm.tree.analysis.SourceInterpreter;
import org.objectweb.asm.tree.analysis.SourceValue;

/**
 * Finds the static fields that a method changes: by assignment, by storing into the array or object
 * that one holds, or by calling one of the JDK's usual mutators on it.
 */
final class Assignments {
  private static final Pattern MUTABLE =
      Pattern.compile("java/util/(concurrent/(atomic/)?)?\\w+|java/lang/StringBu(ilder|ffer)");
  private static final Pattern MUTATOR =
      Pattern.compile(
          "(add|put|remove|offer|poll|compute|replace|append|getAnd|compareAnd)\\w*|\\w+AndGet"
              + "|set|clear|merge|push|pop|sort|retainAll|insert|increment|decrement|accumulate");

  private Assignments() {}

  static List<FieldInsnNode> in(ClassNode type, MethodNode method) {
    List<FieldInsnNode> changed = new ArrayList<>();
    Frame<SourceValue>[] frames = frames(type, method);
    for (int i = 0; i < frames.length; i++) {
      AbstractInsnNode instruction = method.instructions.get(i);
      int depth = depthOfTarget(instruction);
      if (instruction.getOpcode() == Opcodes.PUTSTATIC) {
        changed.add((FieldInsnNode) instruction);
      } else if (depth >= 0 && frames[i] != null) {
        for (AbstractInsnNode source :
            frames[i].getStack(frames[i].getStackSize() - 1 - depth).insns) {
          if (source.getOpcode() == Opcodes.GETSTATIC) {
            changed.add((FieldInsnNode) source);
          }
        }
      }
    }
    return changed;
  }

  /** How far down the stack lies the object that an instruction changes; -1 if it changes none. */
  private static int depthOfTarget(AbstractInsnNode instruction) {
    int opcode = instruction.getOpcode();
    if (opcode >= Opcodes.IASTORE && opcode <= Opcodes.SASTORE) {
      return 2;
    } else if (opcode == Opcodes.PUTFIELD) {
      return 1;
    } else if (instruction instanceof MethodInsnNode call
        && opcode != Opcodes.INVOKESTATIC
        && MUTABLE.matcher(call.owner).matches()
        && MUTATOR.matcher(call.name).matches()) {
      return Type.getArgumentCount(call.desc);
    }
    return -1;
  }

  private static Frame<SourceValue>[] frames(ClassNode type, MethodNode method) {
    SourceInterpreter throughCopies =
        new SourceInterpreter(Opcodes.ASM9) {
          @Override
          public SourceValue copyOperation(AbstractInsnNode instruction, SourceValue value) {
            return value;
          }
        };
    try {
      return new Analyzer<>(throughCopies).analyze(type.name, method);
    } catch (AnalyzerException e) {
      throw new IllegalStateException("The JVM has verified " + type.name, e);
    }
  }
}
