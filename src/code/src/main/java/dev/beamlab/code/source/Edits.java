package dev.beamlab.code.source;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** Replacements in a text. One that starts inside another is left out. */
public final class Edits {
  private record Edit(Span span, String text) {}

  private final List<Edit> edits = new ArrayList<>();

  public void replace(Span span, String text) {
    edits.add(new Edit(span, text));
  }

  public String applyTo(String text) {
    edits.sort(
        Comparator.comparingInt((Edit edit) -> edit.span().start())
            .thenComparingInt(edit -> -edit.span().end()));
    StringBuilder result = new StringBuilder();
    int done = 0;
    for (Edit edit : edits) {
      if (edit.span().start() >= done) {
        result.append(text, done, edit.span().start()).append(edit.text());
        done = edit.span().end();
      }
    }
    return result.append(text, done, text.length()).toString();
  }
}
