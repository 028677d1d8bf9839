package dev.beamlab.code;

import java.lang.invoke.SerializedLambda;
import java.util.List;
import org.apache.commons.codec.digest.DigestUtils;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.MethodNode;

/**
 * A class or a method that a step can run.
 *
 * @param className the binary name, with dots
 * @param method the methods of this name, or null for the whole class
 * @param descriptor tells overloads apart; empty for all of them
 */
public record Piece(String className, @Nullable String method, String descriptor) {
  private static final String NO_METHOD = "";
  private static final String FUNCTIONS = "lambda$";

  public Piece {
    className = className.replace('/', '.');
  }

  public Piece(String className, @Nullable String method) {
    this(className, method, "");
  }

  /** What must exist for a class to be named: all of it, but of a holder none of its methods. */
  public static Piece presenceOf(String className) {
    return new Piece(className, Holders.isHolder(className) ? NO_METHOD : null);
  }

  /** The method behind a function, which for a method reference may be a library's. */
  static Piece of(SerializedLambda lambda) {
    return new Piece(
        lambda.getImplClass(), lambda.getImplMethodName(), lambda.getImplMethodSignature());
  }

  /** Any of the lambdas and method references that a class makes. */
  static Piece functionsOf(String className) {
    return new Piece(className, FUNCTIONS);
  }

  boolean isFunctions() {
    return FUNCTIONS.equals(method);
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
    return DigestUtils.sha256Hex(writer.toByteArray());
  }

  List<MethodNode> methods(ClassNode type) {
    return type.methods.stream()
        .filter(m -> method == null || (m.name.equals(method) && m.desc.startsWith(descriptor)))
        .toList();
  }
}
