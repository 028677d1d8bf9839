package dev.beamlab.remote.shipping;

import dev.beamlab.code.Holders;
import java.lang.reflect.Field;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.commons.ClassRemapper;
import org.objectweb.asm.commons.GeneratorAdapter;
import org.objectweb.asm.commons.Method;
import org.objectweb.asm.commons.Remapper;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.MethodNode;

/** The changes that a session class gets on its way to the workers. */
final class ClassEdits {
  private static final String INITIALIZER = "<clinit>";
  private static final Method READ = Method.getMethod("Object read(Class, String)");

  private ClassEdits() {}

  /** Takes out a method's body. The method stays, since the classes made in it name it. */
  static void empty(MethodNode method) {
    if (method.instructions.size() > 0) {
      method.instructions.clear();
      method.tryCatchBlocks.clear();
      method.localVariables = null;
      method.visibleLocalVariableAnnotations = null;
      method.invisibleLocalVariableAnnotations = null;
      method.visitInsn(Opcodes.ACONST_NULL);
      method.visitInsn(Opcodes.ATHROW);
    }
  }

  /**
   * Leaves a holder only these methods and fields. The rest is what was typed round them, with
   * whatever literals that had.
   */
  static void keepOnly(ClassNode holder, Predicate<String> methods, Predicate<String> fields) {
    holder.fields.removeIf(field -> !fields.test(field.name));
    for (MethodNode method : List.copyOf(holder.methods)) {
      if (!methods.test(method.name) && !method.name.equals("$deserializeLambda$")) {
        empty(method);
        if ((method.access & Opcodes.ACC_SYNTHETIC) != 0 || method.name.equals(INITIALIZER)) {
          holder.methods.remove(method);
        }
      }
    }
  }

  /** Makes the class's initializer end by reading these fields from the snapshot. */
  static void restore(ClassNode type, List<Field> fields) {
    if (fields.isEmpty()) {
      return;
    }
    if (type.methods.stream().noneMatch(method -> method.name.equals(INITIALIZER))) {
      type.visitMethod(Opcodes.ACC_STATIC, INITIALIZER, "()V", null, null)
          .visitInsn(Opcodes.RETURN);
    }
    for (MethodNode method : type.methods) {
      for (AbstractInsnNode instruction : method.instructions.toArray()) {
        if (method.name.equals(INITIALIZER) && instruction.getOpcode() == Opcodes.RETURN) {
          method.instructions.insertBefore(instruction, reading(type, fields).instructions);
        }
      }
    }
  }

  /** The classes that this one names, other than those that it only lists as a holder's parts. */
  static Set<String> mentioned(ClassNode type) {
    Set<String> names = new TreeSet<>();
    Remapper noting =
        new Remapper(Opcodes.ASM9) {
          @Override
          public String map(String name) {
            names.add(name.replace('/', '.'));
            return name;
          }
        };
    boolean holder = Holders.isHolder(type.name);
    type.accept(
        new ClassRemapper(Opcodes.ASM9, new ClassNode(), noting) {
          @Override
          public void visitInnerClass(String name, String outer, String simple, int access) {
            if (!holder) {
              super.visitInnerClass(name, outer, simple, access);
            }
          }

          @Override
          public void visitNestMember(String name) {}
        });
    return names;
  }

  static byte[] bytes(ClassNode type) {
    ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
    type.accept(writer);
    return writer.toByteArray();
  }

  private static MethodNode reading(ClassNode type, List<Field> fields) {
    MethodNode code = new MethodNode();
    GeneratorAdapter out = new GeneratorAdapter(code, Opcodes.ACC_STATIC, INITIALIZER, "()V");
    Type owner = Type.getObjectType(type.name);
    for (Field field : fields) {
      out.push(owner);
      out.push(field.getName());
      out.invokeStatic(Type.getType(WorkerState.class), READ);
      out.unbox(Type.getType(field.getType()));
      out.putStatic(owner, field.getName(), Type.getType(field.getType()));
    }
    return code;
  }
}
