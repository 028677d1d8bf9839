package dev.beamlab.session.cache;

import dev.beamlab.bridge.Hierarchy;
import dev.beamlab.code.Contents;
import dev.beamlab.code.Holders;
import dev.beamlab.code.Piece;
import dev.beamlab.code.ReachableCode;
import dev.beamlab.session.host.Screen;
import dev.beamlab.session.steps.Slice;
import dev.beamlab.session.steps.Step;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.beam.sdk.runners.TransformHierarchy.Node;
import org.apache.beam.sdk.transforms.PTransform;
import org.apache.beam.sdk.values.PCollection;

/** A session's kept collections. Each is checked against all it came from whenever it is used. */
public final class Caches implements Slice.Shortcuts, AutoCloseable {
  private record Kept(
      String name, Store store, Slice source, Map<String, String> inputs, FileStamps files) {}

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
      Map<String, String> inputs = fingerprint(source);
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
      kept.put(collection, new Kept(name, store, source, inputs, files));
      whole = true;
    } finally {
      if (!whole) {
        store.close();
      }
    }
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
    Map<String, String> now = fingerprint(entry.source());
    return Stream.concat(entry.inputs().keySet().stream(), now.keySet().stream())
        .filter(input -> !Objects.equals(now.get(input), entry.inputs().get(input)))
        .findFirst()
        .map(input -> input + " changed");
  }

  /** The code and variables that the steps reach, and the state of the functions they hold. */
  private Map<String, String> fingerprint(Slice source) {
    Set<Piece> code = new LinkedHashSet<>();
    Map<String, String> held = new LinkedHashMap<>();
    for (Step step : source.steps()) {
      code.addAll(step.code());
      step.oldDefinitions(holders).forEach(name -> held.put(name, "declared again"));
      for (Node node : Hierarchy.flatten(step.node())) {
        if (source.contains(node) && Hierarchy.parts(node).isEmpty()) {
          Set<Piece> own = new LinkedHashSet<>();
          String state = Contents.digest(node.getTransform(), own);
          // Beam's own objects fill in fields as they are used; only the session's can be edited.
          if (!own.isEmpty()) {
            held.merge("a value held by step " + step, state, String::concat);
          }
        }
      }
    }
    Map<String, String> inputs =
        new LinkedHashMap<>(new ReachableCode(holders, code).fingerprint());
    inputs.putAll(held);
    inputs.put("a pipeline option", Integer.toString(source.pipeline().getOptions().revision()));
    return inputs;
  }
}
