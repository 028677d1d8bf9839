package dev.beamlab.evaluator;

import static org.objectweb.asm.Opcodes.ACC_PRIVATE;
import static org.objectweb.asm.Opcodes.ACC_PUBLIC;
import static org.objectweb.asm.Opcodes.ACC_SUPER;
import static org.objectweb.asm.Opcodes.ALOAD;
import static org.objectweb.asm.Opcodes.ARETURN;
import static org.objectweb.asm.Opcodes.CHECKCAST;
import static org.objectweb.asm.Opcodes.GETFIELD;
import static org.objectweb.asm.Opcodes.INVOKEINTERFACE;
import static org.objectweb.asm.Opcodes.INVOKESPECIAL;
import static org.objectweb.asm.Opcodes.PUTFIELD;
import static org.objectweb.asm.Opcodes.RETURN;
import static org.objectweb.asm.Opcodes.V17;

import dev.beamlab.bridge.Member;
import dev.beamlab.bridge.PrivateNames;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Constructor;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;
import jdk.jshell.JShell;
import jdk.jshell.SnippetEvent;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Type;

/**
 * Puts code around each {@code eval} of a JShell that jshell's tool drives. The tool tells of a
 * snippet only once it has run, and what it names must be up to date before it is compiled.
 */
public final class EvalHook {
  /** Gets a snippet's source, and the call that evaluates it. */
  public interface Around
      extends BiFunction<String, Function<String, List<SnippetEvent>>, List<SnippetEvent>> {}

  private static final PrivateNames JSHELL = new PrivateNames("jdk.jshell.");
  private static final Member<Object> FIELD = JSHELL.declare("JShell", "Eval eval");
  private static final Member<Object> MAKE = JSHELL.declare("Eval", "new(JShell)");
  private static final Member<Object> EVAL = JSHELL.declare("Eval", "List eval(String)");
  private static @Nullable Constructor<?> subclass;

  private EvalHook() {}

  public static boolean isPossible() {
    return JSHELL.allExist();
  }

  /** Call it before the shell has named a value. */
  public static synchronized void install(JShell shell, Around around) {
    try {
      if (subclass == null) {
        subclass =
            MethodHandles.privateLookupIn(JShell.class, MethodHandles.lookup())
                .defineClass(subclass())
                .getConstructor(JShell.class, BiFunction.class);
        subclass.setAccessible(true);
      }
      FIELD.set(shell, subclass.newInstance(shell, around));
    } catch (ReflectiveOperationException e) {
      throw new LinkageError(EVAL.toString(), e);
    }
  }

  /**
   * Its {@code eval} calls the hook, and as a function it is the {@code eval} that it overrides.
   */
  private static byte[] subclass() {
    String parent = Type.getInternalName(MAKE.owner());
    String name = parent + "WithHook";
    String hook = "java/util/function/BiFunction";
    String eval = "(Ljava/lang/String;)Ljava/util/List;";
    String any = "Ljava/lang/Object;";
    ClassWriter type = new ClassWriter(ClassWriter.COMPUTE_MAXS);
    type.visit(V17, ACC_SUPER, name, null, parent, new String[] {"java/util/function/Function"});
    type.visitField(ACC_PRIVATE, "hook", "L" + hook + ";", null, null);

    MethodVisitor code = method(type, "<init>", "(Ljdk/jshell/JShell;L" + hook + ";)V", 0, 1);
    code.visitMethodInsn(INVOKESPECIAL, parent, "<init>", "(Ljdk/jshell/JShell;)V", false);
    code.visitVarInsn(ALOAD, 0);
    code.visitVarInsn(ALOAD, 2);
    code.visitFieldInsn(PUTFIELD, name, "hook", "L" + hook + ";");
    end(code, RETURN);

    code = method(type, "eval", eval, 0);
    code.visitFieldInsn(GETFIELD, name, "hook", "L" + hook + ";");
    code.visitVarInsn(ALOAD, 1);
    code.visitVarInsn(ALOAD, 0);
    code.visitMethodInsn(INVOKEINTERFACE, hook, "apply", "(" + any + any + ")" + any, true);
    code.visitTypeInsn(CHECKCAST, "java/util/List");
    end(code, ARETURN);

    code = method(type, "apply", "(" + any + ")" + any, 0, 1);
    code.visitTypeInsn(CHECKCAST, "java/lang/String");
    code.visitMethodInsn(INVOKESPECIAL, parent, "eval", eval, false);
    end(code, ARETURN);
    return type.toByteArray();
  }

  /** Starts a method by loading these of its locals. */
  private static MethodVisitor method(ClassWriter type, String name, String form, int... locals) {
    MethodVisitor code = type.visitMethod(ACC_PUBLIC, name, form, null, null);
    for (int local : locals) {
      code.visitVarInsn(ALOAD, local);
    }
    return code;
  }

  private static void end(MethodVisitor code, int opcode) {
    code.visitInsn(opcode);
    code.visitMaxs(0, 0);
  }
}
