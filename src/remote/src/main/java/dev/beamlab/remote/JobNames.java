package dev.beamlab.remote;

import dev.beamlab.session.steps.Step;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;

/** Names a job after its program or, for what was typed at the prompt, after its last step. */
final class JobNames {
  private static final DateTimeFormatter TIME =
      DateTimeFormatter.ofPattern("MMdd-HHmmss").withZone(ZoneOffset.UTC);
  private static final int LONGEST_STEM = 40;

  private JobNames() {}

  /** What every submission of this work shares: lower-case letters, digits and hyphens. */
  static String stem(Optional<String> appName, List<Step> steps) {
    // Beam's default is the class that made the options: a snippet's holder, or Pipeline itself.
    String words =
        appName
            .filter(name -> !name.matches("\\$JShell.*|Pipeline|unknown"))
            .orElseGet(() -> steps.isEmpty() ? "" : steps.get(steps.size() - 1).name());
    String stem =
        words.toLowerCase(Locale.ROOT).replaceAll("[^a-z0-9]+", "-").replaceAll("^[^a-z]+", "");
    stem = stem.substring(0, Math.min(stem.length(), LONGEST_STEM)).replaceAll("-$", "");
    return stem.isEmpty() ? "beamlab" : stem;
  }

  static String unique(String stem) {
    return String.format(
        "%s-%s-%04x",
        stem, TIME.format(Instant.now()), ThreadLocalRandom.current().nextInt(1 << 16));
  }
}
