package dev.beamlab.kernel.notebook;

/**
 * Source text, and where the user can find it.
 *
 * @param name such as "cell 7", or the name of a loaded file
 * @param line the line, from 1, on which the text starts
 * @param column how many characters precede the text on that line
 */
record LocatedSource(String name, int line, int column, String text) {
  LocatedSource(String name, String text) {
    this(name, 1, 0, text);
  }

  /** Other text that starts at an offset in this one. */
  LocatedSource at(int offset, String other) {
    int lineStart = text.lastIndexOf('\n', offset - 1) + 1;
    int breaks = (int) text.chars().limit(offset).filter(c -> c == '\n').count();
    return new LocatedSource(
        name, line + breaks, offset - lineStart + (breaks == 0 ? column : 0), other);
  }

  /** What follows an offset. */
  LocatedSource from(int offset) {
    return at(offset, text.substring(offset));
  }

  /** The text in braces, with each of its own characters still in its place. */
  LocatedSource inBlock() {
    return new LocatedSource(name, line, column - 1, "{" + text + "\n}");
  }

  /** What stands in this text for a snippet of it, which for a magic is that magic's line. */
  String typedAs(LocatedSource snippet) {
    String code = snippet.text().strip().replaceFirst(";$", "");
    return text.contains(code)
        ? code
        : text.lines().skip(snippet.line() - (long) line).findFirst().orElse(code);
  }

  /** Names a line of the text, counted from 1. */
  String place(int ownLine) {
    return name + ", line " + (line + ownLine - 1);
  }
}
