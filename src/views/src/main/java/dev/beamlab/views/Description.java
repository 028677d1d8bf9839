package dev.beamlab.views;

import java.util.List;

/**
 * What a collection is, and what is in it.
 *
 * @param columns empty for a stream, and for a collection with no elements
 */
public record Description(List<Fact> facts, List<Statistics> columns) implements View {
  /** One line of the summary, such as the coder. */
  public record Fact(String name, String value) {}

  /**
   * One column over all elements.
   *
   * @param count the values that are not null
   * @param exact false when {@code distinct} is an estimate
   * @param histogram ranges of numbers or times, or the commonest values; may be empty
   */
  public record Statistics(
      String name,
      String type,
      long count,
      long nulls,
      long distinct,
      boolean exact,
      Cell min,
      Cell max,
      Cell mean,
      List<Chart.Bar> histogram) {}

  public boolean hasHistograms() {
    return columns.stream().anyMatch(column -> !column.histogram().isEmpty());
  }

  /** The statistics, a row for each column. */
  public Preview table() {
    return Preview.of(
        List.of("column", "type", "count", "nulls", "distinct", "min", "max", "mean"),
        columns.stream()
            .map(
                column ->
                    List.of(
                        Cell.of(column.name()),
                        Cell.of(column.type()),
                        Cell.figure("%,d", column.count()),
                        Cell.figure("%,d", column.nulls()),
                        Cell.figure(column.exact() ? "%,d" : "~%,d", column.distinct()),
                        column.min(),
                        column.max(),
                        column.mean()))
            .toList());
  }
}
