package dev.beamlab.code;

import java.lang.invoke.MethodHandles;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;

/**
 * Stock jshell edits a class in place though its static initializer has changed, and the JVM does
 * not run that again. This runs it in a copy of the class, and gives the class the copy's values.
 */
public final class StaticInitializers {
  private static final String INITIALIZER = "<clinit>";

  private final Holders holders;

  /** The digest of the initializer whose values each class has. */
  private final Map<String, String> ran = new HashMap<>();

  private int copies;

  public StaticInitializers(Holders holders) {
    this.holders = holders;
  }

  /** Updates the classes that this code reaches, and names those for which that failed. */
  public synchronized List<String> update(Collection<Piece> code) {
    List<String> failed = new ArrayList<>();
    for (Piece piece : ReachableCode.quickly(holders, code).pieces()) {
      String name = piece.className();
      if (Holders.isSnippet(name) && !Holders.isHolder(name)) {
        Class<?> type = holders.load(name);
        String digest = new Piece(name, INITIALIZER).digest(holders);
        // One that is first seen after an edit may have started before it.
        boolean edited = ran.containsKey(name) ? !digest.equals(ran.get(name)) : isRedefined(type);
        if (!edited || !RawObjects.isInitialized(type) || runAgain(type)) {
          ran.put(name, digest);
        } else {
          failed.add(piece.describe());
        }
      }
    }
    return failed;
  }

  private static boolean isRedefined(Class<?> type) {
    return RawObjects.of(Class.class).orElse(List.of()).stream()
        .filter(field -> field.getName().equals("classRedefinedCount"))
        .anyMatch(field -> !Integer.valueOf(0).equals(RawObjects.get(field, type)));
  }

  private boolean runAgain(Class<?> type) {
    ClassNode code = holders.wholeCode(type.getName()).orElseThrow();
    if (code.methods.stream().noneMatch(method -> method.name.equals(INITIALIZER))) {
      return true;
    }
    try {
      Class<?> copy =
          MethodHandles.privateLookupIn(type, MethodHandles.lookup()).defineClass(copyOf(code));
      Map<Field, @Nullable Object> values = new LinkedHashMap<>();
      for (Field field : copy.getDeclaredFields()) {
        values.put(type.getDeclaredField(field.getName()), RawObjects.get(field, null));
      }
      values.forEach(RawObjects::setStatic);
      return !type.isEnum();
    } catch (ReflectiveOperationException | LinkageError | RuntimeException e) {
      return false;
    }
  }

  /** Its static members alone, using each other. Objects that they make are of the real class. */
  private byte[] copyOf(ClassNode type) {
    String name = type.name + "$$" + copies++;
    ClassWriter writer = new ClassWriter(0);
    writer.visit(type.version, Opcodes.ACC_SUPER, name, null, "java/lang/Object", null);
    type.fields.removeIf(field -> (field.access & Opcodes.ACC_STATIC) == 0);
    type.fields.forEach(field -> field.accept(writer));
    for (MethodNode method : type.methods) {
      for (AbstractInsnNode at : method.instructions) {
        if (at instanceof FieldInsnNode field
            && (at.getOpcode() == Opcodes.GETSTATIC || at.getOpcode() == Opcodes.PUTSTATIC)
            && field.owner.equals(type.name)) {
          field.owner = name;
        } else if (at instanceof MethodInsnNode call
            && at.getOpcode() == Opcodes.INVOKESTATIC
            && call.owner.equals(type.name)) {
          call.owner = name;
          call.itf = false;
        } else if (at instanceof InvokeDynamicInsnNode made) {
          Arrays.setAll(made.bsmArgs, i -> moved(made.bsmArgs[i], type.name, name));
        }
      }
      if ((method.access & Opcodes.ACC_STATIC) != 0) {
        method.accept(writer);
      }
    }
    return writer.toByteArray();
  }

  private static Object moved(Object argument, String from, String to) {
    return argument instanceof Handle handle
            && handle.getTag() == Opcodes.H_INVOKESTATIC
            && handle.getOwner().equals(from)
        ? new Handle(handle.getTag(), to, handle.getName(), handle.getDesc(), false)
        : argument;
  }
}
