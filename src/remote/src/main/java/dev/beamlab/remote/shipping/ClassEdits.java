package dev.beamlab.remote.shipping;

import dev.beamlab.code.Holders;
import dev.beamlab.code.ReachableCode;
import java.io.ObjectStreamClass;
import java.lang.reflect.Field;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.commons.ClassRemapper;
import org.objectweb.asm.commons.GeneratorAdapter;
import org.objectweb.asm.commons.Method;
import org.objectweb.asm.commons.Remapper;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.FieldNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;

/** The changes that one of the user's classes gets on its way to the workers. */
final class ClassEdits {
  private static final String INITIALIZER = "<clinit>";
  private static final Type STATE = Type.getType(WorkerState.class);

  private ClassEdits() {}

  /**
   * Takes out of a snippet's class what the job cannot run or read, with whatever literals that
   * has. Constructors stay, since libraries call them by reflection.
   */
  static void trim(ClassNode type, Class<?> loaded, ReachableCode reach) {
    boolean holder = Holders.isHolder(type.name);
    Predicate<String> unread =
        name ->
            reach.variables().stream()
                .noneMatch(f -> f.getDeclaringClass() == loaded && f.getName().equals(name));
    type.fields.removeIf(
        field -> holder && (field.access & Opcodes.ACC_SYNTHETIC) == 0 && unread.test(field.name));
    // The compiler has copied each constant to where it is used.
    type.fields.stream()
        .filter(field -> field.value instanceof String)
        .forEach(field -> field.value = "");
    for (MethodNode method : List.copyOf(type.methods)) {
      boolean runs = reach.methods().containsKey(method);
      if (method.name.startsWith("<")) {
        if (!runs || method.name.equals(INITIALIZER)) {
          blankLiterals(type, method, name -> !isRead(name, reach));
        }
      } else if (!runs
          && !method.name.equals("$deserializeLambda$")
          && (holder || !reach.reflects())) {
        empty(method);
        if (holder && (method.access & Opcodes.ACC_SYNTHETIC) != 0) {
          type.methods.remove(method);
        }
      }
    }
  }

  /** Adding an initializer would change the version that serialization works out for a class. */
  static void pinVersion(ClassNode type, Class<?> loaded) {
    ObjectStreamClass form = ObjectStreamClass.lookup(loaded);
    if (form != null
        && !loaded.isEnum()
        && !loaded.isRecord()
        && type.fields.stream().noneMatch(field -> field.name.equals("serialVersionUID"))) {
      int access =
          Opcodes.ACC_PUBLIC | Opcodes.ACC_STATIC | Opcodes.ACC_FINAL | Opcodes.ACC_SYNTHETIC;
      type.fields.add(
          new FieldNode(access, "serialVersionUID", "J", null, form.getSerialVersionUID()));
    }
  }

  /** Makes the class's initializer end by putting the session's value in its place. */
  static void restore(ClassNode type, ShippedValues.Place place, ShippedValues.Address address) {
    Type owner = Type.getObjectType(type.name);
    Type variable = Type.getType(place.variable().getType());
    Field part = place.part();
    Consumer<GeneratorAdapter> restoring =
        out -> {
          if (part != null) {
            out.getStatic(owner, place.variable().getName(), variable);
            out.push(Type.getType(part.getDeclaringClass()));
            out.push(part.getName());
          }
          out.push(owner);
          out.push(address.entry());
          out.push(address.index());
          out.invokeStatic(STATE, Method.getMethod("Object read(Class, String, int)"));
          if (part != null) {
            out.invokeStatic(STATE, Method.getMethod("void set(Object, Class, String, Object)"));
          } else {
            out.unbox(variable);
            out.putStatic(owner, place.variable().getName(), variable);
          }
        };
    InsnList initializer = initializer(type);
    for (AbstractInsnNode instruction : initializer.toArray()) {
      if (instruction.getOpcode() == Opcodes.RETURN) {
        initializer.insertBefore(instruction, code(restoring));
      }
    }
  }

  /** Makes the class's initializer start by calling {@link WorkerState}'s method of this name. */
  static void adopt(ClassNode type, String setting, String first, String second, boolean ownJvm) {
    initializer(type)
        .insert(
            code(
                out -> {
                  out.push(first);
                  out.push(second);
                  out.push(ownJvm);
                  out.invokeStatic(
                      STATE, Method.getMethod("void " + setting + "(String, String, boolean)"));
                }));
  }

  /** Makes a call read the system property {@code name}, and sets that to {@code value}. */
  static void renameProperty(
      ClassNode type, MethodNode method, MethodInsnNode read, String name, @Nullable String value) {
    // The name is the only argument, or lies below a default of one or two words.
    Type[] parameters = Type.getArgumentTypes(read.desc);
    Type text = parameters[0];
    Type last = parameters[parameters.length - 1];
    method.instructions.insertBefore(
        read,
        code(
            out -> {
              if (parameters.length > 1) {
                out.swap(text, last);
              }
              out.pop();
              out.push(name);
              if (parameters.length > 1) {
                out.swap(last, text);
              }
            }));
    if (value != null) {
      initializer(type)
          .insert(
              code(
                  out -> {
                    out.push(name);
                    out.push(value);
                    out.invokeStatic(
                        Type.getType(System.class),
                        Method.getMethod("String setProperty(String, String)"));
                    out.pop();
                  }));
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

  /** Takes out a method's body. The method stays, since the classes made in it name it. */
  private static void empty(MethodNode method) {
    if (method.instructions.size() > 0) {
      method.tryCatchBlocks.clear();
      method.localVariables = null;
      method.visibleLocalVariableAnnotations = null;
      method.invisibleLocalVariableAnnotations = null;
      String why = "beamlab sent this method without its body, having seen no call of it.";
      method.instructions =
          code(out -> out.throwException(Type.getType(IllegalStateException.class), why));
    }
  }

  private static void blankLiterals(ClassNode type, MethodNode method, Predicate<String> unread) {
    for (AbstractInsnNode instruction : method.instructions) {
      if (instruction instanceof LdcInsnNode literal
          && literal.cst instanceof String
          && literal.getNext() instanceof FieldInsnNode store
          && store.owner.equals(type.name)
          && (store.getOpcode() == Opcodes.PUTSTATIC || store.getOpcode() == Opcodes.PUTFIELD)
          && unread.test(store.name)) {
        literal.cst = "";
      }
    }
  }

  private static boolean isRead(String field, ReachableCode reach) {
    for (MethodNode method : reach.methods().keySet()) {
      for (AbstractInsnNode instruction : method.instructions) {
        if (instruction instanceof FieldInsnNode access
            && (access.getOpcode() == Opcodes.GETSTATIC || access.getOpcode() == Opcodes.GETFIELD)
            && access.name.equals(field)) {
          return true;
        }
      }
    }
    return false;
  }

  private static InsnList initializer(ClassNode type) {
    for (MethodNode method : type.methods) {
      if (method.name.equals(INITIALIZER)) {
        return method.instructions;
      }
    }
    type.visitMethod(Opcodes.ACC_STATIC, INITIALIZER, "()V", null, null).visitInsn(Opcodes.RETURN);
    return initializer(type);
  }

  private static InsnList code(Consumer<GeneratorAdapter> writer) {
    MethodNode code = new MethodNode();
    writer.accept(new GeneratorAdapter(code, Opcodes.ACC_STATIC, INITIALIZER, "()V"));
    return code.instructions;
  }
}
