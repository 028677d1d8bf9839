package dev.beamlab.bridge;

import static org.objectweb.asm.Opcodes.ACC_BRIDGE;
import static org.objectweb.asm.Opcodes.ACC_PRIVATE;
import static org.objectweb.asm.Opcodes.ACC_STATIC;
import static org.objectweb.asm.Opcodes.ACC_SYNTHETIC;
import static org.objectweb.asm.Opcodes.ACC_TRANSIENT;
import static org.objectweb.asm.Opcodes.ASM9;

import java.io.IOException;
import java.io.InputStream;
import java.lang.invoke.MethodHandle;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.commons.GeneratorAdapter;
import org.objectweb.asm.commons.Method;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.MethodNode;

/**
 * Makes the copies of Beam's classes that stand first on a session's class path. They differ in
 * three ways: each {@link Patch} calls {@link Hooks}; a pipeline and a collection each have a field
 * for the session's notes; and type annotations are gone, because jshell 25 writes them into the
 * type of a {@code var} in a form that javac rejects.
 */
public final class Overlay {
  /** The field added to {@code Pipeline} and {@code PCollection}. */
  static final String NOTE = "beamlab$note";

  private static final Set<String> NOTED =
      Set.of("org/apache/beam/sdk/Pipeline", "org/apache/beam/sdk/values/PCollection");
  private static final Type OBJECT = Type.getType(Object.class);
  private static final Type PATCH = Type.getType(Patch.class);
  private static final Method CALL =
      new Method(
          "call",
          OBJECT,
          new Type[] {PATCH, Type.getType(MethodHandle.class), Type.getType(Object[].class)});

  private final Set<Patch> missing = EnumSet.allOf(Patch.class);

  private Overlay() {}

  /**
   * Returns the copies of Beam's classes in these jars, by entry name.
   *
   * @throws IllegalStateException if Beam no longer has a method that is to be patched
   */
  public static Map<String, byte[]> of(List<Path> jars) throws IOException {
    Overlay overlay = new Overlay();
    Map<String, byte[]> classes = overlay.rewrite(jars);
    overlay.missing.removeIf(patch -> !patch.isInKit());
    if (!overlay.missing.isEmpty()) {
      throw new IllegalStateException("Beam has moved the methods of " + overlay.missing);
    }
    return classes;
  }

  /** The same for jars that are added to a kit, which need not hold the patched classes. */
  public static Map<String, byte[]> ofAdded(List<Path> jars) throws IOException {
    return new Overlay().rewrite(jars);
  }

  /** Whether a class that a user's own jar may hold has a method to patch. */
  public static boolean patches(String className) {
    String name = className.replace('.', '/');
    return Stream.of(Patch.values()).anyMatch(patch -> !patch.isInKit() && patch.isIn(name));
  }

  /** The copy of one class. */
  public static byte[] ofClass(byte[] original) {
    return new Overlay().rewrite(original);
  }

  private Map<String, byte[]> rewrite(List<Path> jars) throws IOException {
    Map<String, byte[]> classes = new LinkedHashMap<>();
    for (Path jar : jars) {
      try (ZipFile zip = new ZipFile(jar.toFile())) {
        for (ZipEntry entry : zip.stream().toList()) {
          if (isBeamsOwn(entry.getName()) && !classes.containsKey(entry.getName())) {
            try (InputStream in = zip.getInputStream(entry)) {
              classes.put(entry.getName(), rewrite(in.readAllBytes()));
            }
          }
        }
      }
    }
    return classes;
  }

  private static boolean isBeamsOwn(String entry) {
    return entry.endsWith(".class")
        && (entry.startsWith("org/apache/beam/sdk/")
            || entry.startsWith("org/apache/beam/runners/"));
  }

  private byte[] rewrite(byte[] original) {
    ClassNode type = new ClassNode(ASM9);
    new ClassReader(original).accept(type, 0);
    stripTypeAnnotations(type);
    if (NOTED.contains(type.name)) {
      type.visitField(
          ACC_PRIVATE | ACC_TRANSIENT | ACC_SYNTHETIC, NOTE, OBJECT.getDescriptor(), null, null);
    }
    for (Patch patch : Patch.values()) {
      if (!patch.isIn(type.name)) {
        continue;
      }
      for (MethodNode method : new ArrayList<>(type.methods)) {
        if ((method.access & ACC_BRIDGE) == 0
            && patch.matches(method.name, method.desc, Type.getArgumentCount(method.desc))) {
          divert(type, method, patch);
          missing.remove(patch);
        }
      }
    }
    ClassWriter writer = new ClassWriter(0);
    type.accept(writer);
    return writer.toByteArray();
  }

  /** Beam reads a schema class's nullable fields from its annotations, so those keep theirs. */
  private static void stripTypeAnnotations(ClassNode type) {
    if (type.visibleAnnotations == null
        || type.visibleAnnotations.stream().noneMatch(a -> a.desc.endsWith("/DefaultSchema;"))) {
      type.visibleTypeAnnotations = null;
      type.fields.forEach(field -> field.visibleTypeAnnotations = null);
      type.methods.forEach(method -> method.visibleTypeAnnotations = null);
    }
  }

  /** Hides {@code method} under another name, and puts a call of the hook in its place. */
  private static void divert(ClassNode type, MethodNode method, Patch patch) {
    boolean isStatic = (method.access & ACC_STATIC) != 0;
    List<Type> parameters = new ArrayList<>(List.of(Type.getArgumentTypes(method.desc)));
    if (!isStatic) {
      parameters.add(0, Type.getObjectType(type.name));
    }
    MethodNode front =
        new MethodNode(
            method.access,
            method.name,
            method.desc,
            method.signature,
            method.exceptions.toArray(String[]::new));
    front.visibleAnnotations = method.visibleAnnotations;
    front.parameters = method.parameters;
    method.name += "$beam";
    method.access = (method.access & ACC_STATIC) | ACC_PRIVATE | ACC_SYNTHETIC;

    GeneratorAdapter code = new GeneratorAdapter(front, front.access, front.name, front.desc);
    code.getStatic(PATCH, patch.name(), PATCH);
    code.push(spreader(type, method, parameters, patch));
    code.push(parameters.size());
    code.newArray(OBJECT);
    for (int i = 0; i < parameters.size(); i++) {
      code.dup();
      code.push(i);
      code.visitVarInsn(parameters.get(i).getOpcode(Opcodes.ILOAD), i);
      code.valueOf(parameters.get(i));
      code.arrayStore(OBJECT);
    }
    code.invokeStatic(Type.getType(Hooks.class), CALL);
    if (code.getReturnType().getSort() != Type.VOID) {
      code.unbox(code.getReturnType());
    }
    code.returnValue();
    front.visitMaxs(6, parameters.size());
    type.methods.add(front);
  }

  /** Adds a method that calls {@code method} with an array's elements, so all hooks look alike. */
  private static Handle spreader(
      ClassNode type, MethodNode method, List<Type> parameters, Patch patch) {
    MethodNode spread =
        new MethodNode(
            ACC_PRIVATE | ACC_STATIC | ACC_SYNTHETIC,
            "beamlab$" + patch.name(),
            Type.getMethodDescriptor(OBJECT, Type.getType(Object[].class)),
            null,
            null);
    GeneratorAdapter code = new GeneratorAdapter(spread, spread.access, spread.name, spread.desc);
    for (int i = 0; i < parameters.size(); i++) {
      code.loadArg(0);
      code.push(i);
      code.arrayLoad(OBJECT);
      code.unbox(parameters.get(i));
    }
    int invoke = (method.access & ACC_STATIC) != 0 ? Opcodes.INVOKESTATIC : Opcodes.INVOKESPECIAL;
    code.visitMethodInsn(invoke, type.name, method.name, method.desc, false);
    code.box(Type.getReturnType(method.desc));
    code.returnValue();
    spread.visitMaxs(parameters.size() + 2, 1);
    type.methods.add(spread);
    return new Handle(Opcodes.H_INVOKESTATIC, type.name, spread.name, spread.desc, false);
  }
}
