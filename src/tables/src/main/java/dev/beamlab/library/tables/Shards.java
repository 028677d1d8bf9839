package dev.beamlab.library.tables;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.beam.sdk.annotations.Internal;
import org.apache.beam.sdk.io.fs.MatchResult.Metadata;
import org.apache.beam.sdk.io.fs.ResourceId;

/** The numbered files of one write, as Beam names them: {@code out-00001-of-00004.csv}. */
@Internal
public final class Shards {
  private static final Pattern NAME = Pattern.compile("(?s)(.*?)-?\\d{5,}-of-(\\d{5,}[^/\\\\]*)");

  private Shards() {}

  public static boolean isShard(ResourceId file) {
    return NAME.matcher(file.toString()).matches();
  }

  /** Throws if shards of one name differ in their total or their extension. */
  static void refuseMixed(List<Metadata> files) {
    Map<String, Matcher> firsts = new HashMap<>();
    for (Metadata file : files) {
      Matcher name = NAME.matcher(file.resourceId().toString());
      Matcher first = name.matches() ? firsts.putIfAbsent(name.group(1), name) : null;
      if (first != null && !first.group(2).equals(name.group(2))) {
        throw new IllegalArgumentException(
            "%s and %s are shards of two different writes, so together they would repeat rows. Delete the older shards, or end the pattern in *-of-%s or *-of-%s."
                .formatted(first.group(), name.group(), first.group(2), name.group(2)));
      }
    }
  }
}
