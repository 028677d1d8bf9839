package dev.beamlab.library.sql.functions;

import dev.beamlab.library.sql.values.Kind;
import dev.beamlab.library.sql.values.Type;
import dev.beamlab.library.sql.values.ValueException;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** Functions of text. Lengths and positions count code points, from 1. */
public enum TextFunction implements Listed, Operation.Strict {
  JOIN("||", "text text: varchar"),
  CONCAT("CONCAT", "text...: varchar"),
  CONCAT_WS("CONCAT_WS", "varchar text...: varchar"),
  UPPER("UPPER", "varchar: varchar"),
  LOWER("LOWER", "varchar: varchar"),
  LENGTH("LENGTH CHAR_LENGTH CHARACTER_LENGTH", "varchar: integer"),
  SUBSTRING("SUBSTRING SUBSTR", "varchar bigint: varchar", "varchar bigint bigint: varchar"),
  LEFT("LEFT", "varchar bigint: varchar"),
  RIGHT("RIGHT", "varchar bigint: varchar"),
  TRIM("TRIM", "varchar: varchar", "varchar varchar: varchar"),
  LTRIM("LTRIM", "varchar: varchar", "varchar varchar: varchar"),
  RTRIM("RTRIM", "varchar: varchar", "varchar varchar: varchar"),
  LPAD("LPAD", "varchar bigint varchar: varchar"),
  RPAD("RPAD", "varchar bigint varchar: varchar"),
  STRPOS("STRPOS INSTR", "varchar varchar: integer"),
  CONTAINS("CONTAINS", "varchar varchar: boolean"),
  STARTS_WITH("STARTS_WITH", "varchar varchar: boolean"),
  ENDS_WITH("ENDS_WITH", "varchar varchar: boolean"),
  REPLACE("REPLACE", "varchar varchar varchar: varchar"),
  REVERSE("REVERSE", "varchar: varchar"),
  REPEAT("REPEAT", "varchar bigint: varchar"),
  SPLIT_PART("SPLIT_PART", "varchar varchar bigint: varchar"),
  STRING_SPLIT("STRING_SPLIT SPLIT", "varchar varchar: varchar[]"),
  ASCII("ASCII", "varchar: integer"),
  CHR("CHR", "bigint: varchar"),
  MD5("MD5", "varchar: varchar"),
  LIKE("LIKE", "varchar varchar: boolean", "varchar varchar varchar: boolean"),
  ILIKE("ILIKE", "varchar varchar: boolean", "varchar varchar varchar: boolean"),
  REGEXP_MATCHES("REGEXP_MATCHES REGEXP_LIKE REGEXP_CONTAINS", "varchar varchar: boolean"),
  REGEXP_EXTRACT("REGEXP_EXTRACT", "varchar varchar: varchar", "varchar varchar bigint: varchar"),
  REGEXP_REPLACE(
      "REGEXP_REPLACE",
      "varchar varchar varchar: varchar",
      "varchar varchar varchar varchar: varchar");

  private static final long LONGEST = 100_000_000;

  @SuppressWarnings("ImmutableEnumChecker") // Its lists cannot be changed.
  private final Signatures signatures;

  TextFunction(String names, String... forms) {
    signatures = Signatures.of(names, forms);
  }

  @Override
  public Signatures signatures() {
    return signatures;
  }

  /** Tries a pattern that is written in the query. */
  @Override
  public void check(List<Expr> arguments) {
    if (compareTo(LIKE) >= 0) {
      List<Expr> trial = new ArrayList<>(arguments);
      trial.set(0, new Expr.Constant("", Type.of(Kind.VARCHAR)));
      if (trial.stream().allMatch(Expr.Constant.class::isInstance)) {
        var unused = eval(new Expr.Call(this, trial, Type.BOOLEAN), new Object[0]);
      }
    }
  }

  /** CONCAT and CONCAT_WS skip nulls. */
  @Override
  public @Nullable Object eval(Expr.Call call, @Nullable Object[] row) {
    if (this != CONCAT && this != CONCAT_WS) {
      return Operation.Strict.super.eval(call, row);
    }
    String separator = this == CONCAT ? "" : (String) call.operand(0, row);
    if (separator == null) {
      return null;
    }
    StringJoiner joined = new StringJoiner(separator);
    for (int i = this == CONCAT ? 0 : 1; i < call.operands().size(); i++) {
      if (call.operand(i, row) instanceof String part) {
        joined.add(part);
      }
    }
    return joined.toString();
  }

  @Override
  public Object apply(Object[] values) {
    if (this == CHR) {
      long code = (Long) values[0];
      if (code < 0 || code > Character.MAX_CODE_POINT || (code >= 0xD800 && code <= 0xDFFF)) {
        throw new ValueException("There is no character " + code, "");
      }
      return Character.toString((int) code);
    }
    String text = (String) values[0];
    String other = values.length > 1 && values[1] instanceof String second ? second : " ";
    long count = values.length > 1 && values[1] instanceof Long second ? second : 0;
    Object third = values.length > 2 ? values[2] : null;
    return switch (this) {
      case JOIN -> text.concat(other);
      case UPPER, LOWER -> inCase(text, this == UPPER);
      case LENGTH -> length(text);
      case SUBSTRING -> substring(text, count, (Long) third);
      case LEFT -> slice(text, 0, count < 0 ? length(text) + count : count);
      case RIGHT -> slice(text, count < 0 ? -(count + 1) + 1 : length(text) - count, LONGEST << 5);
      case TRIM, LTRIM, RTRIM -> trim(text, other);
      case LPAD, RPAD -> pad(text, count, (String) values[2]);
      case STRPOS -> text.contains(other) ? text.codePointCount(0, text.indexOf(other)) + 1L : 0L;
      case CONTAINS -> text.contains(other);
      case STARTS_WITH -> text.startsWith(other);
      case ENDS_WITH -> text.endsWith(other);
      case REPLACE -> other.isEmpty() ? text : text.replace(other, (String) values[2]);
      case REVERSE -> new StringBuilder(text).reverse().toString();
      case REPEAT -> repeat(text, count);
      case SPLIT_PART -> {
        List<String> parts = split(text, other);
        long index = (Long) values[2] < 0 ? parts.size() + (Long) values[2] : (Long) values[2] - 1;
        yield index >= 0 && index < parts.size() ? parts.get((int) index) : "";
      }
      case STRING_SPLIT -> split(text, other);
      case ASCII -> text.isEmpty() ? 0L : (long) text.codePointAt(0);
      case MD5 -> org.apache.commons.codec.digest.DigestUtils.md5Hex(text);
      case LIKE -> Patterns.like(text, other, (String) third);
      case ILIKE -> Patterns.like(inCase(text, false), inCase(other, false), (String) third);
      case REGEXP_MATCHES -> Patterns.regex(other).matcher(text).find();
      case REGEXP_EXTRACT -> Patterns.extract(text, other, third == null ? 0 : (Long) third);
      case REGEXP_REPLACE ->
          Patterns.replace(
              text, other, (String) values[2], values.length > 3 ? (String) values[3] : "");
      case CHR, CONCAT, CONCAT_WS -> throw new AssertionError(this);
    };
  }

  private static long length(String text) {
    return text.codePointCount(0, text.length());
  }

  /** Letter by letter, in no locale, so the length stays. */
  private static String inCase(String text, boolean upper) {
    StringBuilder changed = new StringBuilder(text.length());
    for (int i = 0; i < text.length(); i = text.offsetByCodePoints(i, 1)) {
      int letter = text.codePointAt(i);
      changed.appendCodePoint(
          upper ? Character.toUpperCase(letter) : Character.toLowerCase(letter));
    }
    return changed.toString();
  }

  private static String substring(String text, long from, @Nullable Long count) {
    if (count != null && count < 0) {
      throw new ValueException("SUBSTRING cannot take " + count + " characters", "");
    }
    long start = Math.subtractExact(from, 1);
    return slice(text, start, count == null ? Long.MAX_VALUE : Math.addExact(start, count));
  }

  /** Counts from 0, and gives as much of the range as there is. */
  private static String slice(String text, long from, long to) {
    long start = Math.max(0, from);
    long end = Math.min(length(text), to);
    return start >= end
        ? ""
        : text.substring(
            text.offsetByCodePoints(0, (int) start), text.offsetByCodePoints(0, (int) end));
  }

  private String trim(String text, String unwanted) {
    int start = 0;
    int end = text.length();
    while (this != RTRIM && start < end && unwanted.indexOf(text.codePointAt(start)) >= 0) {
      start = text.offsetByCodePoints(start, 1);
    }
    while (this != LTRIM && start < end && unwanted.indexOf(text.codePointBefore(end)) >= 0) {
      end = text.offsetByCodePoints(end, -1);
    }
    return text.substring(start, end);
  }

  private String pad(String text, long width, String filler) {
    if (width <= length(text) || filler.isEmpty()) {
      return slice(text, 0, width);
    }
    long missing = width - length(text);
    String padding = slice(repeat(filler, (missing - 1) / length(filler) + 1), 0, missing);
    return this == LPAD ? padding + text : text + padding;
  }

  private static String repeat(String text, long times) {
    if (!text.isEmpty() && times > LONGEST / text.length()) {
      throw new ValueException("The text would have over " + LONGEST + " characters", "");
    }
    return text.repeat((int) Math.max(0, Math.min(LONGEST, times)));
  }

  private static List<String> split(String text, String separator) {
    if (separator.isEmpty() && !text.isEmpty()) {
      return text.codePoints().mapToObj(Character::toString).toList();
    }
    List<String> parts = new ArrayList<>();
    int start = 0;
    for (int end; !text.isEmpty() && (end = text.indexOf(separator, start)) >= 0; ) {
      parts.add(text.substring(start, end));
      start = end + separator.length();
    }
    parts.add(text.substring(start));
    return parts;
  }
}
