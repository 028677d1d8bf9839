package dev.beamlab.export.rewrite;

import java.util.Collection;
import java.util.HashSet;
import java.util.Set;
import javax.lang.model.SourceVersion;

/** Hands out Java names that clash with none before them. */
public final class FreshNames {
  private final Set<String> taken;

  public FreshNames(Collection<String> taken) {
    this.taken = new HashSet<>(taken);
  }

  /** The name itself if it is free, or else with the first number that makes it so. */
  public String fresh(String wanted) {
    String name = wanted;
    for (int n = 2; SourceVersion.isKeyword(name) || !taken.add(name); n++) {
      name = wanted + n;
    }
    return name;
  }
}
