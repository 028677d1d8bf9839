package dev.beamlab.views;

import java.util.ArrayList;
import java.util.List;

/**
 * A pipeline's steps, each after those it reads from.
 *
 * @param edges between boxes that have no parts; a closed composite stands for those inside it
 */
public record StepGraph(List<Box> steps, List<Edge> edges) implements Picture {
  /**
   * A step, or a part of one.
   *
   * @param output the types of the elements it gives; empty for a sink
   * @param note its last profile, or why it is out of date; may be empty
   * @param open whether its parts show at first
   */
  public record Box(
      int id, String name, String output, String note, boolean open, List<Box> parts) {
    /** This box, and every box inside it. */
    public List<Box> withParts() {
      List<Box> all = new ArrayList<>(List.of(this));
      parts.forEach(part -> all.addAll(part.withParts()));
      return all;
    }
  }

  /** A collection that flows between two boxes, by their ids. */
  public record Edge(int from, int to, String type, boolean side) {}
}
