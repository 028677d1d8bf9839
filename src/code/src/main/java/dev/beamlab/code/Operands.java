package dev.beamlab.code;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.VarInsnNode;
import org.objectweb.asm.tree.analysis.Analyzer;
import org.objectweb.asm.tree.analysis.AnalyzerException;
import org.objectweb.asm.tree.analysis.Frame;
import org.objectweb.asm.tree.analysis.SourceInterpreter;
import org.objectweb.asm.tree.analysis.SourceValue;

/** Says which instructions of a method made the values that each other one takes. */
final class Operands {
  private final MethodNode method;
  private final Frame<SourceValue>[] frames;
  private final List<AbstractInsnNode> parameters = new ArrayList<>();

  Operands(MethodNode method) {
    this.method = method;
    SourceInterpreter throughLocalsAndCasts =
        new SourceInterpreter(Opcodes.ASM9) {
          @Override
          public SourceValue newParameterValue(boolean instance, int local, Type type) {
            AbstractInsnNode parameter = new VarInsnNode(Opcodes.ALOAD, local);
            parameters.add(parameter);
            return new SourceValue(type.getSize(), parameter);
          }

          @Override
          public SourceValue copyOperation(AbstractInsnNode instruction, SourceValue value) {
            return value;
          }

          @Override
          public SourceValue unaryOperation(AbstractInsnNode instruction, SourceValue value) {
            return instruction.getOpcode() == Opcodes.CHECKCAST
                ? value
                : super.unaryOperation(instruction, value);
          }
        };
    try {
      frames = new Analyzer<>(throughLocalsAndCasts).analyze("Owner", method);
    } catch (AnalyzerException e) {
      throw new IllegalStateException("The JVM has verified " + method.name, e);
    }
  }

  /** What stands for each parameter as the maker of its value, {@code this} first. */
  List<AbstractInsnNode> parameters() {
    return parameters;
  }

  /** The makers of the value that lies {@code depth} below the top of the stack. */
  Set<AbstractInsnNode> below(AbstractInsnNode instruction, int depth) {
    Frame<SourceValue> frame = frames[method.instructions.indexOf(instruction)];
    return frame == null ? Set.of() : frame.getStack(frame.getStackSize() - 1 - depth).insns;
  }

  /** The makers of a call's first argument, which is not the object that it is made on. */
  Set<AbstractInsnNode> firstArgument(MethodInsnNode call) {
    return below(call, Type.getArgumentCount(call.desc) - 1);
  }

  /** How many values a call takes, with the object that it is made on. */
  static int count(MethodInsnNode call) {
    return Type.getArgumentCount(call.desc) + (call.getOpcode() == Opcodes.INVOKESTATIC ? 0 : 1);
  }
}
