package dev.beamlab.library.joins;

import dev.beamlab.library.elements.Column;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.apache.beam.sdk.schemas.Schema;
import org.apache.beam.sdk.schemas.Schema.Field;
import org.apache.beam.sdk.schemas.Schema.FieldType;
import org.jspecify.annotations.Nullable;

/** One column of a join's result. A key comes from whichever side is there, the left first. */
record Output(String name, FieldType type, @Nullable Column left, @Nullable Column right) {

  /** The left side's columns, then the right side's apart from its keys. */
  static List<Output> flat(Kind kind, Side left, Side right, List<JoinKey> keys) {
    List<Output> outputs = new ArrayList<>();
    List<Column> others = new ArrayList<>(right.columns());
    for (Column column : left.columns()) {
      JoinKey key = keys.stream().filter(k -> k.left().isSameAs(column)).findFirst().orElse(null);
      if (key == null) {
        outputs.add(new Output(column.name(), orNull(column, kind.keepsRight), column, null));
      } else {
        others.removeIf(key.right()::isSameAs);
        outputs.add(
            new Output(column.name(), key.type(), column, kind.keepsRight ? key.right() : null));
      }
    }
    List<String> leftNames = Column.names(left.columns());
    List<String> taken = new ArrayList<>(leftNames);
    taken.addAll(Column.names(others));
    for (Column column : others) {
      String name = column.name();
      if (leftNames.contains(name)) {
        name = Side.unusedName(name, "_right", taken);
        taken.add(name);
      }
      outputs.add(new Output(name, orNull(column, kind.keepsLeft), null, column));
    }
    return outputs;
  }

  /** A source for each field of the user's own type. */
  static List<Output> into(
      String typeName, Schema target, Kind kind, Side left, Side right, List<JoinKey> keys) {
    List<Output> offered = flat(kind, left, right, keys);
    for (Column column : right.columns()) {
      if (named(column.name(), offered).isEmpty()) {
        offered.add(new Output(column.name(), column.type(), null, column));
      }
    }
    List<Output> wholes = new ArrayList<>();
    if (left.hasFields()) {
      wholes.add(new Output(left.label(), left.whole().type(), left.whole(), null));
    }
    if (right.hasFields()) {
      wholes.add(new Output(right.label(), right.whole().type(), null, right.whole()));
    }
    List<Output> outputs = new ArrayList<>();
    for (Field field : target.getFields()) {
      String name = typeName + "." + field.getName();
      Output source = sourceOf(name, field, offered, wholes);
      if (!source.fits(field)) {
        throw new IllegalArgumentException(
            "%s is %s, but the column \"%s\" is %s. Change the field's type."
                .formatted(
                    name,
                    Casts.describe(field.getType()),
                    source.name(),
                    Casts.describe(source.type())));
      }
      boolean mayBeMissing =
          source.left == null ? kind.keepsLeft : kind.keepsRight && source.right == null;
      if (mayBeMissing && !field.getType().getNullable()) {
        throw new IllegalArgumentException(
            "%s cannot hold the null that Joins.%s gives a row with no match.".formatted(name, kind)
                + " Declare it with a boxed type, as an Optional or as @Nullable.");
      }
      outputs.add(new Output(field.getName(), field.getType(), source.left(), source.right()));
    }
    return outputs;
  }

  /** The column named like the field or, failing that, a side not yet taken that has its type. */
  private static Output sourceOf(
      String name, Field field, List<Output> offered, List<Output> wholes) {
    List<Output> columns = named(field.getName(), offered);
    if (columns.size() == 1 && columns.get(0).fits(field)) {
      return columns.get(0);
    }
    List<Output> sides = new ArrayList<>(named(field.getName(), wholes));
    sides.addAll(wholes);
    for (Output side : sides) {
      if (side.fits(field)) {
        wholes.remove(side);
        return side;
      }
    }
    if (columns.size() == 1) {
      return columns.get(0);
    }
    throw new IllegalArgumentException(
        "%s matches %s. The columns are %s. Rename it, or give it a @SchemaFieldName."
            .formatted(
                name,
                columns.isEmpty() ? "no column" : "several columns",
                String.join(", ", offered.stream().map(Output::name).toList())));
  }

  /** Those of exactly this name or, if none, of this name in another case or punctuation. */
  private static List<Output> named(String name, List<Output> among) {
    List<Output> exact = among.stream().filter(output -> output.name().equals(name)).toList();
    return !exact.isEmpty()
        ? exact
        : among.stream().filter(output -> bare(output.name()).equals(bare(name))).toList();
  }

  private static String bare(String name) {
    return name.replaceAll("[^\\p{L}\\p{N}]", "").toLowerCase(Locale.ROOT);
  }

  private boolean fits(Field field) {
    return (left == null || Casts.fits(left.type(), field.getType()))
        && (right == null || Casts.fits(right.type(), field.getType()));
  }

  private static FieldType orNull(Column column, boolean mayBeMissing) {
    return column.type().withNullable(mayBeMissing || column.type().getNullable());
  }
}
