package dev.beamlab.session.host;

import dev.beamlab.code.DeclaredValue;
import dev.beamlab.code.Fingerprint;
import dev.beamlab.code.Holders;
import dev.beamlab.code.Origin;
import dev.beamlab.code.ReachableCode;
import java.lang.reflect.Field;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.beam.sdk.Pipeline;
import org.apache.beam.sdk.values.POutput;
import org.apache.commons.codec.digest.DigestUtils;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.commons.ClassRemapper;
import org.objectweb.asm.commons.Remapper;
import org.objectweb.asm.tree.ClassNode;

/** For hosts that keep the source to themselves: tells snippets apart by their compiled classes. */
public final class StockSnippets implements Snippets {
  private final Holders holders;

  /** For each holder of a variable, its code when it last applied a step. */
  private final Map<String, String> declared = new HashMap<>();

  private @Nullable Object lastRun;
  private @Nullable String earlierCode;

  public StockSnippets(Holders holders) {
    this.holders = holders;
  }

  /** The snippet that is running. */
  public Origin origin() {
    Class<?> holder = Holders.running().orElse(null);
    ClassNode type = holder == null ? null : holders.code(holder.getName()).orElse(null);
    if (holder == null || type == null) {
      return Origin.NONE;
    }
    String code = digest(type);
    Field variable =
        Holders.variable(holder).filter(field -> !field.getName().startsWith("$")).orElse(null);
    if (variable == null) {
      return new Origin(code, holder.getName(), Origin.Replaces.RETYPED);
    }
    // A declaration runs again in the same class. Its variable is set as each run ends, which
    // tells one run from the next.
    Object run =
        List.of(holder.getName(), code, System.identityHashCode(Holders.valueOf(variable)));
    String before = run.equals(lastRun) ? earlierCode : declared.put(holder.getName(), code);
    lastRun = run;
    earlierCode = before;
    boolean holdsCode =
        type.nestMembers != null || type.methods.stream().anyMatch(m -> isLambda(m.name));
    boolean overwrote = holdsCode && before != null && !before.equals(code);
    return new Origin(
        Origin.keyOfVariable(variable.getName()),
        run,
        overwrote ? Origin.Replaces.OVERWRITTEN : Origin.Replaces.RETYPED);
  }

  /** The variables that the running snippet reads as it builds its steps, but for pipelines. */
  public List<DeclaredValue> reads() {
    return Holders.running().flatMap(holder -> holders.bytes(holder.getName())).stream()
        .flatMap(bytes -> ReachableCode.ofSnippet(holders, bytes).variables().stream())
        .filter(field -> Holders.isVariable(field) && !(Holders.valueOf(field) instanceof Pipeline))
        .map(field -> read(field, Holders.valueOf(field)))
        .toList();
  }

  /** A variable as it is declared now, had it this value. */
  public DeclaredValue read(String name, @Nullable Object value) {
    return read(holders.variable(name).orElseThrow(), value);
  }

  public @Nullable Object valueOf(String name) {
    return holders.variable(name).map(Holders::valueOf).orElse(null);
  }

  /** Whether a variable has been declared again since, with another value. */
  public boolean isDeclaredAgain(DeclaredValue before) {
    DeclaredValue now =
        holders.variable(before.name()).map(it -> read(it, Holders.valueOf(it))).orElse(before);
    return !now.declaration().equals(before.declaration()) && !now.state().equals(before.state());
  }

  private DeclaredValue read(Field variable, @Nullable Object value) {
    return new DeclaredValue(
        variable.getName(),
        holders.code(variable.getDeclaringClass().getName()).map(this::digest).orElse(""),
        Fingerprint.quick(value),
        value instanceof POutput part ? part : null);
  }

  @Override
  public Optional<String> typeOf(String expression) {
    return holders.variables().stream()
        .filter(variable -> variable.getName().equals(expression.strip()))
        .map(variable -> variable.getGenericType().getTypeName())
        .findAny();
  }

  /** Equal for equal source, though each run of a statement has a holder and names of its own. */
  private String digest(ClassNode holder) {
    int self = Holders.key(holder.name);
    Remapper anonymous =
        new Remapper(Opcodes.ASM9) {
          @Override
          public String map(String name) {
            if (!Holders.isSnippet(name)) {
              return name;
            }
            int key = Holders.key(name);
            return "Snippet" + (key == self ? "" : key) + "$" + Holders.userNames(name);
          }

          @Override
          public String mapFieldName(String owner, String name, String descriptor) {
            return owner.equals(holder.name) ? "result" : name;
          }

          @Override
          public String mapMethodName(String owner, String name, String descriptor) {
            return isLambda(name) ? "lambda" : name;
          }
        };
    StringBuilder digest = new StringBuilder(digest(holder, anonymous));
    for (String nested : holder.nestMembers == null ? List.<String>of() : holder.nestMembers) {
      holders.code(nested).ifPresent(type -> digest.append(digest(type, anonymous)));
    }
    return digest.toString();
  }

  private static String digest(ClassNode type, Remapper names) {
    type.methods.removeIf(method -> method.name.equals("$deserializeLambda$"));
    type.innerClasses.clear();
    ClassWriter writer = new ClassWriter(0);
    type.accept(new ClassRemapper(writer, names));
    return DigestUtils.sha256Hex(writer.toByteArray());
  }

  private static boolean isLambda(String method) {
    return method.startsWith("lambda$");
  }
}
