package dev.beamlab.launcher;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class CacheIT extends InEveryHost {
  private static final String USED = "From the cache of kept.\n";
  private static final String DROPPED = "Dropped the cache of kept: ";

  /** The step prints, so a look that ran it shows. */
  @BeforeEach
  void cacheAStepThatReachesCodeAVariableAndFiles() throws Exception {
    Files.writeString(dir.resolve("a.txt"), "owl\n");
    type(
        """
        List<String> suffixes = new ArrayList<>(List.of("!"));
        String decorate(String s) { System.out.println("ran"); return s + String.join("", suffixes); }
        var lines = p.apply("Read", TextIO.read().from(dir + "*.txt"));
        var kept = lines.apply(MapElements.into(TypeDescriptors.strings()).via(s -> decorate(s)));
        """);
    assertThat(type("cache(kept);")).startsWith("ran\nCached kept: 1 element");
  }

  @Test
  void servesLooksAndWritesUntilUncached() {
    type("int unrelated = 1;\nlines.apply(Count.globally());");
    assertThat(sorted("kept")).isEqualTo(USED + "[owl!]");
    assertThat(sorted("kept.apply(Count.perElement())")).isEqualTo(USED + "[KV{owl!, 1}]");
    assertThat(type("run(kept.apply(TextIO.write().to(dir + \"out\")))"))
        .startsWith(USED + "Wrote");
    type("uncache(kept)");
    assertThat(sorted("kept")).isEqualTo("ran\n[owl!]");
  }

  @Test
  void isDroppedWhenAVariableChangesInPlace() {
    type("suffixes.add(\"?\");");
    assertThat(sorted("kept")).isEqualTo(DROPPED + "variable suffixes changed.\nran\n[owl!?]");
  }

  @Test
  void isDroppedWhenAMethodIsEdited() {
    type(
        "String decorate(String s) { System.out.println(\"ran\"); return s.toUpperCase() + String.join(\"\", suffixes); }");
    assertThat(sorted("kept")).isEqualTo(DROPPED + "method decorate changed.\nran\n[OWL!]");
  }

  @Test
  void isDroppedWhenAFileAppearsEvenThroughAnotherCache() throws Exception {
    type("var total = kept.apply(Count.globally());\ncache(total);");
    Files.writeString(dir.resolve("b.txt"), "wren\n");
    assertThat(sorted("total"))
        .contains("Dropped the cache of total: the files at " + dir + "/*.txt changed.", DROPPED)
        .endsWith("[2]");
  }

  @Test
  void isDroppedWhenAStepIsReplaced() {
    assertThat(type("var lines = p.apply(\"Read\", Create.of(\"tit\"));"))
        .contains(DROPPED + "step \"Read\" was replaced.");
  }

  @Test
  void aFailedRunIsNotKept() {
    type(
        "var partial = p.apply(Create.of(2, 1, 0)).apply(MapElements.into(TypeDescriptors.integers()).via(n -> 2 / n));");
    assertThat(type("cache(partial);")).contains("/ by zero");
    assertThat(type("uncache(partial)")).isEqualTo("That collection is not cached.\n");
  }

  @Test
  void keepsWindowsAndTimestamps() {
    type(
        "var timed = p.apply(Create.timestamped(TimestampedValue.of(\"a\", new Instant(61_000)))).apply(Window.into(FixedWindows.of(Duration.standardMinutes(1))));");
    String fresh = type("show(timed)");
    type("cache(timed);");
    assertThat(type("show(timed)"))
        .isEqualTo("From the cache of timed.\n" + fresh)
        .contains("00:01:01");
  }
}
