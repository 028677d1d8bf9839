package dev.beamlab.code;

import org.jspecify.annotations.Nullable;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;

/**
 * A call out of user code.
 *
 * @param from null for a method reference, and for the reading of a library's static field
 */
public record LibraryCall(Class<?> owner, MethodInsnNode call, @Nullable MethodNode from) {
  String member() {
    return call.name + call.desc;
  }

  /** As the user typed it: "Files.readString", "new FileReader". */
  public String describe() {
    String type = owner.getSimpleName();
    return call.name.equals("<init>") ? "new " + type : type + "." + call.name;
  }
}
