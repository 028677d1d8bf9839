package dev.beamlab.examples;

import dev.beamlab.library.Print;
import dev.beamlab.library.Sources;
import dev.beamlab.library.sources.FileChain;
import java.util.Locale;
import org.apache.beam.sdk.Pipeline;
import org.apache.beam.sdk.options.Default;
import org.apache.beam.sdk.options.Description;
import org.apache.beam.sdk.options.Validation;

/** Trims each file that lands in one bucket into a second, and from there capitalises it. */
public final class BucketChain {
  private BucketChain() {}

  /** How the stages learn of new files. */
  public enum Form {
    SEPARATE,
    MERGED,
    WATCH
  }

  @Description("Options for BucketChain.")
  public interface ChainOptions extends StreamOptions {
    @Description("Three buckets or directories, separated by commas: raw, trimmed and capitalised.")
    @Validation.Required
    String[] getBuckets();

    void setBuckets(String[] value);

    @Description("SEPARATE takes a subscription a stage, MERGED any number, and WATCH none.")
    @Default.Enum("WATCH")
    Form getForm();

    void setForm(Form value);

    @Description("Subscriptions to the notifications of the first two buckets.")
    String[] getSubscriptions();

    void setSubscriptions(String[] value);
  }

  public static void main(String[] args) {
    CommandLine.parse(args, ChainOptions.class).ifPresent(BucketChain::run);
  }

  private static void run(ChainOptions options) {
    String[] buckets = options.getBuckets();
    String[] subscriptions = options.getSubscriptions();
    if (buckets.length != 3 || (subscriptions == null) != (options.getForm() == Form.WATCH)) {
      throw new IllegalArgumentException(
          "Give three --buckets, and --subscriptions with --form=SEPARATE or --form=MERGED.");
    }
    FileChain chain =
        Sources.chain(buckets[0])
            .then("Trim", buckets[1], line -> line.isBlank() ? null : line.strip())
            .then("Capitalise", buckets[2], line -> line.toUpperCase(Locale.ROOT));

    Pipeline p = Pipeline.create(options);
    p.apply(
            switch (options.getForm()) {
              case SEPARATE -> chain.separately(subscriptions);
              case MERGED -> chain.merged(subscriptions);
              case WATCH -> chain.watching();
            })
        .forEach(
            (stage, files) ->
                files.apply("Print " + stage, Print.elements().withPrefix(stage + " wrote ")));
    StreamOptions.run(p);
  }
}
