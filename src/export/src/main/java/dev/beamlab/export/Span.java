package dev.beamlab.export;

/** Offsets in a text; the end is exclusive. */
record Span(int start, int end) {
  String in(String text) {
    return text.substring(start, end);
  }
}
