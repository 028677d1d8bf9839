package dev.beamlab.code;

import java.lang.reflect.Field;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;

/**
 * All the session code and variables that some code can reach, found from today's bytes. It follows
 * methods, not holders, because a lambda shares its holder with the snippet that built the step.
 */
public final class ReachableCode {
  private final Holders holders;
  private final Function<String, Optional<ClassNode>> code;
  private final Map<String, Optional<ClassNode>> classes = new HashMap<>();
  private final Map<Piece, ClassNode> pieces = new LinkedHashMap<>();
  private final Set<Field> variables = new LinkedHashSet<>();
  private final Deque<Piece> pending = new ArrayDeque<>();

  public ReachableCode(Holders holders, Collection<Piece> roots) {
    this(holders, holders::code, roots);
  }

  /** Reads each class through {@code code}, which may leave out what will never run. */
  public ReachableCode(
      Holders holders, Function<String, Optional<ClassNode>> code, Collection<Piece> roots) {
    this.holders = holders;
    this.code = code;
    follow(roots);
  }

  /** The static fields read or written: session variables, and those of session classes. */
  public Set<Field> variables() {
    return variables;
  }

  public Set<Piece> pieces() {
    return pieces.keySet();
  }

  /** Names each declaration reached that has since been declared again as a new class. */
  public Set<String> superseded() {
    Set<String> names = new LinkedHashSet<>();
    for (Piece piece : pieces.keySet()) {
      // A lambda or an anonymous class is not declared again; the snippet around it is.
      if (piece.isNamed() && holders.isSuperseded(piece.className())) {
        names.add(piece.describe());
      }
    }
    for (Field variable : variables) {
      if (Holders.isHolder(variable.getDeclaringClass().getName())
          && holders.isSuperseded(variable.getDeclaringClass().getName())) {
        names.add("variable " + variable.getName());
      }
    }
    return names;
  }

  /** Digests of all that is reached, values included, each under the user's name for it. */
  public Map<String, String> fingerprint() {
    Map<String, String> digests = new TreeMap<>();
    Set<Field> done = new LinkedHashSet<>();
    while (done.size() < variables.size()) {
      Set<Piece> held = new LinkedHashSet<>();
      for (Field variable : variables) {
        if (done.add(variable)) {
          digests.merge(
              "variable " + variable.getName(),
              Contents.digest(Holders.valueOf(variable), held),
              String::concat);
        }
      }
      follow(held);
    }
    pieces.forEach(
        (piece, type) -> digests.merge(piece.describe(), piece.digest(type), String::concat));
    return digests;
  }

  /** Adds all that these reach. */
  public void follow(Collection<Piece> roots) {
    pending.addAll(roots);
    while (!pending.isEmpty()) {
      Piece piece = pending.remove();
      if (!pieces.containsKey(piece)) {
        classes.computeIfAbsent(piece.className(), code).ifPresent(t -> scan(piece, t));
      }
    }
  }

  private void scan(Piece piece, ClassNode type) {
    pieces.put(piece, type);
    if (!Holders.isHolder(type.name)) {
      reach(type.name, "");
      reach(type.superName, "");
      type.interfaces.forEach(parent -> reach(parent, ""));
    }
    for (MethodNode method : piece.methods(type)) {
      // It mentions every lambda of the class.
      if (!method.name.equals("$deserializeLambda$")) {
        method.instructions.forEach(this::scan);
      }
    }
  }

  private void scan(AbstractInsnNode instruction) {
    if (instruction instanceof MethodInsnNode call) {
      reach(call.owner, call.name);
    } else if (instruction instanceof InvokeDynamicInsnNode dynamic) {
      for (Object argument : dynamic.bsmArgs) {
        if (argument instanceof Handle target) {
          reach(target.getOwner(), target.getName());
        }
      }
    } else if (instruction instanceof LdcInsnNode constant && constant.cst instanceof Type type) {
      reach(type.getInternalName(), "");
    } else if (instruction instanceof FieldInsnNode field && Holders.isSession(field.owner)) {
      if (!Holders.isHolder(field.owner)) {
        reach(field.owner, "");
      }
      if (field.getOpcode() == Opcodes.GETSTATIC || field.getOpcode() == Opcodes.PUTSTATIC) {
        variable(holders.load(field.owner), field.name);
      }
    }
  }

  private void variable(Class<?> owner, String name) {
    for (Field field : owner.getDeclaredFields()) {
      if (field.getName().equals(name)) {
        if (!field.isSynthetic() && variables.add(field) && Holders.isHolder(owner.getName())) {
          Object value = Holders.valueOf(field);
          if (value != null && Holders.isSession(value.getClass().getName())) {
            pending.addAll(Contents.code(value));
          }
        }
        return;
      }
    }
    if (owner.getSuperclass() != null && Holders.isSession(owner.getSuperclass().getName())) {
      variable(owner.getSuperclass(), name);
    }
  }

  /** Any method of a class may be called through an interface, so a class is reached whole. */
  private void reach(String owner, String method) {
    if (Holders.isSession(owner)) {
      pending.add(new Piece(owner, Holders.isHolder(owner) ? method : null));
    }
  }
}
