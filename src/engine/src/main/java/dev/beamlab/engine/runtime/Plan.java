package dev.beamlab.engine.runtime;

import java.util.ArrayList;
import java.util.List;

/** Steps in the order in which they take their turns. */
public final class Plan {
  private final List<Step> steps;
  final Clock clock;
  private int edges;

  /** Takes the steps in any order in which producers and views come before their consumers. */
  public Plan(List<Step> topological, Clock clock) {
    this.clock = clock;
    number(topological);
    // Side inputs go first, so that a main input seldom has to be stored while it waits for one.
    List<Step> order = new ArrayList<>();
    boolean[] placed = new boolean[topological.size()];
    for (Step step : topological) {
      for (Step view : step.views) {
        placeAncestry(view, topological, placed, order);
      }
    }
    for (Step step : topological) {
      if (!placed[step.id]) {
        order.add(step);
      }
    }
    steps = List.copyOf(order);
    number(steps);
    for (int i = steps.size() - 1; i >= 0; i--) {
      Step step = steps.get(i);
      for (Edge output : step.outputs) {
        output.id = edges++;
        for (Step next : output.consumers) {
          boolean fused = next.has(Step.Trait.FUSED) || next.has(Step.Trait.FUSIBLE);
          step.hurried |= next.has(Step.Trait.ENDS_EARLY) || (fused && next.hurried);
        }
      }
    }
  }

  private static void number(List<Step> steps) {
    for (int i = 0; i < steps.size(); i++) {
      steps.get(i).id = i;
    }
  }

  private static void placeAncestry(Step last, List<Step> all, boolean[] placed, List<Step> order) {
    boolean[] needed = new boolean[last.id + 1];
    needed[last.id] = true;
    for (int i = last.id; i >= 0; i--) {
      if (needed[i] && !placed[i]) {
        for (Edge input : all.get(i).inputs) {
          needed[input.producer.id] = true;
        }
        for (Step view : all.get(i).views) {
          needed[view.id] = true;
        }
      }
    }
    for (int i = 0; i <= last.id; i++) {
      if (needed[i] && !placed[i]) {
        placed[i] = true;
        order.add(all.get(i));
      }
    }
  }

  public List<Step> steps() {
    return steps;
  }

  int edges() {
    return edges;
  }
}
