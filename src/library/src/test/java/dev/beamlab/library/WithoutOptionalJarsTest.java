package dev.beamlab.library;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.xml.parsers.DocumentBuilderFactory;
import javax.xml.xpath.XPathConstants;
import javax.xml.xpath.XPathFactory;
import org.apache.beam.sdk.Pipeline;
import org.joda.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.w3c.dom.NodeList;

/** What a production job gets when it depends on the library alone. */
class WithoutOptionalJarsTest {
  /** The library and its tests, Beam core with what it brings, FastCSV, and a runner. */
  private static final Pattern REQUIRED =
      Pattern.compile(
          ".*(elements|tables|sql|library).target.((test-)?classes|beamlab[^/]*jar)"
              + "|.*[/\\\\](beam-(sdks-java-core|model|vendor|runners-direct)"
              + "|byte-buddy|commons-(compress|lang3|io|codec)|classgraph|jackson-(core|annotations"
              + "|databind)|opentelemetry-(api|context)|slf4j|snappy-java|joda-time|fastcsv)[^/]*jar");

  @Test
  void theLibraryPassesOnNoOtherDependency() throws Exception {
    String passedOn =
        "/project/dependencies/dependency[not(scope) and not(optional='true')]/artifactId";
    List<String> artifacts = new ArrayList<>();
    for (String module : List.of("elements", "tables", "sql", "library")) {
      File file = new File("../" + module + "/pom.xml");
      var pom = DocumentBuilderFactory.newInstance().newDocumentBuilder().parse(file);
      NodeList found =
          (NodeList)
              XPathFactory.newInstance().newXPath().evaluate(passedOn, pom, XPathConstants.NODESET);
      IntStream.range(0, found.getLength())
          .forEach(i -> artifacts.add(found.item(i).getTextContent()));
    }
    assertThat(artifacts)
        .containsExactly(
            "beamlab-elements",
            "fastcsv",
            "commons-io",
            "beamlab-tables",
            "calcite-core",
            "beamlab-sql");
  }

  @Test
  void tablesAndFileSourcesRunAndCloudFormsSayWhatToAdd(@TempDir Path dir) throws Exception {
    Files.createDirectories(dir.resolve("in"));
    Files.writeString(dir.resolve("in/a.csv"), "name,score\nowl,22\n");
    String classPath =
        Stream.of(System.getProperty("java.class.path").split(File.pathSeparator, -1))
            .filter(REQUIRED.asMatchPredicate())
            .collect(Collectors.joining(File.pathSeparator));
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    Process job =
        new ProcessBuilder(java, "-XX:TieredStopAtLevel=1", "-cp", classPath, Job.class.getName())
            .directory(dir.toFile())
            .redirectErrorStream(true)
            .start();
    String output = new String(job.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
    assertThat(job.waitFor()).as(output).isZero();
    assertThat(dir.resolve("out.jsonl")).hasContent("{\"name\":\"owl\",\"score\":22}");
    assertThat(Files.readAllLines(dir.resolve("lines.csv"))).hasSize(3);
    assertThat(dir.resolve("copy/a.csv")).hasSameTextualContentAs(dir.resolve("in/a.csv"));
    assertThat(output)
        .contains("needs Pub/Sub support. Add org.apache.beam:beam-sdks-java-io-google-cloud")
        .contains(
            "needs Cloud Storage support. Add org.apache.beam:beam-sdks-java-io-google-cloud");
  }

  static final class Job {
    record Player(String name, int score) {}

    private Job() {}

    public static void main(String[] args) {
      Pipeline p = Pipeline.create();
      p.apply(Sources.perFile("in/*").readWith(file -> Tables.readCsv(file, Player.class)))
          .merged()
          .apply(Tables.writeJson("out.jsonl"));
      p.apply(Sources.lines("in/*").withFileNames()).apply(Tables.writeCsv("lines.csv"));
      p.apply(
          Sources.chain("in")
              .then("Copy", "copy", line -> line)
              .watching()
              .every(Duration.millis(50))
              .untilQuietFor(Duration.millis(200)));
      p.run().waitUntilFinish();

      List<Runnable> cloudForms =
          List.of(
              () -> Pipeline.create().apply(Sources.topics("projects/beamlab/topics/owls")),
              () -> Pipeline.create().apply(Tables.readCsv("gs://bucket/t.csv")));
      for (Runnable form : cloudForms) {
        try {
          form.run();
        } catch (RuntimeException e) {
          System.out.println(e.getMessage());
        }
      }
    }
  }
}
