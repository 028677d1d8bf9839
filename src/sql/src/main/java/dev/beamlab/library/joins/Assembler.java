package dev.beamlab.library.joins;

import dev.beamlab.library.elements.Column;
import dev.beamlab.library.joins.Casts.Cast;
import dev.beamlab.library.joins.JoinSteps.Result;
import dev.beamlab.library.records.RecordCoder;
import dev.beamlab.library.records.Tuple;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import org.apache.beam.sdk.schemas.SchemaCoder;
import org.jspecify.annotations.Nullable;

/** Makes one output element from the columns that each side carried to the match. */
final class Assembler<T> implements Result<T> {

  private record Source(int position, Cast cast) implements Serializable {}

  /** The only columns of each side that need to be shuffled. */
  final List<Column> leftColumns = new ArrayList<>();

  final List<Column> rightColumns = new ArrayList<>();
  private final @Nullable Source[] fromLeft;
  private final @Nullable Source[] fromRight;
  private final SchemaCoder<T> coder;

  Assembler(List<Output> outputs, SchemaCoder<T> coder) {
    this.coder = coder;
    this.fromLeft = new Source[outputs.size()];
    this.fromRight = new Source[outputs.size()];
    for (int i = 0; i < outputs.size(); i++) {
      Output output = outputs.get(i);
      fromLeft[i] = carry(output.left(), output, leftColumns);
      fromRight[i] = carry(output.right(), output, rightColumns);
    }
  }

  private static @Nullable Source carry(
      @Nullable Column column, Output output, List<Column> carried) {
    if (column == null) {
      return null;
    }
    carried.add(column);
    return new Source(carried.size() - 1, Casts.between(column.type(), output.type()));
  }

  @Override
  public T of(@Nullable Tuple left, @Nullable Tuple right) {
    @Nullable Object[] values = new Object[fromLeft.length];
    for (int i = 0; i < values.length; i++) {
      Source ours = fromLeft[i];
      Source theirs = fromRight[i];
      try {
        if (left != null && ours != null) {
          values[i] = ours.cast().apply(left.get(ours.position()));
        } else if (right != null && theirs != null) {
          values[i] = theirs.cast().apply(right.get(theirs.position()));
        }
      } catch (IllegalArgumentException e) {
        throw new IllegalArgumentException(
            "In \"%s\", %s. Use a wider type."
                .formatted(coder.getSchema().nameOf(i), e.getMessage()),
            e);
      }
    }
    return RecordCoder.make(coder, values);
  }
}
