package dev.beamlab.code.program;

import dev.beamlab.code.journal.Entry;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A cell of a notebook, or a stretch of what was typed at a prompt. */
final class Cell {
  /** Empty at a prompt. */
  final String id;

  final List<Typed> statements = new ArrayList<>();

  /** What messages call its last run, such as "cell 7"; empty if it has had none. */
  String name = "";

  /** The source of that run, without its layout. */
  String text = "";

  /** The notebook that the front end last listed it in; null if its place is not known. */
  @Nullable String document;

  /** The steps of an earlier run that its last run, which failed, did not get to. */
  List<Entry.Applied> unfinished = List.of();

  Cell(String id) {
    this.id = id;
  }

  boolean isPrompt() {
    return id.isEmpty();
  }

  List<Entry.Applied> applied() {
    return statements.stream().flatMap(each -> each.applied().stream()).toList();
  }
}
