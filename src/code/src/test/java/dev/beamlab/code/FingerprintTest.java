package dev.beamlab.code;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import acme.Things;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.SerializationFeature;
import dev.beamlab.code.Fingerprint.Sight;
import java.io.ByteArrayOutputStream;
import java.io.StringWriter;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.text.DecimalFormat;
import java.text.SimpleDateFormat;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Date;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.Random;
import java.util.TimeZone;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.apache.beam.sdk.schemas.Schema;
import org.apache.beam.sdk.values.Row;
import org.apache.beam.vendor.guava.v32_1_2_jre.com.google.common.collect.ArrayListMultimap;
import org.joda.time.format.DateTimeFormat;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.ThrowingConsumer;
import org.junit.jupiter.api.io.TempDir;
import org.slf4j.LoggerFactory;

@SuppressWarnings("JavaUtilDate")
class FingerprintTest {
  @Test
  void seesWhatSerializationAndTextLeaveOut() throws Throwable {
    assertChanged(new Things.Conf(), conf -> conf.limit = 7);
    assertChanged(List.of(Things.Mode.ONLY), all -> all.get(0).level++);
    assertChanged(new Things.Tagged(), list -> list.tag = "new");
    assertChanged(new Things.Tagged(), list -> list.add("new"));
    assertChanged(Optional.of(new int[1]), held -> held.get()[0]++);
    assertChanged(new AtomicReference<>("Aa"), text -> text.set("BB"));
    assertChanged(new Date(0), date -> date.setTime(1));
    assertChanged(ArrayListMultimap.create(), map -> map.put("a", "b"));
    assertChanged(new LongAdder(), LongAdder::increment);
    assertChanged(new Random(1), random -> random.setSeed(2));
    Properties defaults = new Properties();
    assertChanged(new Properties(defaults), unused -> defaults.setProperty("a", "b"));
  }

  @Test
  void seesIntoBuffers() throws Throwable {
    assertChanged(ByteBuffer.allocate(20), bytes -> bytes.put(17, (byte) 1));
    assertChanged(ByteBuffer.allocateDirect(20), bytes -> bytes.put(17, (byte) 1));
    assertChanged(ByteBuffer.allocate(20), bytes -> bytes.position(1));
    assertChanged(CharBuffer.allocate(2).position(1), chars -> chars.put(0, 'x'));
    assertChanged(new StringBuilder(), text -> text.append('x'));
    assertChanged(new StringWriter(), text -> text.write("x"));
    assertChanged(new ByteArrayOutputStream(), bytes -> bytes.write("x".getBytes(UTF_8)));
  }

  @Test
  void seesHowAFormatterOrParserIsSet() throws Throwable {
    DateTimeFormatter time = DateTimeFormatter.ofPattern("HH:mm");
    assertDiffer(time.withZone(ZoneId.of("UTC")), time.withZone(ZoneId.of("Asia/Tokyo")));
    assertDiffer(Pattern.compile("a"), Pattern.compile("a", Pattern.CASE_INSENSITIVE));
    assertDiffer(DateTimeFormat.forPattern("HH"), DateTimeFormat.forPattern("HH").withZoneUTC());
    assertChanged(new SimpleDateFormat("HH"), f -> f.setTimeZone(TimeZone.getTimeZone("GMT+9")));
    assertChanged(new SimpleDateFormat("HH"), format -> format.applyPattern("mm"));
    assertChanged(new DecimalFormat("0.0"), format -> format.setMaximumFractionDigits(3));
    assertChanged(new ObjectMapper(), json -> json.enable(SerializationFeature.INDENT_OUTPUT));
  }

  @Test
  void seesWhatAComposedFunctionHasCaptured() throws Throwable {
    int[] offset = {1};
    Function<Integer, Integer> add = n -> n + offset[0];
    assertChanged(add.andThen(n -> n * 2), unused -> offset[0]++);
  }

  @Test
  void seesOrderAndSharingOnlyWithinThisJvm() {
    List<String> one = new ArrayList<>();
    Fingerprint shared = Fingerprint.of(List.of(one, one));
    Fingerprint apart = Fingerprint.of(List.of(one, new ArrayList<>()));
    assertThat(shared.isSameAs(apart)).isFalse();
    assertThat(shared.isLike(apart)).isTrue();

    Map<String, Integer> map = new LinkedHashMap<>(Map.of("a", 1));
    map.put("b", 2);
    Fingerprint before = Fingerprint.of(map);
    map.put("a", map.remove("a"));
    assertThat(Fingerprint.of(map).isSameAs(before)).isFalse();
    assertThat(Fingerprint.of(map).isLike(before)).isTrue();
  }

  @Test
  void usingAnOrdinaryParserOrLoggerIsNoChange() throws Throwable {
    assertKept(Pattern.compile("(?<n>a+)"), p -> assertThat(p.matcher("aa").find()).isTrue());
    assertKept(LoggerFactory.getLogger("birds"), log -> log.debug("seen"));
    assertKept(java.util.logging.Logger.getLogger("birds"), log -> log.fine("seen"));
    assertKept(new SimpleDateFormat("yyyy MMM dd z"), f -> f.parse(f.format(new Date(99))));
    assertKept(new DecimalFormat("#,##0.00"), format -> format.parse(format.format(1234.5)));
    assertKept(
        DateTimeFormatter.ofPattern("EEE d MMM yyyy HH:mm z"),
        f ->
            assertThat(f.parse(f.format(ZonedDateTime.now(ZoneId.of("Europe/Oslo"))))).isNotNull());
    assertKept(DateTimeFormat.forPattern("yyyy MMM"), f -> f.parseDateTime(f.print(0)));

    assertKept(new HashMap<>(Map.of("a", 1)), map -> map.entrySet().forEach(unused -> {}));
    assertKept(
        new ObjectMapper(),
        json -> json.readValue(json.writeValueAsString(new Things.Conf()), Things.Conf.class));
    Row row = Row.withSchema(Schema.builder().addStringField("a").build()).addValue("x").build();
    assertKept(row, each -> assertThat(each.hashCode()).isEqualTo(each.hashCode()));
  }

  @Test
  void whatCannotBeSeenIsNeverTheSame(@TempDir Path directory) throws Exception {
    try (var file = Files.newBufferedWriter(directory.resolve("file"))) {
      Fingerprint open = Fingerprint.of(List.of(file));
      assertThat(open.sight()).isEqualTo(Sight.PARTIAL);
      assertThat(open.isSameAs(open)).isFalse();
    }
  }

  @Test
  void onlyAQuickOneGivesUpOnALargeValue() throws Throwable {
    List<Integer> many = new ArrayList<>(IntStream.range(0, 100_000).boxed().toList());
    assertThat(Fingerprint.quick(many).sight()).isEqualTo(Sight.PARTIAL);
    assertChanged(many, all -> all.set(99_999, 0));
  }

  @Test
  void followsCycles() throws Throwable {
    Things.Conf first = new Things.Conf();
    Things.Conf second = new Things.Conf();
    first.next = second;
    second.next = first;
    assertThat(Fingerprint.of(first).sight()).isEqualTo(Sight.DATA);
    assertChanged(first, unused -> second.limit++);
  }

  private static void assertDiffer(Object one, Object other) {
    assertThat(Fingerprint.of(one).isLike(Fingerprint.of(other))).isFalse();
  }

  private static <T> void assertChanged(T value, ThrowingConsumer<T> change) throws Throwable {
    Fingerprint before = Fingerprint.of(value);
    assertThat(Fingerprint.of(value).isSameAs(before)).as("untouched %s", value).isTrue();
    change.accept(value);
    assertThat(Fingerprint.of(value).isSameAs(before)).as("changed %s", value).isFalse();
  }

  private static <T> void assertKept(T value, ThrowingConsumer<T> use) throws Throwable {
    Fingerprint before = Fingerprint.of(value);
    use.accept(value);
    assertThat(Fingerprint.of(value).isSameAs(before)).as("used %s", value).isTrue();
  }
}
