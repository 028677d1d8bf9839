package dev.beamlab.library.elements;

import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.beam.sdk.transforms.PTransform;
import org.apache.beam.sdk.util.ReleaseInfo;

/**
 * What a job may leave off its class path. A class that names one must load only after {@link
 * #require} or {@link #isPresent}, since the JVM remembers a failure to link.
 *
 * <p>This list is all that a session, the archive and an exported POM know of them. Each is
 * resolved alone, so where two bring different versions of a jar, choose one in the evaluator's
 * {@code KitResolution}.
 */
public enum OptionalJar {
  AVRO("Avro", "org/apache/beam/sdk/extensions/avro/coders/AvroCoder", beam("extensions-avro")),

  PROTOBUF("Protobuf", "com/google/protobuf/Message", beam("extensions-protobuf")),

  PUBSUB("Pub/Sub", "org/apache/beam/sdk/io/gcp/pubsub/PubsubIO", beam("io-google-cloud-platform")),

  /** Beam's own SqlTransform, which {@code Sql} does not use. */
  SQL("Beam SQL", "org/apache/beam/sdk/extensions/sql/SqlTransform", beam("extensions-sql")),

  JDBC("A database", "org/apache/beam/sdk/io/jdbc/JdbcIO", beam("io-jdbc")),

  POSTGRESQL("PostgreSQL", "org/postgresql/Driver", "org.postgresql:postgresql:42.7.13"),

  SQLITE("SQLite", "org/sqlite/JDBC", "org.xerial:sqlite-jdbc:3.50.3.0"),

  /** KafkaIO calls a method that version 4 of the client lacks. Maven Central has no Confluent. */
  KAFKA(
      "Kafka",
      "org/apache/beam/sdk/io/kafka/KafkaIO",
      beam("io-kafka"),
      "org.apache.kafka:kafka-clients:3.9.1",
      "!io.confluent:*",
      "!org.apache.beam:beam-sdks-java-expansion-service"),

  /** Tables use none of its classes that need Hadoop. */
  PARQUET(
      "Parquet",
      "org/apache/parquet/schema/LogicalTypeAnnotation$VariantLogicalTypeAnnotation",
      "org.apache.parquet:parquet-hadoop:1.17.1",
      "org.brotli:dec:0.1.2"),

  AVRO_CODECS(
      "Avro with xz or Zstandard",
      "org/tukaani/xz/XZ",
      "com.github.luben:zstd-jni:1.5.7-3",
      "org.tukaani:xz:1.10"),

  EXCEL("Writing a workbook", "org/dhatim/fastexcel/Workbook", "org.dhatim:fastexcel:0.20.2"),

  /** Beam's own connector, whose POM leaves Hadoop out. It has all of {@link #PARQUET} too. */
  PARQUETIO(
      "ParquetIO",
      "org/apache/beam/sdk/io/parquet/ParquetIO",
      beam("io-parquet"),
      "org.apache.parquet:parquet-avro:1.17.1",
      "org.apache.parquet:parquet-column:1.17.1",
      "org.apache.parquet:parquet-common:1.17.1",
      "org.apache.parquet:parquet-hadoop:1.17.1",
      "org.brotli:dec:0.1.2",
      "org.apache.hadoop:hadoop-client-api:3.4.1",
      "org.apache.hadoop:hadoop-client-runtime:3.4.1");

  private static final Map<PTransform<?, ?>, Set<OptionalJar>> NEEDED =
      Collections.synchronizedMap(new WeakHashMap<>());

  private static volatile Consumer<OptionalJar> loader = jar -> {};

  private final String title;
  private final String sample;
  private final String lines;

  /**
   * @param sample a class that only it has
   * @param lines each {@code group:artifact:version}, or {@code !group:artifact} to leave one out
   */
  OptionalJar(String title, String sample, String... lines) {
    this.title = title;
    this.sample = sample;
    this.lines = String.join(" ", lines);
  }

  /** Lets a session put one on the class path when it is first required. */
  public static void loadWith(Consumer<OptionalJar> session) {
    loader = session;
  }

  /** Those that were required for this transform itself, and not for its parts. */
  public static Set<OptionalJar> neededBy(PTransform<?, ?> transform) {
    return Set.copyOf(NEEDED.getOrDefault(transform, Set.of()));
  }

  public boolean isPresent() {
    return OptionalJar.class.getResource("/" + sample + ".class") != null;
  }

  /** In a session, loads it if it is absent. In a job, throws and says what to add. */
  @SuppressWarnings("AlreadyChecked") // The loader changes the answer.
  public synchronized void require() {
    if (!isPresent()) {
      loader.accept(this);
      if (!isPresent()) {
        throw new IllegalStateException(
            title
                + " needs more jars. Add "
                + String.join(" and ", artifacts())
                + " to the job"
                + (exclusions().isEmpty() ? "" : ", without " + String.join(" and ", exclusions()))
                + ".");
      }
    }
  }

  /** The same, from a transform's {@code expand}, so that a job exported with it gets it too. */
  public void require(PTransform<?, ?> expanding) {
    require();
    NEEDED.computeIfAbsent(expanding, key -> EnumSet.noneOf(OptionalJar.class)).add(this);
  }

  /** Each {@code group:artifact:version}. */
  public List<String> artifacts() {
    return lines().filter(line -> !line.startsWith("!")).toList();
  }

  /** What to leave out of their dependencies, each {@code group:artifact}. */
  public List<String> exclusions() {
    return lines().filter(line -> line.startsWith("!")).map(line -> line.substring(1)).toList();
  }

  private Stream<String> lines() {
    return Stream.of(
        lines.replace("BEAM", ReleaseInfo.getReleaseInfo().getSdkVersion()).split(" ", -1));
  }

  private static String beam(String module) {
    return "org.apache.beam:beam-sdks-java-" + module + ":BEAM";
  }
}
