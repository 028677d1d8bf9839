package dev.beamlab.library;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.apache.beam.sdk.Pipeline;
import org.apache.beam.sdk.coders.BigEndianIntegerCoder;
import org.apache.beam.sdk.schemas.Schema;
import org.apache.beam.sdk.testing.PAssert;
import org.apache.beam.sdk.transforms.Count;
import org.apache.beam.sdk.transforms.Create;
import org.apache.beam.sdk.transforms.GroupByKey;
import org.apache.beam.sdk.transforms.ParDo;
import org.apache.beam.sdk.transforms.windowing.FixedWindows;
import org.apache.beam.sdk.transforms.windowing.Window;
import org.apache.beam.sdk.values.KV;
import org.apache.beam.sdk.values.PCollection;
import org.apache.beam.sdk.values.Row;
import org.apache.beam.sdk.values.TimestampedValue;
import org.joda.time.Duration;
import org.joda.time.Instant;
import org.junit.jupiter.api.Test;

class PrintTest {
  private final Pipeline pipeline = Pipeline.create();

  private List<String> linesOn(PrintStream original, Consumer<PrintStream> redirect) {
    ByteArrayOutputStream captured = new ByteArrayOutputStream();
    redirect.accept(new PrintStream(captured, true, UTF_8));
    try {
      pipeline.run().waitUntilFinish();
    } finally {
      redirect.accept(original);
    }
    return captured.toString(UTF_8).lines().toList();
  }

  private List<String> printed() {
    return linesOn(System.out, System::setOut);
  }

  @Test
  void theLimitHoldsAcrossThreadsAndRunsWhileEverythingPassesThrough() {
    List<Integer> numbers = IntStream.range(0, 200).boxed().toList();
    PCollection<Integer> passed =
        pipeline
            .apply(Create.of(numbers).withCoder(BigEndianIntegerCoder.of()))
            .apply(Print.elements().withPrefix("n=").withLimit(3));
    PAssert.that(passed).containsInAnyOrder(numbers);

    assertThat(passed.getCoder()).isEqualTo(BigEndianIntegerCoder.of());
    assertThat(printed()).hasSize(3).allMatch(line -> line.matches("n=\\d+"));
    assertThat(printed()).hasSize(3);
  }

  @Test
  void rowsBytesAndGroupsTakeOneReadableLine() {
    Schema schema = Schema.builder().addStringField("name").addByteArrayField("tag").build();
    Row row = Row.withSchema(schema).addValues("owl", new byte[] {1, 2}).build();
    pipeline.apply("Rows", Create.of(row).withRowSchema(schema)).apply("A", Print.elements());
    pipeline
        .apply("Pairs", Create.of(KV.of("k", 1)))
        .apply(GroupByKey.create())
        .apply("B", Print.elements());
    pipeline
        .apply(
            "Messages",
            Create.of(com.google.protobuf.Duration.newBuilder().setSeconds(1).setNanos(2).build()))
        .apply("C", Print.elements());
    pipeline.apply("Words", Create.of("plain")).apply(ParDo.of(new Print.PrintFn<>()));

    assertThat(printed())
        .containsExactlyInAnyOrder(
            "Row[name=owl, tag=[1, 2]]", "KV{k, [1]}", "seconds: 1 nanos: 2", "plain");
  }

  @Test
  void windowDetailsFollowTheElement() {
    pipeline
        .apply(Create.timestamped(TimestampedValue.of("owl", Instant.ofEpochMilli(1000))))
        .apply("Before", Print.elements().withWindows())
        .apply(Window.into(FixedWindows.of(Duration.standardMinutes(1))))
        .apply(Count.perElement())
        .apply("After", Print.elements().withWindows());

    assertThat(printed())
        .containsExactly(
            "owl  (at 1970-01-01T00:00:01.000Z, in the global window)",
            "KV{owl, 1}  (at 1970-01-01T00:00:59.999Z,"
                + " in [1970-01-01T00:00:00.000Z..1970-01-01T00:01:00.000Z), pane 0 ON_TIME)");
  }

  @Test
  void aLoggerTakesTheLines() {
    pipeline.apply(Create.of("{} owl")).apply(Print.elements().withLogger("birds"));
    assertThat(linesOn(System.err, System::setErr))
        .anyMatch(line -> line.endsWith("INFO birds - {} owl"));
  }
}
