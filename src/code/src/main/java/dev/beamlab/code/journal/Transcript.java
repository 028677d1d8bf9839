package dev.beamlab.code.journal;

import java.util.List;

/**
 * The source of a session.
 *
 * @param imports those in force, each as a name, with "static " before it if it is
 * @param declarations each class and method in its latest form, oldest first
 * @param variables the names of those that have not been dropped
 */
public record Transcript(
    List<String> imports, List<Declaration> declarations, List<String> variables, Journal journal) {
  /** A class or a method. */
  public record Declaration(String name, boolean isMethod, String source) {}
}
