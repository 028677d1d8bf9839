package dev.beamlab.library.joins;

import dev.beamlab.library.records.Tuple;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.apache.beam.sdk.transforms.DoFn.OutputReceiver;

/** Turns the rows of both sides that share a key into output. Either side may be empty. */
interface Match<L, T> extends Serializable {
  /** The most rows of one key that are held in memory at a time. */
  int BLOCK = 10_000;

  void emit(Iterable<L> left, Iterable<Tuple> right, OutputReceiver<T> out);

  /** Passes on the left elements that have a match, or those that have none. */
  static <L> Match<L, L> filter(boolean wantsMatch) {
    return (left, right, out) -> {
      if (right.iterator().hasNext() == wantsMatch) {
        left.forEach(out::output);
      }
    };
  }

  /** Gives every pair of rows, and the unmatched rows that the kind keeps. */
  static <T> Match<Tuple, T> pairs(Kind kind, Assembler<T> assembler) {
    return (left, right, out) -> {
      Iterator<Tuple> lefts = left.iterator();
      if (!lefts.hasNext()) {
        if (kind.keepsRight) {
          right.forEach(row -> out.output(assembler.assemble(null, row)));
        }
        return;
      }
      List<Tuple> held = right instanceof List<Tuple> all ? all : nextBlock(right.iterator());
      if (held.isEmpty()) {
        if (kind.keepsLeft) {
          lefts.forEachRemaining(row -> out.output(assembler.assemble(row, null)));
        }
      } else if (right instanceof List || held.size() < BLOCK) {
        while (lefts.hasNext()) {
          Tuple row = lefts.next();
          for (Tuple other : held) {
            out.output(assembler.assemble(row, other));
          }
        }
      } else {
        // The right side is large, so it streams past each block of the left; mostly there is one.
        while (lefts.hasNext()) {
          held = nextBlock(lefts);
          for (Tuple other : right) {
            for (Tuple row : held) {
              out.output(assembler.assemble(row, other));
            }
          }
        }
      }
    };
  }

  private static List<Tuple> nextBlock(Iterator<Tuple> rows) {
    List<Tuple> block = new ArrayList<>();
    while (block.size() < BLOCK && rows.hasNext()) {
      block.add(rows.next());
    }
    return block;
  }
}
