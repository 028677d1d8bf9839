package dev.beamlab.session.runs;

import dev.beamlab.library.tables.Shards;
import dev.beamlab.session.host.Screen;
import dev.beamlab.session.steps.Destinations;
import dev.beamlab.views.text.Text;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.Collectors;
import org.apache.beam.sdk.io.FileSystems;
import org.apache.beam.sdk.io.fs.EmptyMatchTreatment;
import org.apache.beam.sdk.io.fs.MatchResult;
import org.apache.beam.sdk.io.fs.ResourceId;

/** The files that sinks have finished since the last report. */
public final class WrittenFiles {
  private static final int MOST_LISTED = 20;

  private final Queue<ResourceId> files = new ConcurrentLinkedQueue<>();

  /** The shards that this session wrote, each with its size and time then. */
  private final Map<String, List<Long>> ownShards = new ConcurrentHashMap<>();

  public void add(List<ResourceId> finished) {
    files.addAll(finished);
  }

  /**
   * Lists the files, and deals with any left beside them by a write with another number of shards.
   */
  void report(Screen screen) {
    List<ResourceId> written = new ArrayList<>();
    for (ResourceId file = files.poll(); file != null; file = files.poll()) {
      written.add(file);
    }
    Set<String> names =
        written.stream().map(String::valueOf).collect(Collectors.toCollection(TreeSet::new));
    if (!names.isEmpty()) {
      screen.notice("Wrote " + Text.count(names.size(), "file") + ":" + list(names));
      try {
        Set<String> sharded =
            written.stream()
                .filter(Shards::isShard)
                .map(Destinations::stem)
                .collect(Collectors.toSet());
        Set<String> leftovers = new TreeSet<>();
        List<ResourceId> outdated = new ArrayList<>();
        for (MatchResult.Metadata file : siblings(written)) {
          String name = file.resourceId().toString();
          List<Long> stamp = List.of(file.sizeBytes(), file.lastModifiedMillis());
          if (names.contains(name)) {
            if (Shards.isShard(file.resourceId())) {
              ownShards.put(name, stamp);
            }
          } else if (sharded.contains(Destinations.stem(file.resourceId()))
              && ownShards.remove(name, stamp)) {
            outdated.add(file.resourceId());
          } else {
            leftovers.add(name);
          }
        }
        if (!outdated.isEmpty()) {
          FileSystems.delete(outdated);
          screen.notice(
              "Removed "
                  + Text.count(outdated.size(), "shard")
                  + " of this session's earlier write.");
        }
        if (!leftovers.isEmpty()) {
          screen.notice(
              "Left over from an earlier write, and not deleted (a glob would read them too):"
                  + list(leftovers));
        }
      } catch (IOException e) {
        screen.notice(
            "Could not check for files left over from an earlier write: " + e.getMessage());
      }
    }
  }

  private static List<MatchResult.Metadata> siblings(List<ResourceId> written) throws IOException {
    Set<String> stems = written.stream().map(Destinations::stem).collect(Collectors.toSet());
    List<String> directories =
        written.stream().map(file -> file.getCurrentDirectory() + "*").distinct().toList();
    List<MatchResult.Metadata> siblings = new ArrayList<>();
    for (String directory : directories) {
      for (MatchResult.Metadata file :
          FileSystems.match(directory, EmptyMatchTreatment.ALLOW).metadata()) {
        if (stems.contains(Destinations.stem(file.resourceId()))) {
          siblings.add(file);
        }
      }
    }
    return siblings;
  }

  private static String list(Collection<String> names) {
    String first =
        names.stream()
            .limit(MOST_LISTED)
            .map(name -> "\n  " + Text.safe(name))
            .collect(Collectors.joining());
    return names.size() > MOST_LISTED
        ? first + "\n  and " + (names.size() - MOST_LISTED) + " more"
        : first;
  }
}
