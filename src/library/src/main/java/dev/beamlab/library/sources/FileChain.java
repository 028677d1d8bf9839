package dev.beamlab.library.sources;

import static org.apache.commons.lang3.Validate.isTrue;

import dev.beamlab.library.sources.Arrivals.Polling;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.beam.sdk.transforms.PTransform;
import org.apache.beam.sdk.transforms.ParDo;
import org.apache.beam.sdk.transforms.Partition;
import org.apache.beam.sdk.transforms.Partition.PartitionFn;
import org.apache.beam.sdk.transforms.SerializableFunction;
import org.apache.beam.sdk.values.PBegin;
import org.apache.beam.sdk.values.PCollection;
import org.joda.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * Stages that hand files on from bucket to bucket, as a row of Cloud Functions would, in one job.
 *
 * <pre>{@code
 * FileChain chain =
 *     Sources.chain("gs://raw")
 *         .then("Trim", "gs://clean", line -> line.strip())
 *         .then("Shout", "gs://loud", line -> line.toUpperCase());
 * p.apply(chain.separately(rawSubscription, cleanSubscription));
 * }</pre>
 *
 * <p>A file keeps its path below each directory, and is decompressed and compressed again if it
 * ends in .gz or .bz2. Each form gives, by stage, an unbounded collection of the paths written.
 */
public final class FileChain {
  private record Link(String name, String to, FileFunction function) {}

  private final String start;
  private final List<Link> links;

  private FileChain(String start, List<Link> links) {
    this.start = start;
    this.links = links;
  }

  public static FileChain from(String directory) {
    return new FileChain(directory, List.of());
  }

  /** Adds a stage that maps each line of UTF-8 text, and leaves out those mapped to null. */
  public FileChain then(
      String name, String directory, SerializableFunction<String, @Nullable String> eachLine) {
    return then(name, directory, Stage.eachLine(eachLine));
  }

  /** Adds a stage that makes a file in {@code directory} from each file of the stage before. */
  public FileChain then(String name, String directory, FileFunction function) {
    boolean unique = links.stream().noneMatch(link -> link.name.equals(name));
    isTrue(unique, "Two stages are named %s. Rename one.", name);
    Stream<Link> added = Stream.of(new Link(name, directory, function));
    return new FileChain(start, Stream.concat(links.stream(), added).toList());
  }

  /** Drives each stage by its own subscription to the notifications of the bucket that it reads. */
  public PTransform<PBegin, NamedCollections<String>> separately(String... subscriptions) {
    List<String> paths = List.of(subscriptions);
    isTrue(
        paths.size() == links.size() && Set.copyOf(paths).size() == links.size(),
        "separately needs a different subscription for each of the %d stages, and got %s. To"
            + " share subscriptions, use merged.",
        links.size(),
        paths);
    return new Form(
        this,
        input -> {
          List<PCollection<String>> arrivals = new ArrayList<>();
          for (int i = 0; i < links.size(); i++) {
            String step = "ArrivalsFor" + links.get(i).name;
            arrivals.add(input.apply(step, Arrivals.notifiedBy(List.of(paths.get(i)))));
          }
          return arrivals;
        });
  }

  /** Merges the notifications of any number of subscriptions, then splits them among the stages. */
  public PTransform<PBegin, NamedCollections<String>> merged(String... subscriptions) {
    Arrivals arrivals = Arrivals.notifiedBy(List.of(subscriptions));
    return new Form(this, input -> split(input.apply("Arrivals", arrivals)));
  }

  /** Needs no Pub/Sub: lists the directories, and starts with the files that are there already. */
  public Watched watching() {
    return new Watched(this, Polling.DEFAULT);
  }

  @Override
  public String toString() {
    StringBuilder text = new StringBuilder(start);
    links.forEach(link -> text.append(" -> ").append(link.name).append(" -> ").append(link.to));
    return text.toString();
  }

  private List<PCollection<String>> split(PCollection<String> arrivals) {
    List<String> inputs = inputs();
    // The last part takes the files that no stage reads, such as the results of the last stage.
    PartitionFn<String> stageOf =
        (path, count) -> (int) inputs.stream().takeWhile(input -> !path.startsWith(input)).count();
    return arrivals
        .apply("Split", Partition.of(inputs.size() + 1, stageOf))
        .getAll()
        .subList(0, inputs.size());
  }

  private List<String> inputs() {
    return List.copyOf(directories().subList(0, links.size()));
  }

  /** The first stage's input, and then each stage's output. */
  private List<String> directories() {
    isTrue(!links.isEmpty(), "The chain has no stages. Add one with then(...).");
    List<String> all =
        Stream.concat(Stream.of(start), links.stream().map(Link::to))
            .map(Patterns::directory)
            .toList();
    for (int i = 0; i < all.size(); i++) {
      for (int j = 0; j < all.size(); j++) {
        isTrue(
            i == j || !all.get(i).startsWith(all.get(j)),
            "%s is within %s, so a stage could take its own results or overwrite its input."
                + " Give each stage a directory apart from the others.",
            all.get(i),
            all.get(j));
      }
    }
    return all;
  }

  private static class Form extends VariableShape<NamedCollections<String>> {
    final transient FileChain chain;
    private final transient Function<PBegin, List<PCollection<String>>> arrivalsByStage;

    Form(FileChain chain, Function<PBegin, List<PCollection<String>>> arrivalsByStage) {
      super("Sources.Chain");
      this.chain = chain;
      this.arrivalsByStage = arrivalsByStage;
    }

    @Override
    final NamedCollections<String> shape(PBegin input) {
      List<String> directories = chain.directories();
      List<PCollection<String>> arrivals = arrivalsByStage.apply(input);
      Map<String, PCollection<String>> written = new LinkedHashMap<>();
      for (int i = 0; i < chain.links.size(); i++) {
        Link link = chain.links.get(i);
        Stage stage = new Stage(directories.get(i), directories.get(i + 1), link.function);
        written.put(link.name, arrivals.get(i).apply(link.name, ParDo.of(stage)));
      }
      return new NamedCollections<>(input.getPipeline(), written);
    }
  }

  /** The form that lists directories. */
  public static final class Watched extends Form {
    private final Polling polling;

    private Watched(FileChain chain, Polling polling) {
      super(
          chain,
          input -> {
            List<String> inputs = chain.inputs();
            return chain.split(input.apply("Arrivals", new Arrivals.Watching(inputs, polling)));
          });
      this.polling = polling;
    }

    /** As {@link Arrivals.Watching#every(Duration)}. */
    public Watched every(Duration interval) {
      return every(interval, Polling.DEFAULT.slowest());
    }

    /** As {@link Arrivals.Watching#every(Duration, Duration)}. */
    public Watched every(Duration interval, Duration slowest) {
      return new Watched(chain, polling.every(interval, slowest));
    }

    /** Ends once nothing has arrived for so long, which must be longer than any stage takes. */
    public Watched untilQuietFor(Duration quiet) {
      return new Watched(chain, polling.untilQuietFor(quiet));
    }
  }
}
