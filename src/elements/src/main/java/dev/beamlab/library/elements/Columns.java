package dev.beamlab.library.elements;

import dev.beamlab.library.records.RowForm;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.beam.sdk.coders.Coder;
import org.apache.beam.sdk.coders.KvCoder;
import org.apache.beam.sdk.coders.NullableCoder;
import org.apache.beam.sdk.schemas.Schema.FieldType;
import org.apache.beam.sdk.values.KV;
import org.apache.beam.sdk.values.Row;
import org.jspecify.annotations.Nullable;

/**
 * The columns of elements: one for each field, or {@code value} for an element that has none. A KV
 * has {@code key} and {@code value}, or for their fields {@code key.id} and {@code value.name}.
 *
 * <p>Their names and types come from the coder alone, as they must when a step is applied.
 */
public final class Columns implements Serializable {
  public static final String KEY = "key";
  public static final String VALUE = "value";

  /**
   * The element, or a KV's key or value.
   *
   * @param whole in the form that a Row holds it, which for an object with no schema is itself
   * @param opened as a row, if it has fields that are known
   */
  private record Part(Coder<?> coder, RowForm form, Column whole, Column opened)
      implements Serializable {}

  private final Part[] parts;

  public Columns(Coder<?> coder) {
    parts =
        new Declaration(coder).source() instanceof KvCoder<?, ?> pair
            ? new Part[] {
              part(KEY, 0, pair.getKeyCoder(), true), part(VALUE, 1, pair.getValueCoder(), true)
            }
            : new Part[] {part(VALUE, 0, coder, coder instanceof NullableCoder)};
  }

  private static Part part(String name, int index, Coder<?> given, boolean nullable) {
    Coder<?> coder = given instanceof NullableCoder<?> outer ? outer.getValueCoder() : given;
    RowForm form = new RowForm(coder);
    Column whole = new Column(name, form.type().withNullable(nullable), index, new int[0]);
    FieldType row =
        form.isOpaque() ? Fields.typeOf(coder.getEncodedTypeDescriptor(), coder, List.of()) : null;
    return new Part(
        coder,
        form,
        whole,
        row == null ? whole : new Column(name, row.withNullable(nullable), index, whole.path()));
  }

  public boolean isKv() {
    return parts.length == 2;
  }

  /** Whether a Row could hold a part only as its coder's bytes. */
  public boolean hasOpaquePart() {
    return Stream.of(parts).anyMatch(part -> part.form().isOpaque());
  }

  /** The columns that the elements will have, as far as the coder tells. */
  public List<Column> all() {
    List<Column> all = new ArrayList<>();
    for (Part part : parts) {
      Column opened = part.opened();
      boolean single = opened.type().getRowSchema() == null;
      all.addAll(single ? List.of(opened) : opened.children(isKv() ? opened.name() + "." : ""));
    }
    return all;
  }

  /** The element as one column, or a KV as two. */
  public List<Column> wholes() {
    return Stream.of(parts).map(Part::whole).toList();
  }

  /** Why {@link #all} may lack columns that the data has, and the fix; empty if it cannot. */
  public String gap() {
    for (Part part : parts) {
      if (part.form().isOpaque() && part.opened().type().getRowSchema() == null) {
        return "The columns of %s are not known before the data is seen. Map it to a record, or to a Row with a schema."
            .formatted(part.coder().getEncodedTypeDescriptor().getRawType().getSimpleName());
      }
    }
    return "";
  }

  /** One element, to read declared columns from. */
  public Cells cells(@Nullable Object element) {
    return isKv() && element instanceof KV<?, ?> pair
        ? new Cells(parts[0], pair.getKey(), new Cells(parts[1], pair.getValue(), null))
        : new Cells(parts[0], element, null);
  }

  /** Makes a Row of a part at most once, and of a record never. */
  public static final class Cells {
    private final Part part;
    private final @Nullable Object content;
    private final @Nullable Cells second;
    private @Nullable Object row;

    private Cells(Part part, @Nullable Object content, @Nullable Cells second) {
      this.part = part;
      this.content = content;
      this.second = second;
    }

    /** The column's value, as a Row holds it. */
    public @Nullable Object get(Column column) {
      return (second != null && column.part() == 1 ? second : this).at(column.path());
    }

    private @Nullable Object at(int[] path) {
      RowForm form = part.form();
      if (content == null || path.length == 0) {
        return form.apply(content);
      }
      int level = 0;
      Object value = form.isRecord() ? form.field(content, path[level++]) : row();
      for (; level < path.length && value != null; level++) {
        value = ((Row) value).getValue(path[level]);
      }
      return value;
    }

    private @Nullable Object row() {
      if (row == null) {
        row =
            part.form().isOpaque()
                ? RowValues.of(content, new Declaration(part.coder()), part.opened().type())
                : part.form().apply(content);
      }
      return row;
    }
  }
}
