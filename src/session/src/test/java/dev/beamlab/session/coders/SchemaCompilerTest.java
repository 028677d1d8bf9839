package dev.beamlab.session.coders;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.math.BigDecimal;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.List;
import org.apache.avro.Schema;
import org.apache.avro.SchemaCompatibility;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SchemaCompilerTest {
  @TempDir Path home;
  private URLClassLoader loader;
  private SchemaCompiler compiler;

  @BeforeEach
  void openSession() throws IOException {
    Path classes = Files.createDirectory(home.resolve("class dir"));
    loader = new URLClassLoader(new URL[] {classes.toUri().toURL()});
    compiler = new SchemaCompiler(classes, loader);
  }

  @AfterEach
  void closeSession() throws IOException {
    loader.close();
  }

  private Path file(String name, String text) throws IOException {
    Path file = home.resolve("my schemas").resolve(name);
    Files.createDirectories(file.getParent());
    return Files.writeString(file, text.replace('\'', '"'));
  }

  private GeneratedClasses avro(Path... files) throws IOException {
    return compiler.load(new AvroGenerator(List.of(files)));
  }

  private GeneratedClasses protobuf(Path file) throws IOException {
    return compiler.load(new ProtobufGenerator(List.of(file)));
  }

  private Path playerAvsc(String fields) throws IOException {
    return file(
        "player.avsc", "{'type': 'record', 'name': 'game.Player', 'fields': [" + fields + "]}");
  }

  @Test
  void anEditedSchemaGetsItsOwnPackageAndAnUnchangedOneKeepsItsClass() throws Exception {
    String name = "{'name': 'name', 'type': 'string'}";
    GeneratedClasses first = avro(playerAvsc(name));
    GeneratedClasses edited = avro(playerAvsc(name + ", {'name': 'score', 'type': 'int'}"));

    assertThat(first).hasToString("Ready to import:\n  import game.Player;");
    assertThat(first.types().get(0).getMethod("getName").getReturnType()).isEqualTo(String.class);
    assertThat(edited.toString()).contains("cannot replace").endsWith("import game.v2.Player;");
    assertThat(edited.types().get(0)).hasDeclaredMethods("getScore");
    assertThat(avro(playerAvsc(name))).isEqualTo(first);
  }

  @Test
  void typesWithNoNamespaceJoinTheSessionsPackageAndStillReadTheirData() throws Exception {
    Path suit =
        file("suit.avsc", "{'type': 'enum', 'name': 'Suit', 'symbols': ['RED'], 'default': 'RED'}");
    Path card =
        file(
            "card.avsc",
            """
            \uFEFF{'type': 'record', 'name': 'Card', 'doc': 'Für */ alle in C:\\\\users', 'fields': [
              {'name': 'suit', 'type': 'Suit', 'default': 'RED'},
              {'name': 'next', 'type': ['null', 'Card'], 'default': null},
              {'name': 'prices', 'type': {'type': 'map', 'values': {'type': 'array', 'items': 'Suit'}}},
              {'name': 'day', 'type': {'type': 'int', 'logicalType': 'date'}},
              {'name': 'price', 'type':
                {'type': 'fixed', 'name': 'Price', 'size': 8, 'logicalType': 'decimal', 'precision': 9}}]}
            """);
    GeneratedClasses loaded = avro(suit, card);

    assertThat(loaded).hasToString("Ready to use: Card, Price, Suit");
    Class<?> type = loaded.types().get(0);
    assertThat(type.getMethod("getDay").getReturnType()).isEqualTo(LocalDate.class);
    assertThat(type.getMethod("getPrice").getReturnType()).isEqualTo(BigDecimal.class);
    Schema.Parser parser = new Schema.Parser();
    parser.parse(suit.toFile());
    Schema reader = (Schema) type.getMethod("getClassSchema").invoke(null);
    assertThat(
            SchemaCompatibility.checkReaderWriterCompatibility(reader, parser.parse(card.toFile()))
                .getResult()
                .getIncompatibilities())
        .isEmpty();
    assertThatThrownBy(() -> avro(card))
        .hasMessageContainingAll("card.avsc", "Suit", "name that file first");
  }

  @Test
  void protoImportsAreFoundFromADirectoryAboveAndAmongTheStandardOnes() throws Exception {
    file(
        "game/team.proto",
        "syntax = 'proto3'; package game; option java_multiple_files = true; message Team { string name = 1; }");
    String player =
        """
        syntax = 'proto3';
        import 'game/team.proto';
        import 'google/protobuf/timestamp.proto';
        message Player { game.Team team = 1; google.protobuf.Timestamp joined = 2; %s }
        """;
    GeneratedClasses first = protobuf(file("game/player.proto", player.formatted("")));
    GeneratedClasses edited =
        protobuf(file("game/player.proto", player.formatted("int32 score = 3;")));

    assertThat(first)
        .hasToString(
            "Ready to import:\n  import REPL.PlayerOuterClass.Player;\n  import game.Team;");
    assertThat(edited.types())
        .extracting(Class::getCanonicalName)
        .containsExactly("game.v2.Team", "v2.PlayerOuterClass.Player");
    assertThat(edited.types().get(1).getMethod("getDescriptor").invoke(null))
        .extracting("fullName")
        .isEqualTo("Player");
  }

  @Test
  void badFilesAreExplainedAndLeaveNothingBehind() {
    assertThatThrownBy(() -> avro(home.resolve("none.avsc")))
        .hasMessageStartingWith("There is no file");
    assertThatThrownBy(() -> avro(file("a.avsc", "{'type': ")))
        .hasMessageStartingWith("a.avsc is not a valid Avro schema");
    assertThatThrownBy(() -> avro(file("b.avsc", "'string'")))
        .hasMessageContaining("defines no record");
    assertThatThrownBy(
            () -> protobuf(file("c.proto", "syntax = 'proto3';\nmessage A { int x = 1; }")))
        .hasMessageContainingAll("c.proto:2:", "\"int\" is not defined");
    assertThatThrownBy(
            () -> protobuf(file("d.proto", "syntax = 'proto3'; import 'no-such-file.proto';")))
        .hasMessageContainingAll("no-such-file.proto", "Imports are looked for");
    assertThat(home.resolve("class dir")).isEmptyDirectory();
  }
}
