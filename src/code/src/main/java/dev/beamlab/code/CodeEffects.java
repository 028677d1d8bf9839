package dev.beamlab.code;

import dev.beamlab.code.KnownTypes.Fact;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TimeZone;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.joda.time.DateTimeZone;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;

/** What some code does outside its own objects, told from the library methods that it calls. */
public record CodeEffects(List<LibraryCall> calls) {
  private static final int LONGEST_CHAIN = 8;

  /** The system properties that say where a JVM is, and so are each JVM's own. */
  private static final Pattern MACHINES =
      Pattern.compile("(java|jdk|sun|os|file|path|line|native)\\.|user\\.(dir|home)$");

  private static final String[] PLACES = {
    "Ljava/io/File;", "Ljava/nio/file/Path;", "Ljava/net/URL;"
  };

  /** Of the class's own methods alone, for a library's class, whose calls are not followed. */
  public static CodeEffects ofLibrary(Class<?> type) {
    List<LibraryCall> calls = new ArrayList<>();
    try (InputStream in = type.getResourceAsStream("/" + Type.getInternalName(type) + ".class")) {
      ClassNode code = new ClassNode();
      if (in != null) {
        new ClassReader(in).accept(code, ClassReader.SKIP_DEBUG | ClassReader.SKIP_FRAMES);
      }
      for (MethodNode method : code.methods) {
        for (AbstractInsnNode instruction : method.instructions) {
          if (instruction instanceof MethodInsnNode call) {
            UserCode.find(call.owner, type.getClassLoader())
                .ifPresent(owner -> calls.add(new LibraryCall(owner, call, method)));
          }
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return new CodeEffects(calls);
  }

  /** A call that changes a file, a table or a topic. A temporary file of its own does not count. */
  public Optional<LibraryCall> write() {
    return that(Fact.WRITES).filter(call -> !isOnTemporaryFile(call)).findFirst();
  }

  /** A call that should not be repeated: any write, or the start of a process. */
  public Optional<LibraryCall> sideEffect() {
    return that(Fact.WRITES)
        .findFirst()
        .or(() -> calls.stream().filter(call -> call.owner() == ProcessBuilder.class).findFirst());
  }

  /** A call that does more than build steps, or with {@code looks}, than draw them. */
  public Optional<LibraryCall> act(boolean looks) {
    return sideEffect().or(() -> calls.stream().filter(call -> acts(call, looks)).findFirst());
  }

  private static boolean acts(LibraryCall call, boolean looks) {
    Fact fact = KnownTypes.which(call.owner(), call.member(), Fact.BUILDS, Fact.LOOKS, Fact.ACTS);
    return fact == Fact.ACTS || (fact == Fact.LOOKS && !looks);
  }

  /** A call that may read what cannot be stamped: anything but files through Beam's FileSystems. */
  public Optional<LibraryCall> outsideRead() {
    return calls.stream().filter(CodeEffects::readsOutside).findFirst();
  }

  /** Whether it reads this machine's files. */
  public boolean readsFiles() {
    return calls.stream()
        .anyMatch(
            call ->
                readsOutside(call)
                    && (call.owner().getPackageName().equals("java.io") || takes(call, PLACES)));
  }

  /** A call that takes the JVM's own time zone. */
  public Optional<LibraryCall> usesZone() {
    return that(Fact.ZONE).filter(each -> !takes(each, "Zone", "Clock;")).findFirst();
  }

  /** A call that takes the JVM's own locale. */
  public Optional<LibraryCall> usesLocale() {
    boolean ownCase = Set.of("tr", "az", "lt").contains(Locale.getDefault().getLanguage());
    return Stream.concat(that(Fact.LOCALE), that(Fact.LETTER_CASE).filter(call -> ownCase))
        .filter(each -> !takes(each, "Locale;", "Symbols;"))
        .findFirst();
  }

  /** The calls that read system properties, but for the machine's and those that the code sets. */
  public List<LibraryCall> propertyReads() {
    List<String> set =
        calls.stream()
            .filter(call -> call.owner() == System.class && call.call().name.equals("setProperty"))
            .flatMap(call -> propertyName(call).stream())
            .toList();
    return that(Fact.PROPERTY)
        .filter(
            read ->
                propertyName(read)
                    .filter(name -> set.contains(name) || MACHINES.matcher(name).lookingAt())
                    .isEmpty())
        .toList();
  }

  public boolean setsProperty() {
    return calls.stream()
        .anyMatch(
            call ->
                call.owner() == System.class && call.call().name.matches("(set|clear)Propert.*"));
  }

  /** The values of the properties and defaults that the code may use, by name. */
  public Map<String, @Nullable Object> settings() {
    Map<String, @Nullable Object> settings = new TreeMap<>();
    for (LibraryCall read : that(Fact.PROPERTY).toList()) {
      for (String name :
          propertyName(read)
              .map(Set::of)
              .orElseGet(() -> System.getProperties().stringPropertyNames())) {
        settings.put("the system property " + name, System.getProperty(name));
      }
    }
    // Any library may use these.
    settings.put(
        "the time zone", List.of(TimeZone.getDefault().getID(), DateTimeZone.getDefault()));
    settings.put(
        "the locale", List.of(Locale.getDefault(), Locale.getDefault(Locale.Category.FORMAT)));
    return settings;
  }

  /** The literal that names the property which a call reads; empty if the name is worked out. */
  public static Optional<String> propertyName(LibraryCall read) {
    if (read.from() == null || Type.getArgumentCount(read.call().desc) == 0) {
      return Optional.empty();
    }
    Set<AbstractInsnNode> makers = new Operands(read.from()).firstArgument(read.call());
    return makers.size() == 1 && makers.iterator().next() instanceof LdcInsnNode literal
        ? Optional.of(literal.cst.toString())
        : Optional.empty();
  }

  /** Whether a class that a step holds is known to read nothing that cannot be stamped. */
  public static boolean isPure(Class<?> type) {
    return type.isArray()
        || type.getModule().isNamed()
        || UserCode.is(type)
        || effect(type, "") == Fact.PURE;
  }

  private static boolean readsOutside(LibraryCall call) {
    boolean opens = call.owner() != File.class && call.owner() != Path.class && takes(call, PLACES);
    return opens || effect(call.owner(), call.member()) != Fact.PURE;
  }

  private static Fact effect(Class<?> type, String member) {
    Fact fact =
        KnownTypes.which(type, member, Fact.WRITES, Fact.READS_OUTSIDE, Fact.CONNECTOR, Fact.PURE);
    return fact == null ? Fact.READS_OUTSIDE : fact;
  }

  private Stream<LibraryCall> that(Fact fact) {
    return calls.stream().filter(call -> KnownTypes.is(call.owner(), call.member(), fact));
  }

  private static boolean takes(LibraryCall call, String... types) {
    String parameters = call.call().desc.substring(0, call.call().desc.indexOf(')'));
    return Stream.of(types).anyMatch(parameters::contains);
  }

  private static boolean isOnTemporaryFile(LibraryCall write) {
    return write.from() != null && isOnTemporaryFile(write.call(), new Operands(write.from()), 0);
  }

  /** Follows the path that a call works on back through such calls as {@code resolve}. */
  private static boolean isOnTemporaryFile(MethodInsnNode call, Operands operands, int depth) {
    if (call.name.equals("createTempFile") || call.name.equals("createTempDirectory")) {
      return true;
    }
    int count = Operands.count(call) - (call.name.equals("<init>") ? 1 : 0);
    // A copy or a move ends at its second path.
    boolean moves = Set.of("copy", "move", "renameTo").contains(call.name);
    int below = count - (moves ? 2 : 1);
    return below >= 0
        && depth < LONGEST_CHAIN
        && operands.below(call, below).stream()
            .allMatch(
                maker ->
                    maker instanceof MethodInsnNode made
                        && isOnTemporaryFile(made, operands, depth + 1));
  }
}
