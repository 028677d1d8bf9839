package dev.beamlab.code;

import java.lang.invoke.MethodHandle;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.apache.beam.sdk.transforms.PTransform;
import org.apache.commons.lang3.ClassUtils;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassReader;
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
 * All the user code, variables and library methods that some code can reach, found from today's
 * bytes. It follows methods, because a lambda shares its class with the code that built the step.
 */
public final class ReachableCode {
  private enum Search {
    QUICK,
    SESSION,
    NEW_JVM,
    SNIPPET
  }

  private final Holders holders;
  private final Search search;
  private final Map<String, Optional<ClassNode>> classes = new HashMap<>();
  private final Map<Piece, ClassNode> pieces = new LinkedHashMap<>();
  private final Map<MethodNode, ClassNode> methods = new LinkedHashMap<>();
  private final Map<Field, Set<Piece>> variables = new LinkedHashMap<>();
  private final Map<Field, Fingerprint> values = new LinkedHashMap<>();
  private final StateWalk walk;
  private final Set<Field> fieldsRead = new LinkedHashSet<>();
  private final List<LibraryCall> libraryCalls = new ArrayList<>();
  private final Set<Piece> called = new HashSet<>();
  private final Deque<MethodNode> pending = new ArrayDeque<>();

  private boolean touchesVariables;

  private ReachableCode(Holders holders, Search search) {
    this.holders = holders;
    this.search = search;
    boolean quick = search == Search.QUICK || search == Search.SNIPPET;
    walk = new StateWalk(quick ? Fingerprint.QUICK : Long.MAX_VALUE);
  }

  /** Quick enough for every look: it may miss a function deep inside a very large variable. */
  public static ReachableCode quickly(Holders holders, Collection<Piece> roots) {
    return new ReachableCode(holders, Search.QUICK).follow(roots);
  }

  public static ReachableCode inSession(Holders holders, Collection<Piece> roots) {
    return new ReachableCode(holders, Search.SESSION).follow(roots);
  }

  /** In a new JVM the classes' initializers run too. */
  public static ReachableCode inNewJvm(Holders holders, Collection<Piece> roots) {
    return new ReachableCode(holders, Search.NEW_JVM).follow(roots);
  }

  /** What the snippet in this class file runs by itself, and not what it leaves to a runner. */
  public static ReachableCode ofSnippet(Holders holders, byte[] holder) {
    ClassNode type = new ClassNode();
    new ClassReader(holder).accept(type, ClassReader.SKIP_DEBUG | ClassReader.SKIP_FRAMES);
    ReachableCode reach = new ReachableCode(holders, Search.SNIPPET);
    reach.classes.put(type.name.replace('/', '.'), Optional.of(type));
    new Piece(type.name, Holders.SNIPPET_METHOD)
        .methods(type)
        .forEach(method -> reach.reach(method, type));
    return reach.follow(List.of());
  }

  /** The static fields that are read: session variables, and those of the user's classes. */
  public Set<Field> variables() {
    return variables.keySet();
  }

  /** The instance fields of the user's classes that are read. */
  public Set<Field> fieldsRead() {
    return fieldsRead;
  }

  /** The user's classes, and the methods of holders. */
  public Set<Piece> pieces() {
    return pieces.keySet();
  }

  /** Each method that can run, and its class. */
  public Map<MethodNode, ClassNode> methods() {
    return methods;
  }

  public CodeEffects effects() {
    return new CodeEffects(libraryCalls);
  }

  /** Whether it calls methods by reflection, and so may run any. */
  public boolean reflects() {
    return libraryCalls.stream()
        .anyMatch(call -> call.owner() == Method.class || call.owner() == MethodHandle.class);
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
    for (Field variable : variables()) {
      if (Holders.isVariable(variable)
          && holders.isSuperseded(variable.getDeclaringClass().getName())) {
        names.add("variable " + variable.getName());
      }
    }
    return names;
  }

  /** The fingerprints of each piece's code and each variable, under the user's names for them. */
  public Map<String, List<Fingerprint>> fingerprints() {
    Map<String, List<Fingerprint>> all = new TreeMap<>();
    values.forEach(
        (variable, value) ->
            all.computeIfAbsent("variable " + Holders.describe(variable), name -> new ArrayList<>())
                .add(value));
    pieces.forEach(
        (piece, type) ->
            all.computeIfAbsent(piece.describe(), name -> new ArrayList<>())
                .add(Fingerprint.of(piece.digest(type))));
    return all;
  }

  private ReachableCode follow(Collection<Piece> roots) {
    roots.forEach(this::add);
    while (!pending.isEmpty()) {
      MethodNode method = pending.remove();
      method.instructions.forEach(instruction -> scan(instruction, method));
    }
    return this;
  }

  boolean touchesVariables() {
    return touchesVariables;
  }

  /** The functions in a variable's value, as calls of them. */
  List<MethodInsnNode> functionsIn(Field variable) {
    return variables.getOrDefault(variable, Set.of()).stream()
        .flatMap(piece -> callsOf(piece).stream())
        .toList();
  }

  /** The methods of the user's that a call may run. */
  List<MethodNode> targets(MethodInsnNode call) {
    Piece named = new Piece(call.owner, call.name, call.desc);
    return methods.entrySet().stream()
        .filter(each -> answers(each.getValue(), each.getKey(), named))
        .map(Map.Entry::getKey)
        .toList();
  }

  /** The class of a library's whose method a call may run; empty if it is all the user's. */
  Optional<Class<?>> libraryOwner(MethodInsnNode call) {
    Class<?> owner = UserCode.find(call.owner, holders.loader()).orElse(null);
    while (owner != null && UserCode.is(owner)) {
      if (code(owner.getName()).stream()
          .flatMap(type -> type.methods.stream())
          .anyMatch(method -> method.name.equals(call.name) && method.desc.equals(call.desc))) {
        return Optional.empty();
      }
      owner = owner.getSuperclass();
    }
    return Optional.ofNullable(owner);
  }

  /** The field that an instruction means, if it is one that the user declared. */
  Optional<Field> field(FieldInsnNode access) {
    Class<?> named =
        UserCode.find(access.owner, holders.loader()).filter(UserCode::is).orElse(null);
    if (named != null) {
      for (Class<?> owner : ClassUtils.hierarchy(named, ClassUtils.Interfaces.INCLUDE)) {
        for (Field field : UserCode.is(owner) ? owner.getDeclaredFields() : new Field[0]) {
          if (field.getName().equals(access.name)) {
            return Optional.of(field);
          }
        }
      }
    }
    return Optional.empty();
  }

  /** The method behind a lambda or a method reference; null for any other instruction. */
  static @Nullable MethodInsnNode function(AbstractInsnNode instruction) {
    return instruction instanceof InvokeDynamicInsnNode made
            && made.bsm.getOwner().equals("java/lang/invoke/LambdaMetafactory")
            && made.bsmArgs[1] instanceof Handle to
        ? new MethodInsnNode(
            to.getTag() == Opcodes.H_INVOKESTATIC ? Opcodes.INVOKESTATIC : Opcodes.NOP,
            to.getOwner(),
            to.getName(),
            to.getDesc(),
            to.isInterface())
        : null;
  }

  private void add(Piece root) {
    reachClass(root.className());
    callsOf(root).forEach(call -> call(call, null));
  }

  private List<MethodInsnNode> callsOf(Piece piece) {
    List<MethodInsnNode> calls = new ArrayList<>();
    if (piece.isFunctions()) {
      for (MethodNode maker : code(piece.className()).map(type -> type.methods).orElse(List.of())) {
        // It mentions every serializable lambda of the class.
        if (!maker.name.equals("$deserializeLambda$")) {
          maker.instructions.forEach(
              each -> Optional.ofNullable(function(each)).ifPresent(calls::add));
        }
      }
    } else if (!piece.descriptor().isEmpty()) {
      calls.add(
          new MethodInsnNode(Opcodes.NOP, piece.className(), piece.method(), piece.descriptor()));
    }
    return calls;
  }

  private void scan(AbstractInsnNode instruction, MethodNode method) {
    MethodInsnNode function = function(instruction);
    if (function != null) {
      // Beam's functions are serializable, and only those that apply steps are called at once.
      if (search != Search.SNIPPET
          || !((InvokeDynamicInsnNode) instruction).bsm.getName().equals("altMetafactory")
          || function.desc.contains("Lorg/apache/beam/sdk/values/P")) {
        call(function, null);
      }
    } else if (instruction instanceof MethodInsnNode call) {
      call(call, method);
    } else if (instruction instanceof LdcInsnNode constant && constant.cst instanceof Type type) {
      reachClass(type.getInternalName());
    } else if (instruction instanceof FieldInsnNode access) {
      field(access)
          .ifPresentOrElse(
              field -> access(field, access.getOpcode(), method), () -> accessLibrary(access));
    }
  }

  /** An added jar's static field is not watched, so reading it is like calling the jar. */
  private void accessLibrary(FieldInsnNode access) {
    MethodInsnNode getter = new MethodInsnNode(Opcodes.NOP, access.owner, access.name, "()V");
    libraryOwner(getter)
        .filter(owner -> access.getOpcode() == Opcodes.GETSTATIC && !KnownTypes.isKit(owner))
        .ifPresent(owner -> libraryCalls.add(new LibraryCall(owner, getter, null)));
  }

  private void access(Field field, int opcode, MethodNode method) {
    String owner = Type.getInternalName(field.getDeclaringClass());
    reachClass(owner);
    // What an initializer reads of its own class, it has just made.
    boolean own =
        method.name.equals("<clinit>")
            && code(owner).equals(Optional.ofNullable(methods.get(method)));
    touchesVariables |= Modifier.isStatic(field.getModifiers());
    if (opcode == Opcodes.GETFIELD) {
      fieldsRead.add(field);
    } else if (opcode == Opcodes.GETSTATIC && !field.isSynthetic() && !own) {
      read(field);
    }
  }

  private void read(Field variable) {
    Set<Piece> held = new LinkedHashSet<>();
    if (variables.putIfAbsent(variable, held) == null
        && !isYetToStart(variable.getDeclaringClass())) {
      values.put(variable, walk.fingerprint(Holders.valueOf(variable)));
      held.addAll(walk.code());
      held.removeIf(piece -> search == Search.SNIPPET && !piece.descriptor().isEmpty());
      held.forEach(this::add);
    }
  }

  /**
   * A quick search runs no initializer. It follows its code instead, since the step will run it.
   */
  private boolean isYetToStart(Class<?> type) {
    return search == Search.QUICK
        && !Holders.isHolder(type.getName())
        && !RawObjects.isInitialized(type);
  }

  private void call(MethodInsnNode call, @Nullable MethodNode from) {
    libraryOwner(call)
        .filter(owner -> !owner.isArray())
        .ifPresent(owner -> libraryCalls.add(new LibraryCall(owner, call, from)));
    Piece named = new Piece(call.owner, call.name, call.desc);
    Optional<ClassNode> type = code(call.owner);
    if (type.isPresent() && called.add(named)) {
      if (Holders.isHolder(call.owner)) {
        pieces.put(new Piece(call.owner, call.name), type.get());
      }
      reachClass(call.owner);
      for (ClassNode each : new LinkedHashSet<>(pieces.values())) {
        each.methods.stream().filter(m -> answers(each, m, named)).forEach(m -> reach(m, each));
      }
    }
  }

  /** A holder is only the place of one declaration, so its methods are pieces of their own. */
  private void reachClass(@Nullable String name) {
    ClassNode type = code(name).orElse(null);
    if (type == null
        || pieces.putIfAbsent(Piece.presenceOf(type.name), type) != null
        || Holders.isHolder(type.name)) {
      return;
    }
    UnseenUses.classes(type).forEach(this::reachClass);
    Class<?> loaded = holders.load(type.name);
    for (MethodNode method : type.methods) {
      if (isCalledUnseen(method, loaded)
          || called.stream().anyMatch(call -> answers(type, method, call))) {
        reach(method, type);
      }
    }
    // An element or valueOf may give any constant.
    for (Field field : loaded.getDeclaredFields()) {
      if (field.isEnumConstant()) {
        read(field);
      }
    }
  }

  private void reach(MethodNode method, ClassNode type) {
    if (methods.putIfAbsent(method, type) == null) {
      pending.add(method);
    }
  }

  private boolean answers(ClassNode type, MethodNode method, Piece call) {
    if (!method.name.equals(call.method()) || !method.desc.equals(call.descriptor())) {
      return false;
    }
    Class<?> declaring = holders.load(type.name);
    Class<?> named = UserCode.find(call.className(), holders.loader()).orElse(void.class);
    boolean exact = method.name.equals("<init>") || (method.access & Opcodes.ACC_PRIVATE) != 0;
    return exact
        ? declaring == named
        : named.isInterface()
            || declaring.isAssignableFrom(named)
            || named.isAssignableFrom(declaring);
  }

  private boolean isCalledUnseen(MethodNode method, Class<?> type) {
    if (method.name.equals("<clinit>")) {
      return search == Search.NEW_JVM || isYetToStart(type);
    } else if (method.name.equals("expand") && PTransform.class.isAssignableFrom(type)) {
      return search == Search.SNIPPET;
    }
    return !(search == Search.SNIPPET && UnseenUses.isForRunners(type))
        && UnseenUses.isCalled(method, type);
  }

  /** One of the user's classes; with line numbers and frames only for a new JVM. */
  public Optional<ClassNode> code(@Nullable String className) {
    return className == null
        ? Optional.empty()
        : classes.computeIfAbsent(
            className.replace('/', '.'),
            name ->
                !UserCode.is(name, holders.loader())
                    ? Optional.empty()
                    : search == Search.NEW_JVM ? holders.wholeCode(name) : holders.code(name));
  }
}
