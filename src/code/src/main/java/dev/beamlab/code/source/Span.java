package dev.beamlab.code.source;

/** Offsets in a text; the end is exclusive. */
public record Span(int start, int end) {
  String in(String text) {
    return text.substring(start, end);
  }
}
