package dev.beamlab.remote;

import dev.beamlab.bridge.OptionValues;
import dev.beamlab.session.errors.SessionError;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.beam.sdk.options.ApplicationNameOptions;
import org.apache.beam.sdk.options.PipelineOptions;
import org.apache.beam.sdk.options.PipelineOptionsFactory;
import org.jspecify.annotations.Nullable;

/**
 * The options of one submission: a copy, because runners write in what they are given. Beam copies
 * options only through JSON, which drops credentials, and cannot say which were set.
 */
record RunnerOptions(PipelineOptions options) {
  private static final String OF_ONE_OBJECT = "optionsId";

  /** Those given in {@code args}, and for the rest, those that were set on {@code base}. */
  static RunnerOptions of(PipelineOptions base, String... args) {
    if (Arrays.stream(args).anyMatch(arg -> arg.matches("--help(=.*)?"))) {
      // Beam's own answer ends the JVM.
      throw new SessionError("--help runs nothing.", "help(\"submit\") shows the usual arguments.");
    }
    RunnerOptions from = new RunnerOptions(base);
    List<Class<? extends PipelineOptions>> own = from.ownInterfaces();
    Class<? extends PipelineOptions> widest =
        own.stream().reduce((a, b) -> b.isAssignableFrom(a) ? a : b).orElse(PipelineOptions.class);
    RunnerOptions copy = new RunnerOptions(PipelineOptionsFactory.fromArgs(args).as(widest));
    own.forEach(copy.options::as);
    Map<String, @Nullable Object> inherited = from.given();
    if (Arrays.stream(args).noneMatch(arg -> arg.startsWith("--appName="))) {
      copy.set("appName", base.as(ApplicationNameOptions.class).getAppName());
    }
    inherited.forEach(copy::setDefault);
    return copy;
  }

  /** Every option that was set, rather than left to its default. */
  Map<String, @Nullable Object> given() {
    Map<String, @Nullable Object> given = OptionValues.given(options);
    given.remove(OF_ONE_OBJECT);
    return given;
  }

  /** An option's value as text, if it was set. */
  Optional<String> given(String name) {
    return Optional.ofNullable(given().get(name))
        .map(String::valueOf)
        .filter(text -> !text.isEmpty());
  }

  /** Sets an option by name, so that the interface which declares it need not be compiled in. */
  void set(String name, @Nullable Object value) {
    OptionValues.set(options, name, value);
  }

  void setDefault(String name, @Nullable Object value) {
    if (!given().containsKey(name)) {
      set(name, value);
    }
  }

  /** The interfaces that these options have been seen as, and that Beam does not know already. */
  private List<Class<? extends PipelineOptions>> ownInterfaces() {
    List<Class<? extends PipelineOptions>> own = new ArrayList<>(OptionValues.interfaces(options));
    own.removeAll(PipelineOptionsFactory.getRegisteredOptions());
    return own;
  }
}
