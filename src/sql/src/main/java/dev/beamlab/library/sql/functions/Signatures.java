package dev.beamlab.library.sql.functions;

import static java.util.Objects.requireNonNull;

import dev.beamlab.library.sql.values.Conversion;
import dev.beamlab.library.sql.values.Kind;
import dev.beamlab.library.sql.values.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The names of a function, and the kinds that it takes and gives.
 *
 * @param forms tried in order, each as in {@code "varchar bigint: varchar"}. Beside the kinds,
 *     {@code any} is one type wherever it stands, {@code any[]} is an array of that, and {@code
 *     text} is whatever casts to text. A last parameter with {@code ...} repeats, and a result with
 *     {@code ?} may be null though no argument is.
 */
public record Signatures(List<String> names, List<String> forms) {
  /** The arguments as one form takes them, and its result. */
  record Match(List<Expr> arguments, Type result) {}

  /**
   * @param names with spaces between them
   */
  static Signatures of(String names, String... forms) {
    return new Signatures(List.of(names.split(" ", -1)), List.of(forms));
  }

  /** Null if no form takes these. */
  @Nullable Match match(List<Expr> arguments) {
    for (String form : forms) {
      Match match = match(form.toUpperCase(Locale.ROOT), arguments);
      if (match != null) {
        return match;
      }
    }
    return null;
  }

  private static @Nullable Match match(String form, List<Expr> given) {
    List<Expr> arguments = new ArrayList<>(given);
    String taken = form.substring(0, form.indexOf(':'));
    List<String> parameters = new ArrayList<>();
    if (!taken.isEmpty()) {
      parameters.addAll(List.of(taken.replace("...", "").split(" ", -1)));
    }
    while (taken.endsWith("...") && parameters.size() < arguments.size()) {
      parameters.add(parameters.get(parameters.size() - 1));
    }
    if (parameters.size() != arguments.size()) {
      return null;
    }
    readTextAmongOthers(parameters, arguments);
    Type any = null;
    for (int i = 0; i < parameters.size(); i++) {
      Type type = arguments.get(i).type();
      String parameter = parameters.get(i);
      if (parameter.equals("ANY")) {
        any = any == null ? type : any.common(type);
      }
      boolean fits =
          switch (parameter) {
            case "ANY" -> any != null;
            case "TEXT" -> Conversion.to(Kind.VARCHAR).accepts(type.kind());
            case "KEY" -> type.isComparable();
            default -> type.kind().widensTo(Kind.valueOf(parameter));
          };
      if (!fits) {
        return null;
      }
    }
    List<Expr> widened = new ArrayList<>();
    for (Expr argument : arguments) {
      String parameter = parameters.get(widened.size());
      widened.add(
          switch (parameter) {
            case "ANY" -> Cast.widen(argument, requireNonNull(any).kind());
            case "TEXT" -> Cast.widen(argument, Kind.VARCHAR);
            case "KEY" -> argument;
            default -> Cast.widen(argument, Kind.valueOf(parameter));
          });
    }
    String gives = form.substring(taken.length() + 2).replace("?", "");
    Type result =
        switch (gives) {
          case "ANY" -> requireNonNull(any);
          case "ANY[]" -> requireNonNull(any).array();
          case "VARCHAR[]" -> Type.of(Kind.VARCHAR).array();
          default -> Type.of(Kind.valueOf(gives));
        };
    boolean nullable = arguments.stream().anyMatch(argument -> argument.type().nullable());
    return new Match(widened, result.withNullable(nullable || form.endsWith("?")));
  }

  /** In {@code COALESCE(day, '2024-01-31')} the text is a date. */
  private static void readTextAmongOthers(List<String> parameters, List<Expr> arguments) {
    int[] alike =
        IntStream.range(0, parameters.size())
            .filter(i -> parameters.get(i).equals("ANY"))
            .toArray();
    for (int other : alike) {
      Kind kind = arguments.get(other).type().kind();
      for (int i = 0; kind.isTime() && i < alike.length; i++) {
        if (arguments.get(alike[i]) instanceof Expr.Constant text
            && text.type().kind() == Kind.VARCHAR) {
          arguments.set(alike[i], Cast.read(text, kind));
        }
      }
    }
  }
}
