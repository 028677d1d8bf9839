package dev.beamlab.library.joins;

import dev.beamlab.library.elements.Column;
import java.util.ArrayList;
import java.util.List;
import org.apache.beam.sdk.schemas.Schema.FieldType;

/** A column from each side that must be equal, and the type in which they are compared. */
record JoinKey(Column left, Column right, FieldType type) {

  static List<JoinKey> resolve(JoinSpec spec, Side left, Side right) {
    if (spec.leftKeys().isEmpty()) {
      if (!left.declared().isKv() || !right.declared().isKv()) {
        throw new IllegalArgumentException(
            "Name the columns to join with on(...). The left side has %s; the right side has %s."
                .formatted(
                    String.join(", ", Column.names(left.columns())),
                    String.join(", ", Column.names(right.columns()))));
      }
      return resolve(spec.on("key"), left, right);
    }
    List<JoinKey> keys = new ArrayList<>();
    for (int i = 0; i < spec.leftKeys().size(); i++) {
      Column ours = left.column(spec.leftKeys().get(i));
      Column theirs = right.column(spec.rightKeys().get(i));
      FieldType type = Casts.common(ours.type(), theirs.type());
      if (type == null) {
        throw new IllegalArgumentException(
            "Cannot join \"%s\" (%s) to \"%s\" (%s). Convert one of them to the other's type first."
                .formatted(
                    ours.name(),
                    Casts.describe(ours.type()),
                    theirs.name(),
                    Casts.describe(theirs.type())));
      }
      keys.add(new JoinKey(ours, theirs, type));
    }
    return keys;
  }
}
