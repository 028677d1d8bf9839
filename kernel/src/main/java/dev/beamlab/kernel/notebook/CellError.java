package dev.beamlab.kernel.notebook;

import java.util.OptionalInt;

/**
 * Why a cell stopped.
 *
 * @param kind one word, such as {@code CompileError} or the name of an exception
 * @param text the whole message
 * @param exit the status, if the cell called {@code System.exit}
 */
public record CellError(String kind, String text, OptionalInt exit) {
  CellError(String kind, String text) {
    this(kind, text, OptionalInt.empty());
  }
}
