package dev.beamlab.library.joins;

import java.io.Serializable;
import java.util.List;

/** What the user asked of a join, apart from its inputs and the type of its output. */
public record JoinSpec(Kind kind, List<String> leftKeys, List<String> rightKeys, Route route)
    implements Serializable {

  /** How rows reach their partners. */
  public enum Route {
    SHUFFLE,
    SHUFFLE_BY_KEY,
    BROADCAST
  }

  public static JoinSpec of(Kind kind) {
    return new JoinSpec(kind, List.of(), List.of(), Route.SHUFFLE);
  }

  public JoinSpec on(String... columns) {
    if (columns.length == 0 || !leftKeys.isEmpty()) {
      throw new IllegalArgumentException(
          "Name all the key columns in one call, as in on(\"year\", \"month\").");
    }
    return new JoinSpec(kind, List.of(columns), List.of(columns), route);
  }

  public JoinSpec equalTo(String... columns) {
    if (leftKeys.isEmpty() || columns.length != leftKeys.size()) {
      throw new IllegalArgumentException(
          "equalTo names %s, but on names %s. Call on first, and give both as many columns."
              .formatted(List.of(columns), leftKeys));
    }
    return new JoinSpec(kind, leftKeys, List.of(columns), route);
  }

  public JoinSpec withBroadcast() {
    if (kind.keepsRight) {
      throw new IllegalArgumentException(
          "Joins.%s cannot broadcast: no worker would know which right rows went unmatched."
                  .formatted(kind)
              + " Drop broadcast(), or swap the sides and use Joins.left.");
    }
    return new JoinSpec(kind, leftKeys, rightKeys, Route.BROADCAST);
  }

  public JoinSpec withShuffleByKey() {
    return new JoinSpec(kind, leftKeys, rightKeys, Route.SHUFFLE_BY_KEY);
  }

  /** The step's default name. A slash in it would read as a level of nesting. */
  public String stepName() {
    return "Joins.%s(%s)".formatted(kind, String.join(", ", leftKeys).replace('/', '_'));
  }
}
