package dev.beamlab.session.steps;

import dev.beamlab.bridge.Hierarchy;
import dev.beamlab.code.DeclaredValue;
import dev.beamlab.code.HeldCode;
import dev.beamlab.code.Holders;
import dev.beamlab.code.Origin;
import dev.beamlab.code.Piece;
import dev.beamlab.code.ReachableCode;
import dev.beamlab.code.UserCode;
import dev.beamlab.code.journal.AppliedStep;
import dev.beamlab.views.Types;
import java.lang.ref.WeakReference;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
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
import org.apache.beam.sdk.Pipeline;
import org.apache.beam.sdk.coders.VoidCoder;
import org.apache.beam.sdk.runners.TransformHierarchy.Node;
import org.apache.beam.sdk.transforms.PTransform;
import org.apache.beam.sdk.values.PCollection;
import org.apache.beam.sdk.values.PInput;
import org.apache.beam.sdk.values.POutput;
import org.apache.beam.sdk.values.PValues;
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
  private final PInput input;

  /** Weak, since the history finds a sink's step by it. */
  private WeakReference<POutput> output = new WeakReference<>(null);

  private List<DeclaredValue> reads = List.of();
  private @Nullable Step successor;
  private boolean repeats;
  private boolean hasKey = true;
  private boolean outlivesItsName;
  private boolean replaced;
  private String profile = "";

  /**
   * What is known of an {@code apply} before it is made; {@code name} only if the user gave one.
   */
  record Application(
      @Nullable String name, List<Input> inputs, Origin origin, List<Piece> callers) {
    /** Whether one of the user's own methods makes it, and not the snippet itself. */
    boolean isInMethod() {
      return callers.stream().anyMatch(Piece::isNamed);
    }
  }

  Step(
      Node node,
      long sequence,
      Application application,
      PInput input,
      @Nullable Object lineage,
      Holders holders) {
    this.input = input;

    this.sequence = sequence;
    this.node = node;
    this.holders = holders;
    this.application = application;
    this.lineage = lineage == null ? new Object() : lineage;
    this.destination = Destinations.of(node);
    Set<Piece> built = new LinkedHashSet<>(application.callers());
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
  static List<Piece> callers() {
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
    return quoted(steps.stream().map(Step::name).toList());
  }

  public static String quoted(List<String> names) {
    String few = names.stream().limit(5).collect(Collectors.joining("\", \"", "\"", "\""));
    return names.size() > 5 ? few + " and " + (names.size() - 5) + " more" : few;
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

  @Override
  public Pipeline pipeline() {
    return input.getPipeline();
  }

  /** What it was applied to. */
  public PInput input() {
    return input;
  }

  @Override
  public Set<Step> parents() {
    return parents;
  }

  /** The steps whose collections its transform holds, as side inputs are held. */
  public Set<Step> otherParents() {
    Collection<PCollection<?>> given = PValues.expandInput(input).values();
    return Hierarchy.flatten(node).stream()
        .flatMap(part -> part.getInputs().values().stream())
        .filter(read -> !given.contains(read))
        .flatMap(read -> Producer.of(read).stream().map(Producer::step))
        .filter(maker -> !maker.equals(this))
        .collect(Collectors.toSet());
  }

  /** All the steps that it is built on. */
  public Set<Step> ancestors() {
    return withAncestors(parents);
  }

  static Set<Step> withAncestors(Collection<Step> steps) {
    Set<Step> found = new LinkedHashSet<>();
    Deque<Step> pending = new ArrayDeque<>(steps);
    while (!pending.isEmpty()) {
      Step step = pending.remove();
      if (found.add(step)) {
        pending.addAll(step.parents);
      }
    }
    return found;
  }

  /** The step that now stands for it, which is itself until it is replaced by one. */
  public Step latest() {
    Step latest = this;
    while (latest.successor != null) {
      latest = latest.successor;
    }
    return latest;
  }

  /** What another step gave in the place of something that this one gave. */
  @SuppressWarnings("unchecked") // The classes are the same.
  public <T extends POutput> Optional<T> counterpart(T given, Step other) {
    int position = outputs().indexOf(given);
    POutput result =
        position >= 0 && outputs().size() == other.outputs().size()
            ? other.outputs().get(position)
            : gave(given) ? other.output.get() : null;
    return Optional.ofNullable(result)
        .filter(it -> it.getClass() == given.getClass())
        .map(it -> (T) it);
  }

  /** Whether its {@code apply} returned this, or a collection of its own. */
  boolean gave(@Nullable Object value) {
    return value instanceof POutput it && (it.equals(output.get()) || outputs().contains(it));
  }

  public boolean isOfRun(Origin origin) {
    return application.origin().run().equals(origin.run());
  }

  public boolean isOfRun(Step other) {
    return isOfRun(other.application.origin());
  }

  /** Whether it stands for a step of an earlier pipeline, or was typed like one of these. */
  public boolean repeats(List<Step> earlier) {
    String key = application.origin().key();
    return repeats
        || earlier.stream().anyMatch(it -> !it.pipeline().equals(pipeline()) && it.hasKey(key));
  }

  /** The variables that its snippet read, where the host gives no source. */
  public List<DeclaredValue> reads() {
    return reads;
  }

  public void reads(List<DeclaredValue> variables) {
    reads = variables;
  }

  /** Orders steps as they were applied, which puts each after its parents. */
  public long sequence() {
    return sequence;
  }

  @Override
  public Set<Piece> code() {
    return code;
  }

  @Override
  public Set<String> oldDefinitions() {
    return oldDefinitions(piece -> true);
  }

  /** Whether any of these has an old definition, in one search of their code. */
  public static boolean anyIsOld(List<Step> steps) {
    List<Piece> code = steps.stream().flatMap(step -> step.code.stream()).toList();
    return steps.stream().anyMatch(step -> !step.oldBuilders(piece -> true).isEmpty())
        || (!code.isEmpty()
            && !ReachableCode.quickly(steps.get(0).holders, code).superseded().isEmpty());
  }

  /** Whether expanding its transform again would give today's step. */
  public boolean canExpandAgain() {
    return oldDefinitions(piece -> !"expand".equals(piece.method())).isEmpty();
  }

  private Set<String> oldDefinitions(Predicate<Piece> matters) {
    Set<String> names = ReachableCode.quickly(holders, code).superseded();
    names.addAll(oldBuilders(matters));
    return names;
  }

  private Set<String> oldBuilders(Predicate<Piece> matters) {
    Set<String> names = new LinkedHashSet<>();
    builders.forEach(
        (piece, digest) -> {
          if (holders.isSuperseded(piece.className())
              || (matters.test(piece) && !piece.digest(holders).equals(digest))) {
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

  public boolean writesByWindow() {
    return Destinations.isWindowed(node);
  }

  public boolean writesFiles() {
    return Destinations.writesFiles(node);
  }

  @Override
  public boolean isReplaced() {
    return replaced;
  }

  @Override
  public boolean outlivesItsName() {
    return outlivesItsName;
  }

  @Override
  public void retire() {
    History.of(pipeline()).remove(this);
  }

  /** Its elements and time in the last profile; empty if there was none. */
  public String profile() {
    return profile;
  }

  public void profile(String summary) {
    profile = summary;
  }

  Object lineage() {
    return lineage;
  }

  Application application() {
    return application;
  }

  @Override
  public Optional<String> destination() {
    return destination;
  }

  boolean hasKey(String key) {
    return hasKey && application.origin().key().equals(key);
  }

  /** It stays though its variable has been declared again, so no later declaration replaces it. */
  void loseKey(boolean outlives) {
    hasKey = false;
    outlivesItsName = outlives;
  }

  void returned(POutput value) {
    output = new WeakReference<>(value);
  }

  void succeededBy(Step step) {
    successor = outlivesItsName ? null : step;
    step.repeats = repeats || !pipeline().equals(step.pipeline());
  }

  void markReplaced() {
    replaced = true;
  }

  @Override
  public String toString() {
    return '"' + name() + '"';
  }
}
