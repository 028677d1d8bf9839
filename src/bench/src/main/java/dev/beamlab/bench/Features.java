package dev.beamlab.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** What a user does, as code that any host can run. */
final class Features {
  /** What a feature needs of its host. Each includes those before it. */
  enum Needs {
    LIBRARY,
    SESSION,
    SOURCE
  }

  /**
   * Code to time.
   *
   * @param setUp declarations, which are part of its first use
   * @param shows a pattern for what it must print
   */
  record Feature(String title, String setUp, String code, String shows, Needs needs) {}

  /** Declarations, one to a line. */
  static final String DECLARATIONS =
      """
      record Bird(String name, int seen) {}
      record Airport(String iata, String state, double latitude) {}
      record Route(String origin, String destination, long count) {}
      static PCollection<String> words(Pipeline p) { return p.apply("Words", Create.of("owl", "finch", "owl")); }
      """;

  private static final String BIRDS =
      "var birds = Pipeline.create().apply(Create.of(new Bird(\"owl\", 2), new Bird(\"jay\", 40)));";

  /** It gets a session of its own, so that its first use is that of a session. */
  static final Feature SQL =
      new Feature(
          "sql", BIRDS, "show(sql(\"SELECT SUM(seen) + 600 FROM birds\"));", "642", Needs.SESSION);

  private final List<Feature> all = new ArrayList<>();

  private Features() {}

  /** In the order of their use in one session. */
  static List<Feature> of(Track track) throws IOException {
    Inputs in = track.inputs();
    Features list = new Features();
    String airports = literal(in.vega("airports.csv"));
    String table = "p.apply(Tables.readCsv(" + airports + "))";
    String counts = "words(p).apply(Count.perElement())";
    list.plain("collect", "print(collect(words(p)));", "owl, finch, owl");
    list.plain("take", "print(take(words(p), 1));", "\\[owl]");
    list.plain("Count.perElement", "print(collect(" + counts + "));", "owl, 2");
    list.plain("A record", "print(collect(p.apply(Create.of(new Bird(\"owl\", 2)))));", "seen=2");
    list.plain("readCsv, 3,376 rows", "print(collect(" + table + ").size());", "3376");
    list.plain(
        "readJson, 20,000 rows",
        "print(collect(p.apply(Tables.readJson(%s))).size());"
            .formatted(literal(in.vega("flights-20k.json"))),
        "20000");
    list.plain(
        "Joins, 5,366 rows",
        ("print(collect(p.apply(\"Routes\", Tables.readCsv(%s, Route.class)).apply(Joins.inner("
                + "p.apply(Tables.readCsv(%s, Airport.class))).on(\"origin\").equalTo(\"iata\")))"
                + ".size());")
            .formatted(literal(in.vega("flights-airport.csv")), airports),
        "5366");
    String copy = literal(track.scratch().resolve("copy.csv").toString());
    list.plain(
        "run of writeCsv, 3,376 rows",
        "run(%s.apply(Tables.writeCsv(%s))); print(Files.readAllLines(Path.of(%2$s)).size());"
            .formatted(table, copy),
        "3377");
    list.plain("p.run() on DirectRunner", "words(p); print(p.run().waitUntilFinish());", "DONE");

    list.verb("show", "show(" + counts + ");", "finch");
    list.verb("describe, 3,376 rows", "describe(" + table + ");", "3,376");
    list.verb("graph", "graph(" + counts + ");", "PerElement");
    list.verb("profile", "profile(" + counts + ");", "hot key");
    list.verb("chart, 3,376 rows", "chart(" + table + ", \"latitude\");", "by latitude");
    list.verb("cache, show, uncache", "var c = cache(words(p)); show(c); uncache(c);", "finch");
    list.verb(
        "timeline",
        "timeline(p.apply(events().at(\"12:00\", \"owl\").watermark(\"12:02\")).apply(Window.<String>"
            + "into(FixedWindows.of(Duration.standardMinutes(1)))).apply(Count.perElement()));",
        "on-time pane");
    list.verb("compareCoders", "compareCoders(new Bird(\"owl\", 2));", "deterministic");
    list.verb("typeOf", "typeOf(\"since\");", "long\\[]");
    list.verb("help", "help();", "Looking");
    Path avsc = track.scratch().resolve("owl.avsc");
    Files.writeString(avsc, "{\"type\": \"record\", \"name\": \"a.Owl\", \"fields\": []}");
    list.verb("avro", "avro(" + literal(avsc.toString()) + ");", "Owl");
    Path proto = track.scratch().resolve("jay.proto");
    Files.writeString(proto, "syntax = \"proto3\"; package b; message Jay { string name = 1; }");
    list.verb("protobuf", "protobuf(" + literal(proto.toString()) + ");", "Jay");
    String export = "export(scratch(\"job\" + System.nanoTime()), birds);";
    list.all.add(new Feature("export", BIRDS, export, "Exported", Needs.SOURCE));

    int rows = in.scaled(1_000_000);
    String large = "p.apply(Tables.readCsv(" + literal(in.flights(1_000_000)) + "))";
    String counted = String.format(Locale.ROOT, "%,d", rows);
    list.plain("collect, 1M rows", "print(\"#\" + collect(" + large + ").size());", "#" + rows);
    list.plain(
        "run of writeCsv, 1M rows",
        "run(%s.apply(Tables.writeCsv(%s))); print(\"#\" + Files.readAllLines(Path.of(%2$s)).size());"
            .formatted(large, copy),
        "#" + (rows + 1));
    list.verb("show, 1M rows", "show(" + large + ");", "DTW");
    list.verb("describe, 1M rows", "describe(" + large + ");", counted);
    list.verb("profile, 1M rows", "profile(" + large + ");", counted);
    list.verb("chart, 1M rows", "chart(" + large + ", \"distance\", \"delay\");", counted);
    list.verb("cache, 1M rows", "uncache(cache(" + large + "));", counted);
    return list.all;
  }

  /** A Java string literal. */
  static String literal(String text) {
    return '"' + text.replace("\\", "\\\\").replace("\"", "\\\"") + '"';
  }

  private void plain(String title, String code, String shows) {
    all.add(new Feature(title, "", code, shows, Needs.LIBRARY));
  }

  private void verb(String title, String code, String shows) {
    all.add(new Feature(title, "", code, shows, Needs.SESSION));
  }
}
