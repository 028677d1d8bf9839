package dev.beamlab.launcher;

import static org.assertj.core.api.Assertions.assertThat;

import dev.beamlab.launcher.Prompt.Host;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.AfterParameterizedClassInvocation;
import org.junit.jupiter.params.BeforeParameterizedClassInvocation;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/** Each way to give a class a coder, typed into a real shell and a real stock jshell. */
@ParameterizedClass
@EnumSource(Host.class)
class CodersIT {
  @TempDir static Path directory;
  private static Prompt prompt;
  private static int trials;

  @Parameter Host host;

  @BeforeParameterizedClassInvocation
  static void start(Host host) {
    prompt = new Prompt(host, directory);
    prompt.type("var kept = List.of(\"still here\");");
  }

  @AfterParameterizedClassInvocation
  static void stop() throws Exception {
    try {
      assertThat(prompt.type("System.out.println(kept);")).isEqualTo("[still here]\n");
    } finally {
      prompt.close();
    }
  }

  /** Runs the three players through a shuffle, on DirectRunner and then in a look. */
  private static void assertScores(
      String make, String coder, String describe, String expectedCoder) {
    String output =
        prompt.type(
            """
            var players = Pipeline.create().apply(Create.of(%s, %s, %s)%s);
            {
              var lines = players.apply(Reshuffle.viaRandomKey())
                  .apply(MapElements.into(TypeDescriptors.strings()).via(x -> %s));
              lines.apply(Print.elements()).getPipeline().run().waitUntilFinish();
              System.out.println(new TreeSet<>(collect(lines)));
              System.out.println(players.getCoder().getClass().getSimpleName());
            }
            """
                .replace("players", "players" + ++trials)
                .formatted(
                    make.formatted("\"kestrel\"", 100),
                    make.formatted("\"owl\"", 22),
                    make.formatted("\"finch\"", 95),
                    coder,
                    describe));
    assertThat(output.lines())
        .as(output)
        .containsExactlyInAnyOrder(
            "kestrel: 100",
            "owl: 22",
            "finch: 95",
            "[finch: 95, kestrel: 100, owl: 22]",
            expectedCoder);
  }

  private static void declareClass(String annotation, String name, String supertype) {
    prompt.type(
        """
        %s class NAME %s {
          String name; int score;
          NAME() {}
          NAME(String name, int score) { this.name = name; this.score = score; }
          public boolean equals(Object o) { return o instanceof NAME x && x.name.equals(name) && x.score == score; }
          public int hashCode() { return score; }
        }
        """
            .replace("NAME", name)
            .formatted(annotation, supertype));
  }

  @Test
  void aBareRecordWorksAndCanBeRedefined() {
    prompt.type(
        "record Bird(String name) {}\nvar first = collect(Pipeline.create().apply(Create.of(new Bird(\"wren\"))));");
    prompt.type("record Bird(String name, int score) {}");
    assertScores("new Bird(%s, %d)", "", "x.name() + \": \" + x.score()", "RecordCoder");
  }

  @Test
  void aSerializableClassWorksWithOrWithoutNamingItsCoder() {
    declareClass("", "Saved", "implements Serializable");
    String describe = "x.name + \": \" + x.score";
    assertScores("new Saved(%s, %d)", "", describe, "SerializableCoder");
    assertScores(
        "new Saved(%s, %d)",
        ".withCoder(SerializableCoder.of(Saved.class))", describe, "SerializableCoder");
  }

  @Test
  void avroWorksByReflection() {
    declareClass("@DefaultCoder(AvroCoder.class)", "Reflected", "");
    assertScores("new Reflected(%s, %d)", "", "x.name + \": \" + x.score", "AvroCoder");
    assertThat(prompt.type("compareCoders(new Reflected(\"owl\", 22));"))
        .containsPattern("Reflected +AvroCoder +5 +[\\d,]+ +yes +equal");
  }

  @Test
  void avroWorksFromASchemaFileThatIsThenEdited() throws Exception {
    String schema =
        "{'type': 'record', 'name': 'Generated', 'fields': [{'name': 'name', 'type': 'string'}, {'name': '%s', 'type': 'int'}]}"
            .replace('\'', '"');
    Path file = Files.writeString(directory.resolve("player.avsc"), schema.formatted("score"));
    String coder = ".withCoder(AvroCoder.of(Generated.class))";
    assertThat(prompt.type("avro(\"player.avsc\");")).isEqualTo("Ready to use: Generated\n");
    assertScores(
        "new Generated(%s, %d)", coder, "x.getName() + \": \" + x.getScore()", "AvroCoder");

    Files.writeString(file, schema.formatted("points"));
    assertThat(prompt.type("avro(\"player.avsc\");")).endsWith("import v2.Generated;\n");
    prompt.type("import v2.Generated;");
    assertScores(
        "new Generated(%s, %d)", coder, "x.getName() + \": \" + x.getPoints()", "AvroCoder");
  }

  @Test
  void protobufWorksFromASchemaFile() throws Exception {
    Files.writeString(
        directory.resolve("player.proto"),
        "syntax = \"proto3\"; package game; message Player { string name = 1; int32 score = 2; }");
    assertThat(prompt.type("protobuf(\"player.proto\");"))
        .endsWith("import game.PlayerOuterClass.Player;\n");
    prompt.type("import game.PlayerOuterClass.Player;");
    assertScores(
        "Player.newBuilder().setName(%s).setScore(%d).build()",
        "", "x.getName() + \": \" + x.getScore()", "ProtoCoder");
  }

  @Test
  void aMissingSchemaFileIsNamed() {
    assertThat(prompt.type("protobuf(\"nowhere.proto\");"))
        .contains("There is no file", "nowhere.proto");
  }

  @Test
  void sessionRecordsJoin() {
    String output =
        prompt.type(
            """
            record Team(long id, String colour) {}
            record Member(int id, String name) {}
            record Badge(String name, Optional<String> colour) {}
            var q = Pipeline.create();
            var teams = q.apply("Teams", Create.of(new Team(1, "red")));
            var members = q.apply("Members", Create.of(new Member(1, "owl"), new Member(2, "wren")));
            collect(members.apply(Joins.left(teams).on("id").as(Badge.class))).forEach(System.out::println);
            var alone = members.apply(Joins.anti(teams).on("id").broadcast());
            System.out.println(collect(alone).get(0).name());
            """);
    assertThat(output.lines())
        .containsExactlyInAnyOrder(
            "Badge[name=owl, colour=Optional[red]]",
            "Badge[name=wren, colour=Optional.empty]",
            "wren");
  }
}
