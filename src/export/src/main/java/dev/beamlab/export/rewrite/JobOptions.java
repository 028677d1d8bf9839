package dev.beamlab.export.rewrite;

import com.sun.source.tree.ClassTree;
import com.sun.source.tree.Tree;
import dev.beamlab.code.graph.Dependencies;
import dev.beamlab.code.graph.SessionSource.Definition;
import dev.beamlab.export.select.Literals;
import dev.beamlab.export.select.ScratchDirectory;
import dev.beamlab.export.select.Selection;
import java.beans.IntrospectionException;
import java.beans.Introspector;
import java.beans.PropertyDescriptor;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.beam.sdk.options.Default;
import org.apache.beam.sdk.options.Description;
import org.apache.beam.sdk.options.PipelineOptions;
import org.apache.beam.sdk.options.PipelineOptionsFactory;
import org.apache.beam.sdk.options.ValueProvider;
import org.apache.beam.sdk.transforms.display.DisplayData;
import org.apache.commons.lang3.ClassUtils;
import org.apache.commons.lang3.StringUtils;

/** The job's options: those made from its literals, and those that the session had set. */
public final class JobOptions {
  /**
   * An option of the job.
   *
   * @param typed its value in the session
   * @param value its default in the job, which runs in another directory
   * @param step the name of the one that it is for, or empty
   */
  public record Option(
      String name, Object typed, Object value, PathLiterals.Role role, String step) {}

  /** Flink's, which the session may not have loaded. */
  private static final List<String> RUNNERS_OWN =
      List.of("parallelism", "maxParallelism", "flinkMaster", "objectReuse", "help", "class");

  /**
   * What is Beam's own and changes a job's result. Where it runs is for the command line to say.
   */
  private static final Set<String> CARRIED = Set.of("streaming", "experiments");

  private final List<Option> made = new ArrayList<>();
  private final Map<String, Option> set = new LinkedHashMap<>();
  private final List<String> interfaces = new ArrayList<>();
  private final FreshNames names;
  private final ScratchDirectory scratch;

  JobOptions(Selection selection, Dependencies needs, Passwords passwords) {
    scratch = selection.scratch;
    PipelineOptions options = selection.outputs.get(0).value().getPipeline().getOptions();
    Set<String> taken = new HashSet<>(RUNNERS_OWN);
    PipelineOptionsFactory.getRegisteredOptions().stream()
        .filter(type -> type.getName().startsWith("org.apache.beam."))
        .forEach(type -> taken.addAll(properties(type)));
    for (Definition definition : needs.definitions()) {
      if (definition.code().roots().get(0) instanceof ClassTree type
          && type.getKind() == Tree.Kind.INTERFACE
          && type.getImplementsClause().stream()
              .anyMatch(
                  p -> p.toString().endsWith("Options") || interfaces.contains(p.toString()))) {
        interfaces.add(definition.name());
        definition.code().uses().names().stream()
            .filter(name -> name.matches("set[A-Z].*"))
            .forEach(name -> taken.add(Introspector.decapitalize(name.substring(3))));
      }
    }
    names = new FreshNames(taken);
    Set<String> calls = needs.code().flatMap(c -> c.calls().stream()).collect(Collectors.toSet());
    // These are the options that were set, as opposed to left at their defaults.
    for (DisplayData.Item item : DisplayData.from(options).items()) {
      String name = item.getKey();
      String getter = StringUtils.capitalize(name);
      boolean read = calls.contains("get" + getter) || calls.contains("is" + getter);
      if (CARRIED.contains(name) || (read && !name.equals("runner"))) {
        String value = passwords.hide(text(options, item), name);
        boolean input = value.matches(".*[./].*") && !PathLiterals.files(value).isEmpty();
        set.put(
            name,
            option(name, value, input ? PathLiterals.Role.INPUT : PathLiterals.Role.NONE, ""));
      }
    }
  }

  /** The option for a literal; a path that comes twice has one. */
  Option add(String wanted, Object value, PathLiterals.Role role, String step) {
    for (Option option : made) {
      if (role != PathLiterals.Role.NONE && option.role() == role && option.typed().equals(value)) {
        return option;
      }
    }
    Option option = option(names.fresh(wanted), value, role, step);
    made.add(option);
    return option;
  }

  /** The arguments that give every path the value that it has in the session. */
  public Map<String, String> pathsAsTyped() {
    Map<String, String> paths = new LinkedHashMap<>();
    all().stream()
        .filter(option -> !option.value().equals(option.typed()))
        .forEach(option -> paths.put(option.name(), option.typed().toString()));
    return paths;
  }

  private Option option(String name, Object typed, PathLiterals.Role role, String step) {
    Object value =
        scratch.holds(typed)
            ? scratch.inProject(typed.toString())
            : role == PathLiterals.Role.INPUT ? PathLiterals.absolute(typed.toString()) : typed;
    return new Option(name, typed, value, role, step);
  }

  /** Those that the session gave a value to. */
  Collection<Option> set() {
    return set.values();
  }

  public List<Option> all() {
    List<Option> all = new ArrayList<>(made);
    all.addAll(set.values());
    return all;
  }

  public static List<String> arguments(Map<String, String> values) {
    return values.entrySet().stream()
        .map(each -> "--" + each.getKey() + "=" + each.getValue())
        .toList();
  }

  static boolean canHold(Object value) {
    return value instanceof String
        || value instanceof Integer
        || value instanceof Long
        || value instanceof Double
        || value instanceof Boolean;
  }

  String declaration(String name) {
    String parents =
        interfaces.isEmpty() ? PipelineOptions.class.getName() : String.join(", ", interfaces);
    StringBuilder source =
        new StringBuilder("/** Give any of these on the command line, as --name=value. */\n")
            .append("public interface %s extends %s {\n".formatted(name, parents));
    for (Option option : made) {
      Object value = option.value();
      String boxed = value.getClass().getSimpleName();
      String type =
          value instanceof String
              ? boxed
              : ClassUtils.wrapperToPrimitive(value.getClass()).getName();
      String literal =
          value instanceof String text
              ? Literals.of(text)
              : value + (value instanceof Long ? "L" : "");
      String about =
          switch (option.role()) {
            case INPUT, REMOTE_INPUT -> "What to read";
            case OUTPUT -> "Where to write";
            case NONE -> "The value of " + option.name();
          };
      source.append(
          "@%s(%s) @%s.%s(%s) %s get%s();\n\nvoid set%7$s(%6$s value);\n\n"
              .formatted(
                  Description.class.getName(),
                  Literals.of(about + (option.step().isEmpty() ? "" : " in step " + option.step())),
                  Default.class.getName(),
                  boxed,
                  literal,
                  type,
                  StringUtils.capitalize(option.name())));
    }
    return source.append("}\n").toString();
  }

  /** As the command line takes it, where a list has commas and no brackets. */
  private static String text(PipelineOptions options, DisplayData.Item item) {
    String shown = String.valueOf(item.getValue());
    Class<?> owner = item.getNamespace();
    if (owner == null || !PipelineOptions.class.isAssignableFrom(owner)) {
      return shown;
    }
    try {
      Method getter = owner.getMethod("get" + StringUtils.capitalize(item.getKey()));
      getter.setAccessible(true);
      Object value = getter.invoke(options.as(owner.asSubclass(PipelineOptions.class)));
      value = value instanceof Object[] array ? List.of(array) : value;
      if (value instanceof ValueProvider<?> provider) {
        value = provider.get();
      }
      return value instanceof Collection<?> list
          ? list.stream().map(String::valueOf).collect(Collectors.joining(","))
          : String.valueOf(value);
    } catch (ReflectiveOperationException aBoolean) {
      return shown;
    }
  }

  private static List<String> properties(Class<?> type) {
    try {
      return Stream.of(Introspector.getBeanInfo(type).getPropertyDescriptors())
          .map(PropertyDescriptor::getName)
          .toList();
    } catch (IntrospectionException e) {
      throw new IllegalStateException(e);
    }
  }
}
