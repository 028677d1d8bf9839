package dev.beamlab.code;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FieldInsnNode;

/**
 * The holder classes into which jshell compiles snippets. {@code REPL.$JShell$12} holds one
 * variable, method or class as a static member. An edit that keeps its shape changes that class in
 * place; any other makes {@code $JShell$12B}, then {@code 12C}, and leaves the old one loaded.
 */
public final class Holders {
  /** The method that holds a snippet's statements. */
  public static final String SNIPPET_METHOD = "do_it$";

  static final String PREFIX = "REPL.$JShell$";
  private static final Pattern HOLDER =
      Pattern.compile("REPL[./]\\$JShell\\$(\\d+)([A-Z]*)((?:_\\d+[A-Z]*)*)");
  private static final Pattern QUALIFIER =
      Pattern.compile("(?:REPL[./])?\\$JShell\\$\\d+[A-Z]*(?:_\\d+[A-Z]*)*[$.]?");

  private final ClassLoader loader;
  private final Map<String, Field> variablesByName = new ConcurrentHashMap<>();
  private final Generations generations = new Generations(this);

  public Holders(ClassLoader loader) {
    this.loader = loader;
  }

  public ClassLoader loader() {
    return loader;
  }

  /** These, or those of the classes that are being tried afresh on this thread. */
  public Holders current() {
    return Thread.currentThread().getContextClassLoader() instanceof FreshLoader fresh
        ? new Holders(fresh)
        : this;
  }

  /** Whether a class name, with dots or slashes, is one that jshell made. */
  public static boolean isSnippet(String className) {
    return className.startsWith(PREFIX) || className.startsWith("REPL/$JShell$");
  }

  /** Whether a session class is a holder, rather than a class that the user wrote. */
  public static boolean isHolder(String className) {
    return userNames(className).isEmpty();
  }

  /** Whether a static field is a session variable, and not a field of one of the user's classes. */
  public static boolean isVariable(Field field) {
    return isHolder(field.getDeclaringClass().getName());
  }

  /** A static field as the user would write it: "limit", "Rules.extra". */
  public static String describe(Field field) {
    String owner = userNames(field.getDeclaringClass().getName()).replace('$', '.');
    return (owner.isEmpty() ? "" : owner + ".") + field.getName();
  }

  /** Rewrites text that mentions session classes in the names that the user gave them. */
  public static String userNames(String text) {
    return QUALIFIER.matcher(text).replaceAll("");
  }

  /** The holder of a session class, or the holder itself, with dots. */
  public static String holderOf(String className) {
    return parse(className).group().replace('/', '.');
  }

  /** The number that all generations of one declaration share. */
  public static int key(String className) {
    return Integer.parseInt(parse(className).group(1));
  }

  /** The holder of the snippet that this thread is running. */
  public static Optional<Class<?>> running() {
    return StackWalker.getInstance(StackWalker.Option.RETAIN_CLASS_REFERENCE)
        .walk(
            frames ->
                frames
                    .filter(frame -> frame.getMethodName().equals(SNIPPET_METHOD))
                    .findFirst()
                    .map(StackWalker.StackFrame::getDeclaringClass));
  }

  /** The variables that the running snippet's own code declares or assigns to. */
  public Set<String> setByRunningSnippet() {
    return running().flatMap(holder -> code(holder.getName())).stream()
        .flatMap(type -> type.methods.stream())
        .flatMap(method -> Stream.of(method.instructions.toArray()))
        .filter(at -> at.getOpcode() == Opcodes.PUTSTATIC)
        .map(at -> ((FieldInsnNode) at).name)
        .collect(Collectors.toCollection(HashSet::new));
  }

  /** Today's code of a class, without line numbers. */
  public Optional<ClassNode> code(String className) {
    return read(className, ClassReader.SKIP_DEBUG | ClassReader.SKIP_FRAMES);
  }

  /** Today's code of a class, with all that a JVM needs to load it. */
  public Optional<ClassNode> wholeCode(String className) {
    return read(className, 0);
  }

  /** Today's class file. */
  public Optional<byte[]> bytes(String className) {
    URL file = find(className);
    try (InputStream in = file == null ? null : file.openStream()) {
      return in == null ? Optional.empty() : Optional.of(in.readAllBytes());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private Optional<ClassNode> read(String className, int skipped) {
    return bytes(className)
        .map(
            file -> {
              ClassNode type = new ClassNode();
              new ClassReader(file).accept(type, skipped);
              return type;
            });
  }

  /** Whether the declaration that a class belongs to has since been given a new holder. */
  public boolean isSuperseded(String className) {
    return isSnippet(className) && generations.isSuperseded(holderOf(className));
  }

  /** Takes the holders of all today's declarations, and says whether any has gone. */
  public boolean declare(Set<String> holders) {
    return generations.declare(holders);
  }

  /** For a host that cannot say which those are: this holder has just been compiled. */
  public void confirm(Class<?> holder) {
    generations.confirm(holder.getName());
  }

  /** The other holders that a holder's code names, if only for a constant that it has inlined. */
  public Set<String> namedBy(String holder) {
    List<String> classes = new ArrayList<>(List.of(holder));
    code(holder).map(type -> type.nestMembers).ifPresent(classes::addAll);
    return classes.stream()
        .flatMap(name -> bytes(name).stream())
        .flatMap(file -> HOLDER.matcher(new String(file, StandardCharsets.ISO_8859_1)).results())
        .map(found -> found.group().replace('/', '.'))
        .filter(name -> !name.equals(holder) && find(name) != null)
        .collect(Collectors.toSet());
  }

  /** The session's variables as they stand, oldest first, when asked from a running snippet. */
  public List<Field> variables() {
    return generations.all().stream().flatMap(holder -> variable(load(holder)).stream()).toList();
  }

  public Optional<Field> variable(String name) {
    Field known = variablesByName.get(name);
    if (known == null || isSuperseded(known.getDeclaringClass().getName())) {
      variablesByName.clear();
      variables().forEach(each -> variablesByName.put(each.getName(), each));
    }
    return Optional.ofNullable(variablesByName.get(name));
  }

  /** Whether a holder is that of a class, and not of a variable, a method or a statement. */
  public static boolean declaresClass(Class<?> holder) {
    return variable(holder).isEmpty() && holder.getDeclaredClasses().length > 0;
  }

  /** The name of a variable that holds this very object, preferring one that the user named. */
  public Optional<String> nameOf(Object value) {
    return variables().stream()
        .filter(variable -> valueOf(variable) == value)
        .map(Field::getName)
        .reduce((older, newer) -> older.startsWith("$") ? newer : older);
  }

  /** The variable that a holder declares. */
  public static Optional<Field> variable(Class<?> holder) {
    for (Field field : holder.getDeclaredFields()) {
      if (Modifier.isStatic(field.getModifiers()) && !field.isSynthetic()) {
        return Optional.of(field);
      }
    }
    return Optional.empty();
  }

  public static @Nullable Object valueOf(Field variable) {
    return RawObjects.get(variable, null);
  }

  public Class<?> load(String className) {
    try {
      return Class.forName(className.replace('/', '.'), false, loader);
    } catch (ClassNotFoundException e) {
      throw new LinkageError(className, e);
    }
  }

  @Nullable URL find(String className) {
    String resource = className.replace('.', '/') + ".class";
    // getResource would first search every jar of the parent.
    return isSnippet(className) && loader instanceof URLClassLoader own
        ? own.findResource(resource)
        : loader.getResource(resource);
  }

  private static Matcher parse(String className) {
    Matcher name = HOLDER.matcher(className);
    if (!name.lookingAt()) {
      throw new IllegalArgumentException(className + " is not session code");
    }
    return name;
  }
}
