package dev.beamlab.code;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.MethodNode;

/**
 * A piece of session code.
 *
 * @param className the binary name, with dots
 * @param method the methods of this name, or null for the whole class
 */
public record Piece(String className, @Nullable String method) {
  private static final String NO_METHOD = "";

  public Piece {
    className = className.replace('/', '.');
  }

  /** What must exist for a class to be named: all of it, but of a holder none of its methods. */
  public static Piece presenceOf(String className) {
    return new Piece(className, Holders.isHolder(className) ? NO_METHOD : null);
  }

  boolean isOnlyPresence() {
    return NO_METHOD.equals(method);
  }

  /** Whether this is a class or method that the user named. */
  public boolean isNamed() {
    return !type().isEmpty() || (method != null && !method.matches("|lambda\\$.*|do_it.*"));
  }

  /** What the user would call it: "class Parse", "method clean", "a lambda". */
  public String describe() {
    if (!isNamed()) {
      return method == null ? "an anonymous class" : "a lambda";
    }
    return type().isEmpty() ? "method " + method : "class " + type();
  }

  private String type() {
    return Holders.userNames(className).replaceAll("(^|\\$)\\d.*", "").replace('$', '.');
  }

  /** A digest of today's instructions, which changes when this piece is edited in place. */
  public String digest(Holders holders) {
    return holders.code(className).map(this::digest).orElse("");
  }

  String digest(ClassNode type) {
    ClassWriter writer = new ClassWriter(0);
    writer.visit(Opcodes.V17, 0, "Piece", null, "java/lang/Object", null);
    methods(type).forEach(body -> body.accept(writer));
    return Contents.digest(writer.toByteArray());
  }

  List<MethodNode> methods(ClassNode type) {
    return type.methods.stream().filter(m -> method == null || m.name.equals(method)).toList();
  }
}
