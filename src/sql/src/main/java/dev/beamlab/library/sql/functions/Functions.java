package dev.beamlab.library.sql.functions;

import dev.beamlab.library.sql.QueryException;
import dev.beamlab.library.sql.values.Type;
import dev.beamlab.library.sql.values.ValueException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Finds operators and functions by name, and makes calls to them. */
public final class Functions {
  private static final Map<String, List<Listed>> ALL = new HashMap<>();

  static {
    Listed[][] families = {
      Logic.values(),
      NumberFunction.values(),
      TextFunction.values(),
      TimeFunction.values(),
      DatePart.values(),
      ArrayFunction.values(),
      AggregateFunction.values(),
      WindowFunction.values()
    };
    for (Listed[] family : families) {
      for (Listed function : family) {
        for (String name : function.signatures().names()) {
          ALL.computeIfAbsent(name, unused -> new ArrayList<>()).add(function);
        }
      }
    }
  }

  /** A function with the arguments that it is given, widened as it needs. */
  public record Bound(Listed function, List<Expr> arguments, Type type) implements Serializable {}

  private Functions() {}

  /** In capitals, and with the operators. */
  public static Set<String> names() {
    return Collections.unmodifiableSet(ALL.keySet());
  }

  /** Those with this name, which are all of one family unless they are operations. */
  public static List<Listed> named(String name) {
    return ALL.getOrDefault(name, List.of());
  }

  /**
   * Picks the form of a function that takes the arguments, or refuses them.
   *
   * @param arguments which need only their types to be right
   */
  public static Bound resolve(String name, List<Expr> arguments) {
    for (Listed function : named(name)) {
      Signatures.Match match = function.signatures().match(arguments);
      if (match != null) {
        return new Bound(function, match.arguments(), match.result());
      }
    }
    List<String> forms =
        named(name).stream()
            .flatMap(function -> function.signatures().forms().stream())
            .map(form -> "(" + form.substring(0, form.indexOf(':')).replace(" ", ", ") + ")")
            .toList();
    String given = String.join(", ", arguments.stream().map(a -> a.type().toString()).toList());
    throw new QueryException(
        "Cannot apply "
            + name.replace("$SAME", "IS DISTINCT FROM").replace("$", "")
            + " to ("
            + given
            + ").",
        forms.toString().contains("any, any") || forms.toString().contains("any...")
            ? "Its values must have one type. Use CAST."
            : "It takes " + String.join(" or ", forms) + ". Use CAST.");
  }

  public static Bound bind(String name, List<Expr> arguments) {
    Bound bound = resolve(name, arguments);
    try {
      bound.function.check(bound.arguments);
    } catch (ValueException e) {
      throw e.inQuery();
    }
    return bound;
  }

  public static Expr call(String name, Expr... arguments) {
    return call(name, List.of(arguments));
  }

  public static Expr call(String name, List<Expr> arguments) {
    Bound bound = bind(name, arguments);
    Operation operation = (Operation) bound.function;
    Type type = operation instanceof Logic logic ? logic.typeOf(bound) : bound.type;
    return new Expr.Call(operation, bound.arguments, type).folded();
  }
}
