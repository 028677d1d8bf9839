package dev.beamlab.remote;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.beamlab.session.errors.SessionError;
import java.io.BufferedReader;
import java.io.File;
import java.io.IOException;
import java.nio.channels.Channels;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Comparator;
import java.util.List;
import java.util.OptionalLong;
import java.util.UUID;
import java.util.function.Consumer;
import org.apache.beam.sdk.annotations.Internal;
import org.apache.beam.sdk.coders.Coder;
import org.apache.beam.sdk.coders.CoderException;
import org.apache.beam.sdk.io.FileSystems;
import org.apache.beam.sdk.io.TextIO;
import org.apache.beam.sdk.io.fs.EmptyMatchTreatment;
import org.apache.beam.sdk.io.fs.MatchResult;
import org.apache.beam.sdk.io.fs.MoveOptions.StandardMoveOptions;
import org.apache.beam.sdk.io.fs.ResourceId;
import org.apache.beam.sdk.transforms.Count;
import org.apache.beam.sdk.transforms.DoFn;
import org.apache.beam.sdk.transforms.ParDo;
import org.apache.beam.sdk.transforms.Sample;
import org.apache.beam.sdk.transforms.ToString;
import org.apache.beam.sdk.transforms.windowing.BoundedWindow;
import org.apache.beam.sdk.transforms.windowing.DefaultTrigger;
import org.apache.beam.sdk.transforms.windowing.GlobalWindows;
import org.apache.beam.sdk.transforms.windowing.Window;
import org.apache.beam.sdk.util.CoderUtils;
import org.apache.beam.sdk.values.PCollection;
import org.apache.beam.sdk.values.WindowedValue;
import org.apache.beam.sdk.values.WindowedValues;
import org.apache.commons.io.FileUtils;
import org.apache.commons.io.function.IOConsumer;
import org.joda.time.Duration;

/**
 * Brings a collection back from a remote job: a line of Base64 for each element with its window,
 * and a count of them, by which a missing file shows.
 */
@Internal
public final class RowFiles<T> {
  private final PCollection<T> collection;
  private final Coder<WindowedValue<T>> coder;
  private final String prefix;

  RowFiles(PCollection<T> collection, String directory) {
    this.collection = collection;
    coder =
        WindowedValues.getFullCoder(
            collection.getCoder(), collection.getWindowingStrategy().getWindowFn().windowCoder());
    prefix = directory.replaceFirst("/+$", "") + "/beamlab-look-" + UUID.randomUUID() + "/";
  }

  /** This look's own. */
  String directory() {
    return prefix;
  }

  /** Applies the steps that write the files, for any {@code most} elements or for all. */
  void attach(OptionalLong most) {
    PCollection<String> all =
        collection
            .apply("Look/Encode", ParDo.of(new Encode<>(coder)))
            .apply(
                "Look/OneWindow",
                Window.<String>into(new GlobalWindows())
                    .triggering(DefaultTrigger.of())
                    .withAllowedLateness(Duration.ZERO)
                    .discardingFiredPanes());
    PCollection<String> lines =
        most.isPresent() ? all.apply("Look/Some", Sample.any(most.getAsLong())) : all;
    lines.apply("Look/Rows", TextIO.write().to(prefix + "rows"));
    lines
        .apply("Look/Count", Count.globally())
        .apply("Look/Format", ToString.elements())
        .apply("Look/Total", TextIO.write().to(prefix + "count").withoutSharding());
  }

  /** Gives each element to {@code reader}, then throws unless that was all of them. */
  void read(Consumer<WindowedValue<T>> reader) throws IOException {
    List<String> promised = new ArrayList<>();
    lines("count", promised::add);
    long[] found = {0};
    lines(
        "rows",
        line -> {
          reader.accept(CoderUtils.decodeFromByteArray(coder, Base64.getDecoder().decode(line)));
          found[0]++;
        });
    if (!promised.equals(List.of(Long.toString(found[0])))) {
      throw new SessionError(
          "The job ended, but its rows did not all come back: %s of %s are at %s*."
              .formatted(
                  found[0], promised.isEmpty() ? "an unknown number" : promised.get(0), prefix),
          "Give a --tempLocation that the workers and this session can both reach.");
    }
  }

  /** Also those that a job which did not finish left under temporary names. */
  void delete() throws IOException {
    ResourceId directory = FileSystems.matchNewResource(prefix, true);
    if (directory.getScheme().equals("file")) {
      FileUtils.deleteDirectory(new File(directory.toString()));
    } else {
      FileSystems.delete(files("*"), StandardMoveOptions.IGNORE_MISSING_FILES);
    }
  }

  private void lines(String kind, IOConsumer<String> each) throws IOException {
    for (ResourceId file : files(kind)) {
      try (BufferedReader in =
          new BufferedReader(Channels.newReader(FileSystems.open(file), UTF_8))) {
        for (String line = in.readLine(); line != null; line = in.readLine()) {
          each.accept(line);
        }
      }
    }
  }

  private List<ResourceId> files(String kind) throws IOException {
    return FileSystems.match(prefix + kind + "*", EmptyMatchTreatment.ALLOW).metadata().stream()
        .map(MatchResult.Metadata::resourceId)
        .sorted(Comparator.comparing(ResourceId::toString))
        .toList();
  }

  /** Public for the invoker that Beam generates. */
  public static final class Encode<T> extends DoFn<T, String> {
    private static final long serialVersionUID = 1;

    private final Coder<WindowedValue<T>> coder;

    Encode(Coder<WindowedValue<T>> coder) {
      this.coder = coder;
    }

    @ProcessElement
    public void process(ProcessContext c, BoundedWindow window) throws CoderException {
      WindowedValue<T> whole = WindowedValues.of(c.element(), c.timestamp(), window, c.pane());
      c.output(Base64.getEncoder().encodeToString(CoderUtils.encodeToByteArray(coder, whole)));
    }
  }
}
