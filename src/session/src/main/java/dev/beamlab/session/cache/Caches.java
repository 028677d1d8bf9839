package dev.beamlab.session.cache;

import dev.beamlab.code.Fingerprint;
import dev.beamlab.code.HeldCode;
import dev.beamlab.code.Holders;
import dev.beamlab.code.Piece;
import dev.beamlab.code.ReachableCode;
import dev.beamlab.session.host.Screen;
import dev.beamlab.session.steps.Slice;
import dev.beamlab.session.steps.Step;
import dev.beamlab.session.steps.StepEffects;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.beam.sdk.transforms.PTransform;
import org.apache.beam.sdk.values.PCollection;
import org.jspecify.annotations.Nullable;

/** A session's kept collections. Each is checked against all it came from whenever it is used. */
public final class Caches implements Slice.Shortcuts, AutoCloseable {
  private record Kept(
      String name,
      Store store,
      Slice source,
      Map<String, List<Fingerprint>> inputs,
      FileStamps files,
      Optional<String> doubt) {}

  private final Holders holders;
  private final Screen screen;
  private final Map<PCollection<?>, Kept> kept = new LinkedHashMap<>();

  public Caches(Holders holders, Screen screen) {
    this.holders = holders;
    this.screen = screen;
  }

  /**
   * Keeps what {@code fill} puts in {@code store}, unless it throws. It must report the files that
   * it reads.
   */
  public synchronized void keep(
      PCollection<?> collection, String name, Store store, Consumer<FileStamps> fill) {
    boolean whole = false;
    try {
      Slice source = Slice.of(collection, Slice.Shortcuts.NONE);
      Map<String, List<Fingerprint>> inputs = fingerprint(source);
      FileStamps files = new FileStamps();
      fill.accept(files);
      store.seal();
      kept.forEach(
          (other, upstream) -> {
            if (source.collections().contains(other)) {
              files.include(upstream.files());
            }
          });
      remove(collection);
      kept.put(
          collection,
          new Kept(
              name,
              store,
              source,
              inputs,
              files,
              collection.isBounded() == PCollection.IsBounded.BOUNDED
                  ? doubt(source)
                  : Optional.empty()));
      whole = true;
    } finally {
      if (!whole) {
        store.close();
      }
    }
  }

  public synchronized boolean keeps(PCollection<?> collection) {
    return kept.containsKey(collection);
  }

  /** Stops keeping a collection, and says whether it was kept. */
  public synchronized boolean remove(PCollection<?> collection) {
    Kept gone = kept.remove(collection);
    if (gone != null) {
      gone.store().close();
    }
    return gone != null;
  }

  /** A source of the kept elements, if they are still today's. */
  @Override
  public synchronized Optional<PTransform<?, ?>> apply(PCollection<?> collection) {
    Kept entry = kept.get(collection);
    if (entry == null) {
      return Optional.empty();
    }
    Optional<String> change =
        replacedStep(entry)
            .or(() -> changedInput(entry))
            .or(() -> entry.files().changed().map(files -> "the files at " + files + " changed"));
    change.ifPresent(why -> drop(collection, entry, why));
    return change.isPresent() ? Optional.empty() : Optional.of(entry.store().replay());
  }

  /**
   * Why a kept collection may differ from what its steps would give now, though nothing is seen to
   * have changed. A recording has no such doubt, since it claims only to be what was recorded.
   */
  public synchronized Optional<String> doubt(PCollection<?> collection) {
    return Optional.ofNullable(kept.get(collection)).flatMap(Kept::doubt);
  }

  private static Optional<String> doubt(Slice source) {
    for (Step step : source.steps()) {
      StepEffects effects = step.effects(source::contains, ReachableCode::inSession);
      Optional<String> why =
          effects
              .write()
              .or(
                  () ->
                      effects
                          .outsideRead()
                          .map(call -> "uses " + call + ", which may give something else by now"));
      if (why.isPresent()) {
        return Optional.of("step " + step + " " + why.get());
      }
    }
    return Optional.empty();
  }

  /** What the user calls a kept collection. */
  public synchronized String nameOf(PCollection<?> collection) {
    return Objects.requireNonNull(kept.get(collection)).name();
  }

  /** Drops at once each collection that a replaced step led to. */
  public synchronized void stepsReplaced() {
    new LinkedHashMap<>(kept)
        .forEach(
            (collection, entry) ->
                replacedStep(entry).ifPresent(why -> drop(collection, entry, why)));
  }

  @Override
  public synchronized void close() {
    List.copyOf(kept.keySet()).forEach(this::remove);
  }

  private void drop(PCollection<?> collection, Kept entry, String why) {
    remove(collection);
    screen.notice("Dropped the cache of " + entry.name() + ": " + why + ".");
  }

  private static Optional<String> replacedStep(Kept entry) {
    return entry.source().steps().stream()
        .filter(Step::isReplaced)
        .findFirst()
        .map(step -> "step " + step + " was replaced");
  }

  private Optional<String> changedInput(Kept entry) {
    Map<String, List<Fingerprint>> now = fingerprint(entry.source());
    return Stream.concat(entry.inputs().keySet().stream(), now.keySet().stream())
        .flatMap(input -> change(input, entry.inputs().get(input), now.get(input)).stream())
        .findFirst();
  }

  private static Optional<String> change(
      String input, @Nullable List<Fingerprint> before, @Nullable List<Fingerprint> now) {
    if (now != null && now.stream().anyMatch(each -> each.sight() == Fingerprint.Sight.PARTIAL)) {
      return Optional.of(
          input
              + " holds something whose changes cannot be seen, such as an open file or a connection");
    }
    return Objects.equals(before, now) ? Optional.empty() : Optional.of(input + " changed");
  }

  /** The code and variables that the steps reach, and the state of the functions they hold. */
  private Map<String, List<Fingerprint>> fingerprint(Slice source) {
    Set<Piece> code = source.code();
    code.addAll(
        HeldCode.in(source.collections().stream().map(PCollection::getCoder).toArray()).code());
    ReachableCode reach = ReachableCode.inSession(holders, code);
    Map<String, @Nullable Object> values = new LinkedHashMap<>();
    for (Step step : source.steps()) {
      step.oldDefinitions().forEach(name -> values.put(name + "'s declaration", true));
      values.put(
          "a value held by step " + step,
          step.held(source::contains).stream().map(HeldCode::objects).toList());
    }
    values.putAll(reach.effects().settings());
    values.put("a pipeline option", source.pipeline().getOptions().revision());
    Map<String, List<Fingerprint>> inputs = new LinkedHashMap<>(reach.fingerprints());
    values.forEach((name, value) -> inputs.put(name, List.of(Fingerprint.of(value))));
    return inputs;
  }
}
