package dev.beamlab.session.steps;

import dev.beamlab.bridge.Hierarchy;
import dev.beamlab.code.HeldCode;
import dev.beamlab.code.Holders;
import dev.beamlab.code.Origin;
import dev.beamlab.code.Piece;
import dev.beamlab.code.ReachableCode;
import dev.beamlab.code.UserCode;
import dev.beamlab.code.journal.AppliedStep;
import dev.beamlab.views.Types;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.apache.beam.sdk.coders.VoidCoder;
import org.apache.beam.sdk.runners.TransformHierarchy.Node;
import org.apache.beam.sdk.transforms.PTransform;
import org.apache.beam.sdk.values.PCollection;
import org.jspecify.annotations.Nullable;

/** One top-level {@code apply}. Once replaced, only the collections it made keep it alive. */
public final class Step implements AppliedStep {
  /** The step that made a collection, and the primitive inside it that did. */
  public record Producer(Step step, Node node) {
    public static Optional<Producer> of(PCollection<?> collection) {
      return Optional.ofNullable((Producer) Hierarchy.noteOn(collection));
    }
  }

  /** Stands for a collection and for the same output of whatever replaces its step. */
  record Input(Object lineage, int position) {
    static Input of(PCollection<?> collection) {
      return Producer.of(collection)
          .map(Producer::step)
          .map(step -> new Input(step.lineage, step.outputs().indexOf(collection)))
          .orElse(new Input(collection, 0));
    }
  }

  private final Node node;
  private final Application application;
  private final Object lineage;
  private final long sequence;
  private final Set<Step> parents = new LinkedHashSet<>();
  private final Set<Piece> code = new LinkedHashSet<>();

  /** Code that has already run to build this step, so that editing it changes nothing here. */
  private final Map<Piece, String> builders = new LinkedHashMap<>();

  private final Map<Node, HeldCode> held = new LinkedHashMap<>();
  private final Holders holders;
  private final Optional<String> destination;
  private boolean replaced;
  private String profile = "";

  /**
   * What is known of an {@code apply} before it is made; {@code name} only if the user gave one.
   */
  record Application(@Nullable String name, List<Input> inputs, Origin origin) {}

  Step(
      Node node,
      long sequence,
      Application application,
      @Nullable Step successorOf,
      Holders holders) {
    this.sequence = sequence;
    this.node = node;
    this.holders = holders;
    this.application = application;
    this.lineage = successorOf == null ? new Object() : successorOf.lineage;
    this.destination = Destinations.of(node);
    Set<Piece> built = new LinkedHashSet<>(callers());
    for (Node part : Hierarchy.flatten(node)) {
      part.getInputs()
          .values()
          .forEach(in -> Producer.of(in).ifPresent(p -> parents.add(p.step())));
      PTransform<?, ?> transform = Objects.requireNonNull(part.getTransform());
      if (Hierarchy.parts(part).isEmpty()) {
        held.put(part, HeldCode.in(transform));
      } else if (UserCode.is(transform.getClass())) {
        built.add(new Piece(transform.getClass().getName(), "expand"));
        built.add(new Piece(transform.getClass().getName(), "<init>"));
      }
    }
    held.values().forEach(each -> code.addAll(each.code()));
    outputs().stream()
        .filter(Types::hasCoder)
        .forEach(output -> code.addAll(HeldCode.in(output.getCoder()).code()));
    code.stream()
        .filter(piece -> piece.method() == null)
        .forEach(type -> built.add(new Piece(type.className(), "<init>")));
    built.stream().filter(Piece::isNamed).forEach(p -> builders.put(p, p.digest(holders)));
  }

  /** The session's methods between the prompt and this {@code apply}. */
  private static List<Piece> callers() {
    return StackWalker.getInstance()
        .walk(
            frames ->
                frames
                    .filter(frame -> Holders.isSnippet(frame.getClassName()))
                    .map(frame -> new Piece(frame.getClassName(), frame.getMethodName()))
                    .toList());
  }

  /** Names in quotes, the first few of many. */
  public static String names(Collection<Step> steps) {
    String few = steps.stream().limit(5).map(Step::toString).collect(Collectors.joining(", "));
    return steps.size() > 5 ? few + " and " + (steps.size() - 5) + " more" : few;
  }

  @Override
  public String name() {
    return node.getFullName();
  }

  public Node node() {
    return node;
  }

  public List<PCollection<?>> outputs() {
    return List.copyOf(node.getOutputs().values());
  }

  /** The steps whose collections this one reads, side inputs included. */
  public Set<Step> parents() {
    return parents;
  }

  /** Orders steps as they were applied, which puts each after its parents. */
  public long sequence() {
    return sequence;
  }

  /** The user's classes and functions that this step and its outputs' coders hold. */
  public Set<Piece> code() {
    return code;
  }

  /** Names the declarations that have changed in a way that this step cannot follow. */
  public Set<String> oldDefinitions() {
    Set<String> names = ReachableCode.quickly(holders, code).superseded();
    builders.forEach(
        (piece, digest) -> {
          if (holders.isSuperseded(piece.className()) || !piece.digest(holders).equals(digest)) {
            names.add(piece.describe());
          }
        });
    return names;
  }

  /** Whether the step is there for its effect, so that leaving it out would lose something. */
  @Override
  public boolean isWrite() {
    return effects(part -> true, ReachableCode::quickly).write().isPresent()
        || outputs().stream().allMatch(o -> Types.hasCoder(o) && o.getCoder() instanceof VoidCoder);
  }

  /** What these parts of it do outside the pipeline, as its code now stands. */
  public StepEffects effects(
      Predicate<Node> parts, BiFunction<Holders, Collection<Piece>, ReachableCode> search) {
    List<Piece> roots = held(parts).stream().flatMap(each -> each.code().stream()).toList();
    return StepEffects.of(this, parts, search.apply(holders, roots).effects());
  }

  /** What the primitives among these parts hold. */
  public List<HeldCode> held(Predicate<Node> parts) {
    return held.keySet().stream().filter(parts).map(held::get).toList();
  }

  public boolean writesFiles() {
    return Destinations.writesFiles(node);
  }

  public boolean isReplaced() {
    return replaced;
  }

  /** Its elements and time in the last profile; empty if there was none. */
  public String profile() {
    return profile;
  }

  public void profile(String summary) {
    profile = summary;
  }

  Application application() {
    return application;
  }

  Optional<String> destination() {
    return destination;
  }

  void markReplaced() {
    replaced = true;
  }

  @Override
  public String toString() {
    return '"' + name() + '"';
  }
}
