package dev.beamlab.library.sources;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.beamlab.library.Sources;
import dev.beamlab.library.Tables;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.beam.sdk.Pipeline;
import org.apache.beam.sdk.PipelineResult;
import org.apache.beam.sdk.PipelineRunner;
import org.apache.beam.sdk.options.ExperimentalOptions;
import org.apache.beam.sdk.options.PipelineOptions;
import org.apache.beam.sdk.options.PipelineOptionsFactory;
import org.apache.beam.sdk.testing.PAssert;
import org.apache.beam.sdk.values.KV;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FileSourcesTest {
  @TempDir Path dir;

  private final Pipeline p = Pipeline.create();

  @BeforeEach
  void writeFiles() throws IOException {
    p.getOptions().setStableUniqueNames(PipelineOptions.CheckEnabled.ERROR);
    write("east/day.txt", "e1\ne2\n");
    write("west/day.txt", "w1\n");
  }

  private void write(String name, String text) throws IOException {
    Files.createDirectories(dir.resolve(name).getParent());
    Files.writeString(dir.resolve(name), text);
  }

  @Test
  void aFileThatTwoPatternsMatchIsReadOnce() {
    FileLines lines = Sources.lines(dir + "/*/day.txt", dir + "/./west/day.txt");
    PAssert.that(p.apply("Plain", lines)).containsInAnyOrder("e1", "e2", "w1");
    PAssert.that(p.apply("Named", lines.withFileNames()))
        .containsInAnyOrder(
            KV.of(dir + "/east/day.txt", "e1"),
            KV.of(dir + "/east/day.txt", "e2"),
            KV.of(dir + "/west/day.txt", "w1"));
    p.run();
  }

  @Test
  void aPatternThatMatchesNothingIsAnError() {
    p.apply(Sources.lines(dir + "/*/day.txt", dir + "/north/*"));
    assertThatThrownBy(p::run).hasMessageContaining("north");
  }

  @Test
  void listsAndMatchesGiveCollectionsByName() {
    var listed = p.apply(Sources.files(Map.of("w", dir + "/west/*", "e", dir + "/east/*")));
    var matched = p.apply("Matched", Sources.perFile(dir + "/*/day.txt"));
    var again = p.apply("Again", Sources.perFile(dir + "/*/day.txt"));
    assertThat(listed.names()).containsExactly("e", "w");
    assertThat(matched.names()).containsExactly("east/day.txt", "west/day.txt");
    PAssert.that(listed.get("w")).containsInAnyOrder("w1");
    PAssert.that(matched.get("east/day.txt")).containsInAnyOrder("e1", "e2");
    PAssert.that(matched.merged()).containsInAnyOrder("e1", "e2", "w1");
    PAssert.that(again.merged()).containsInAnyOrder("e1", "e2", "w1");
    p.run();
    assertThatThrownBy(() -> listed.get("n")).hasMessageContaining("[e, w]");
  }

  @Test
  void aFilesStepKeepsItsNameWhenOtherFilesCome() throws IOException {
    NamedSources<String> read = Sources.perFile(dir + "/*/*.txt");
    String before = p.apply(read).get("west/day.txt").getName();
    write("aside/day.txt", "");
    assertThat(Pipeline.create().apply(read).get("west/day.txt").getName())
        .isEqualTo(before)
        .startsWith("Sources.PerFile/west/day.txt/");
  }

  @Test
  void tablesWithDifferentColumnsAreNotMerged() throws IOException {
    write("a.csv", "n\n1\n");
    write("b.csv", "n\nx\n");
    var tables = p.apply(Sources.perFile(dir + "/*.csv").readWith(Tables::readCsv));
    assertThatThrownBy(tables::merged).hasMessageContaining("a.csv and b.csv differ");
  }

  @Test
  void theExperimentJoinsTheUsersOwnOnce() {
    ExperimentalOptions options = p.getOptions().as(ExperimentalOptions.class);
    options.setExperiments(List.of("mine"));
    p.apply(Sources.perFile(dir + "/*/day.txt"));
    p.apply(Sources.files(dir + "/east/*"));
    assertThat(options.getExperiments()).containsExactly("mine", "allow_non_updatable_job");
  }

  /** Known as Dataflow's runner by its name, and runs nothing. */
  public static final class FakeDataflowRunner extends PipelineRunner<PipelineResult> {
    public static FakeDataflowRunner fromOptions(PipelineOptions options) {
      return new FakeDataflowRunner();
    }

    @Override
    public PipelineResult run(Pipeline pipeline) {
      return null;
    }
  }

  @Test
  void aRunOnDataflowGetsTheExperimentWhateverItsOptions() {
    p.apply(Sources.perFile(dir + "/*/day.txt"));
    ExperimentalOptions later = PipelineOptionsFactory.as(ExperimentalOptions.class);
    later.setRunner(FakeDataflowRunner.class);
    p.run(later);
    assertThat(later.getExperiments()).containsExactly("allow_non_updatable_job");
  }

  @Test
  void badListsAreRefused() {
    assertThatThrownBy(() -> Sources.files("a", "a")).hasMessageContaining("listed twice");
    assertThatThrownBy(() -> Sources.topics("scores"))
        .hasMessageContaining("projects/PROJECT/topics/NAME");
    assertThatThrownBy(() -> p.apply(Sources.perFile(dir + "/*.no")))
        .hasMessageContaining("No file matches");
  }
}
