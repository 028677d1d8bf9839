package dev.beamlab.launcher;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Jars that load on their first use, and {@code maven}. */
@Tag("slow")
class ExtrasIT {
  @TempDir Path directory;

  @Test
  void aScriptAddsParquetIoAndThenADriver() throws Exception {
    Files.writeString(
        directory.resolve("a.jsh"),
        """
        maven("org.apache.beam:beam-sdks-java-io-parquet");
        maven("com.h2database:h2:2.3.232");
        import org.apache.avro.generic.*;
        import org.apache.beam.sdk.io.parquet.ParquetIO;
        var schema = org.apache.avro.SchemaBuilder.record("A").fields().requiredInt("n").endRecord();
        GenericRecord one = new GenericRecordBuilder(schema).set("n", 41).build();
        var p = Pipeline.create();
        run(p.apply(Create.of(one).withCoder(AvroCoder.of(schema))).apply(FileIO.<GenericRecord>write().via(ParquetIO.sink(schema)).to("pq").withSuffix(".parquet")));
        System.out.println(collect(p.apply(ParquetIO.read(schema).from("pq/*"))));
        System.out.println(collect(p.apply(Tables.read("pq/*.parquet"))).get(0).getValues());
        System.out.println(org.h2.Driver.class + " " + collect(p.apply(Tables.readJdbc("jdbc:h2:mem:", "SELECT 42 FROM dual"))).get(0).getValues());
        """);

    assertThat(run(directory, Prompt.HOME.resolve("beamlab").toString(), "run", "a.jsh"))
        .contains("[{\"n\": 41}]", "[41]", "class org.h2.Driver [42]")
        .doesNotContain("null");
  }

  @Test
  void anExportedJobHasOnlyTheExtrasOfItsStepsAndNoOutputHasAPassword() throws Exception {
    String secret = "\"jdbc:postgresql://127.0.0.1:%s/db?password=\" + \"h0ot\"";
    try (Jupyter kernel = new Jupyter(directory, "")) {
      assertThat(kernel.run("Pipeline.class.getResource(\"/org/sqlite/JDBC.class\") == null"))
          .isEqualTo("true");
      String url = secret.formatted(LocalKafka.freeAddress().split(":", -1)[1]);
      String shown =
          kernel.run("var p = Pipeline.create(); String hidden = " + url + "; hidden")
              + kernel.run("%vars")
              + kernel.fail(
                  "p.apply(Tables.readJdbc(" + url.replace("\" + \"", "") + ", \"SELECT 1\"))")
              + kernel.run("lastError()")
              + kernel.fail("Tables.readJdbc(" + url.replace("\" + \"", "") + ")");
      assertThat(shown).contains("Cannot connect to", "password=***").doesNotContain("h0ot");
      kernel.run(
          """
          var written = p.apply(Create.of("owl")).apply(Tables.writeJdbc("jdbc:sqlite:birds.db", "birds"));
          export("job", written);
          """);
    }
    Path job = directory.resolve("job");
    assertThat(job.resolve("pom.xml"))
        .content()
        .contains("beam-sdks-java-io-jdbc", "sqlite-jdbc")
        .doesNotContain("postgresql", "kafka");

    run(job, "mvn", "-B", "-ntp", "-q", "verify", "exec:java");
    assertThat(job.resolve("birds.db")).isNotEmptyFile();
    assertThat(directory.resolve("birds.db")).doesNotExist();
  }

  private static String run(Path in, String... command) throws Exception {
    Process process = Prompt.process(in, List.of(command)).start();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    assertThat(process.waitFor()).as(output).isZero();
    return output;
  }
}
