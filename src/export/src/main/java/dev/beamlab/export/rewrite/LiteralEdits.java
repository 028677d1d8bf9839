package dev.beamlab.export.rewrite;

import com.sun.source.tree.LiteralTree;
import com.sun.source.tree.MethodInvocationTree;
import com.sun.source.util.TreePath;
import dev.beamlab.code.graph.Statement;
import dev.beamlab.code.journal.Variable;
import dev.beamlab.code.source.Edits;
import dev.beamlab.code.source.ParsedCode;
import dev.beamlab.code.source.Uses;
import dev.beamlab.export.rewrite.PathLiterals.Role;
import dev.beamlab.export.select.Literals;
import dev.beamlab.export.select.Refusal;
import dev.beamlab.export.select.VerbRemover;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** Decides what becomes of each literal: an option, an absolute path, a password, or itself. */
public final class LiteralEdits {
  private final JobClass job;
  private final VariableHomes homes;
  private final String everything;

  /** The paths that will be options and that no variable names, by the usual name for one. */
  private final Map<String, Set<Object>> unnamed = new HashMap<>();

  private final Set<String> fixedInputs = new TreeSet<>();
  private boolean remote;

  LiteralEdits(JobClass job, VariableHomes homes) {
    this.job = job;
    this.homes = homes;
    everything = job.needs.code().map(ParsedCode::text).collect(Collectors.joining("\n"));
    for (Statement statement : job.needs.statements()) {
      for (TreePath path : statement.code().find(LiteralTree.class)) {
        Role role = role(path, "");
        if (role != Role.NONE && !homes.isSetting(statement)) {
          unnamed.computeIfAbsent(role.usualName(), unused -> new HashSet<>()).add(value(path));
        }
      }
    }
  }

  /** The local paths that it reads and that no option can change. */
  public Set<String> fixedInputs() {
    return fixedInputs;
  }

  /** The size of the local files that it reads, whether or not they are options. */
  public long inputBytes() {
    return Stream.concat(
            fixedInputs.stream(),
            job.options.all().stream()
                .filter(option -> option.role() == Role.INPUT)
                .map(option -> option.typed().toString()))
        .distinct()
        .mapToLong(PathLiterals::size)
        .sum();
  }

  /** Whether it names a file in a remote store, other than to write it. */
  public boolean readsRemotely() {
    return remote
        || job.options.set().stream().anyMatch(option -> PathLiterals.isRemote(option.typed()));
  }

  /** {@code statement} is null for a class or a method. */
  void rewrite(ParsedCode code, @Nullable Statement statement, boolean hasOptions, Edits edits) {
    for (TreePath path : code.find(LiteralTree.class)) {
      Variable target =
          statement != null && code.roots().contains(path.getLeaf()) ? statement.target() : null;
      String name = target == null ? "" : target.name();
      Object typed = value(path);
      Object value =
          typed instanceof String text
              ? job.passwords.hide(text, path, name, job.needs)
              : widened(typed, target);
      boolean secret = typed instanceof String && !typed.equals(value);
      Role role = secret ? Role.NONE : role(path, name);
      remote |= role != Role.OUTPUT && PathLiterals.isRemote(value);
      boolean setting =
          statement != null
              && target != null
              && homes.isSetting(statement)
              && name.matches("[a-z][a-z0-9_]\\w*|[a-z]")
              && target.type().matches("String|int|long|double|boolean")
              && JobOptions.canHold(value)
              && !job.passwords.isWhole(value.toString());
      String source = secret ? Literals.of(value.toString()) : null;
      if (hasOptions && Uses.timing(path) == Uses.Timing.NOW && (setting || role != Role.NONE)) {
        String step = stepOf(path);
        String wanted = setting ? name : nameOfPath(value.toString(), role, step);
        String getter = StringUtils.capitalize(job.options.add(wanted, value, role, step).name());
        source = job.naming.of(VerbRemover.OPTIONS) + ".get" + getter + "()";
      } else if (job.selection.scratch.holds(value)) {
        throw Refusal.at(
            code.text(),
            "this uses the scratch directory, which goes with the session:",
            "Give it the path as an argument, from the statement that applies the step.");
      } else if (role == Role.INPUT) {
        fixedInputs.add(value.toString());
        source = Literals.of(PathLiterals.absolute(value.toString()));
      }
      if (source != null) {
        edits.replace(
            code.span(path.getLeaf()),
            secret ? job.naming.withPasswords + "(" + source + ")" : source);
      }
    }
  }

  private Role role(TreePath literal, String variable) {
    Role role = PathLiterals.of(literal, variable, everything);
    return role == Role.NONE && job.selection.scratch.holds(value(literal)) ? Role.OUTPUT : role;
  }

  /** The only input is "input". Several are told apart by their steps' names, or their files'. */
  private String nameOfPath(String path, Role role, String step) {
    String usual = role.usualName();
    if (unnamed.getOrDefault(usual, Set.of()).size() < 2) {
      return usual;
    }
    String stem = camel(step.replaceFirst("^(Read|Write|read|write)(?![a-z])", ""));
    for (Iterator<String> parts =
            new ArrayDeque<>(List.of(path.split("[/\\\\]", -1))).descendingIterator();
        stem.isEmpty() && parts.hasNext(); ) {
      stem = camel(parts.next().replaceFirst("\\..*", ""));
    }
    // Beam would spell a getter that starts with two capitals differently.
    return stem.length() < 2
        ? usual + StringUtils.capitalize(stem)
        : stem.toLowerCase(Locale.ROOT).endsWith(usual)
            ? stem
            : stem + StringUtils.capitalize(usual);
  }

  /** "Daily CSV totals" gives dailyCsvTotals. Empty if no word starts with a letter. */
  private static String camel(String words) {
    String joined =
        Stream.of(StringUtils.splitByCharacterTypeCamelCase(StringUtils.stripAccents(words)))
            .filter(word -> word.matches("[A-Za-z0-9]+"))
            .map(word -> StringUtils.capitalize(word.toLowerCase(Locale.ROOT)))
            .collect(Collectors.joining())
            .replaceFirst("^\\d+", "");
    int first = joined.matches(".[A-Z].*") ? 2 : Math.min(1, joined.length());
    return joined.substring(0, first).toLowerCase(Locale.ROOT) + joined.substring(first);
  }

  /** The name that the user gave to the step whose transform holds a literal; empty if none. */
  private static String stepOf(TreePath literal) {
    for (TreePath at = literal; at.getParentPath() != null; at = at.getParentPath()) {
      if (at.getParentPath().getLeaf() instanceof MethodInvocationTree call
          && ParsedCode.nameOf(call).equals("apply")
          && call.getArguments().contains(at.getLeaf())) {
        return call.getArguments().get(0) instanceof LiteralTree name
                && !name.equals(literal.getLeaf())
            ? String.valueOf(name.getValue())
            : "";
      }
    }
    return "";
  }

  /** A number as its variable holds it: in {@code long least = 0} the literal is an int. */
  private static Object widened(Object value, @Nullable Variable target) {
    if (target != null && value instanceof Number number) {
      return switch (target.type()) {
        case "long" -> Long.valueOf(number.longValue());
        case "double" -> Double.valueOf(number.doubleValue());
        default -> value;
      };
    }
    return value;
  }

  /** The null literal has no value, and stands for itself. */
  private static Object value(TreePath literal) {
    return Objects.requireNonNullElse(
        ((LiteralTree) literal.getLeaf()).getValue(), literal.getLeaf());
  }
}
