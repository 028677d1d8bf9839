package dev.beamlab.session.errors;

import dev.beamlab.code.Holders;
import dev.beamlab.code.ReachableCode;
import dev.beamlab.code.UserCode;
import dev.beamlab.session.steps.Step;
import dev.beamlab.views.Types;
import dev.beamlab.views.Values;
import dev.beamlab.views.text.Text;
import java.io.FileNotFoundException;
import java.io.NotSerializableException;
import java.lang.ref.WeakReference;
import java.lang.reflect.Field;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.beam.sdk.coders.Coder;
import org.apache.beam.sdk.transforms.Create;
import org.apache.beam.sdk.transforms.DoFn;
import org.apache.beam.sdk.transforms.PTransform;
import org.apache.beam.sdk.transforms.ParDo;
import org.apache.beam.sdk.values.PCollection;
import org.apache.beam.sdk.values.PCollectionView;
import org.apache.beam.sdk.values.PInput;
import org.apache.beam.sdk.values.PValues;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.jspecify.annotations.Nullable;

/** Explains a session's failures, and keeps the last one's full trace. */
public final class Explainer {
  /** Where a run failed: the full name of a step or of a part of one, and the element if known. */
  public record Site(String step, boolean hasElement, @Nullable Object element) {}

  private static final String FULL_TRACE = "Full trace: lastError()";
  private static final String PASS_SIDE_INPUT =
      "Fix: apply the step again with this after ParDo.of(...):\n  ";
  private static final Pattern SIDE_INPUT_TAG = Pattern.compile("with the tag (.*), but no such");
  private static final Pattern UNKNOWN_OPTION =
      Pattern.compile(
          "missing a property named '([^']+)'\\.(?: Did you mean (?:'|one of \\[)([^'\\],?]+))?");

  private static final Pattern NO_MATCH =
      Pattern.compile("No files (?:matched|found for) spec: (.*?)(?: in working directory .*)?$");

  private final Holders holders;
  private final CoderAdvice coders;
  private volatile WeakReference<Throwable> last = new WeakReference<>(null);
  private volatile String lastTrace = "Nothing has failed yet.";

  public Explainer(Holders holders) {
    this.holders = holders;
    this.coders = new CoderAdvice(holders);
  }

  public String lastTrace() {
    return lastTrace;
  }

  /** Explains whatever ended a snippet. */
  public Explanation uncaught(Throwable thrown) {
    if (thrown instanceof SessionError explained) {
      return explained.explanation();
    }
    Causes causes = remember(thrown);
    return new Explanation(causes.summary(""), causes.userFrames(holders.loader()), FULL_TRACE);
  }

  public Explanation noCoder(PCollection<?> collection) {
    return coders.missing(collection);
  }

  /** Throws now for an {@code @Element} of the wrong type, which Beam would find only in a run. */
  public void checkElementType(PInput input, PTransform<?, ?> transform) {
    DoFn<?, ?> fn = fn(transform);
    if (fn != null && input instanceof PCollection<?> collection && !collection.hasSchema()) {
      ParDo.getDoFnSchemaInformation(fn, collection);
    }
  }

  /** What to throw for a failed {@code apply}: Beam's own exception, unless it is a classic. */
  public RuntimeException applyFailed(
      String name, PInput input, PTransform<?, ?> transform, RuntimeException thrown) {
    Causes causes = Causes.of(thrown);
    String step = '"' + name + '"';
    Collection<PCollection<?>> inputs = PValues.expandInput(input).values();
    Optional<PCollection<?>> uncoded =
        inputs.stream().filter(in -> !Types.hasCoder(in)).findFirst();
    Optional<Coder.NonDeterministicException> key =
        causes.find(Coder.NonDeterministicException.class);
    DoFn<?, ?> fn = fn(transform);
    Matcher sideInput = SIDE_INPUT_TAG.matcher(Causes.message(causes.first()));
    Explanation explanation;
    if (uncoded.isPresent()) {
      explanation = coders.missing(uncoded.get());
    } else if (key.isPresent()) {
      Optional<Coder<?>> coder = inputs.stream().findFirst().map(PCollection::getCoder);
      explanation = coders.nondeterministicKey(step, coder, key.get());
    } else if (causes.saying("that has no elements").isPresent()) {
      explanation =
          Explanation.of(
              "Step " + step + " is an empty Create, so Beam has no value to infer a coder from.",
              "Fix, with the type of your elements:\n  Create.empty(TypeDescriptors.strings())");
    } else if (transform instanceof Create.Values<?> create
        && causes.saying("Unable to infer a coder").isPresent()) {
      explanation = coders.missingInCreate(step, create);
    } else if (causes.saying("cannot be applied to non-bounded PCollection").isPresent()) {
      explanation =
          Explanation.of(
              "Step " + step + " groups a stream that has no windows, so it would wait for ever.",
              "Fix: window it first:\n  "
                  + inputs.stream().findFirst().flatMap(holders::nameOf).orElse("")
                  + ".apply(Window.into(FixedWindows.of(Duration.standardMinutes(1))))");
    } else if (fn != null && causes.saying("Type of @Element must match").isPresent()) {
      explanation = signature(fn, causes);
    } else if (sideInput.find()) {
      String tag = '"' + sideInput.group(1) + '"';
      String view = viewName(holders.variables(), List.of());
      explanation =
          Explanation.of(
              "Step " + step + " reads the side input " + tag + ", which was not passed to it.",
              PASS_SIDE_INPUT + ".withSideInput(" + tag + ", " + view + ")");
    } else {
      remember(thrown).keepOnlyUserFrames(holders.loader());
      return thrown;
    }
    remember(thrown);
    return new SessionError(explanation);
  }

  /** What to throw when Beam rejects a DoFn or command-line options. */
  public RuntimeException rejected(Object subject, RuntimeException thrown) {
    Causes causes = Causes.of(thrown);
    Matcher option = UNKNOWN_OPTION.matcher(Causes.message(causes.first()));
    if (subject instanceof DoFn<?, ?> fn && UserCode.is(fn.getClass())) {
      return new SessionError(signature(fn, remember(thrown)));

    } else if (option.find()) {
      remember(thrown);
      return new SessionError(unknownOption(option.group(1), option.group(2)));
    }
    return thrown;
  }

  /**
   * What to throw when a run of these steps fails.
   *
   * @param keepCause whether callers may catch it for its cause, as they do from {@code p.run()}
   */
  public SessionError runFailed(
      List<Step> steps, Optional<Site> site, Throwable thrown, boolean keepCause) {
    Causes causes = remember(thrown);
    Optional<Step> step = site.flatMap(where -> enclosing(steps, where.step()));
    String subject =
        step.map(Step::toString)
            .or(() -> site.map(where -> '"' + where.step() + '"'))
            .map(name -> "Step " + name)
            .orElse("The pipeline");
    Explanation explanation =
        causes
            .find(NotSerializableException.class)
            .flatMap(e -> steps.stream().flatMap(s -> Captures.explain(s).stream()).findFirst())
            .or(() -> noFile(subject, causes))
            .or(() -> step.flatMap(failed -> assertion(failed, causes)))
            .or(() -> step.flatMap(failed -> sideInput(failed, causes)))
            .orElseGet(
                () ->
                    new Explanation(
                        subject + " failed" + onElement(site) + "\n" + causes.summary("  "),
                        causes.userFrames(holders.loader()),
                        FULL_TRACE));
    if (!keepCause) {
      return new SessionError(explanation)
          .outOfMemory(causes.find(OutOfMemoryError.class).isPresent());
    }
    causes.keepOnlyUserFrames(holders.loader());
    return new SessionError(explanation, causes.first());
  }

  /** The step that a full name lies in. A step's own name may hold slashes. */
  public static Optional<Step> enclosing(List<Step> steps, String fullName) {
    return steps.stream()
        .filter(step -> (fullName + "/").startsWith(step.name() + "/"))
        .reduce((a, b) -> a.name().length() > b.name().length() ? a : b);
  }

  /** Keeps a trace that came from elsewhere for {@code lastError()}. */
  public void remember(String trace) {
    lastTrace = trace.replace("\t", "    ");
    last = new WeakReference<>(null);
  }

  /** What to throw for a failure that Beam's or a service's own words explain best. */
  public SessionError wrap(String text, Throwable thrown, String advice) {
    Causes causes = remember(thrown);
    return new SessionError(
        text + "\n" + causes.summary("  "), (advice + "\n" + FULL_TRACE).strip());
  }

  private Causes remember(Throwable thrown) {
    // The same exception may come by again, on its way out, with its stack cut.
    if (!thrown.equals(last.get())) {
      remember(ExceptionUtils.getStackTrace(thrown));
      last = new WeakReference<>(thrown);
    }
    return Causes.of(thrown);
  }

  private static String onElement(Optional<Site> site) {
    return site.filter(Site::hasElement)
        .map(where -> Values.literal(where.element()).replace("\n", "\\n"))
        .map(text -> " on element " + Text.cut(text, 200))
        .orElse("");
  }

  private static Optional<Explanation> noFile(String subject, Causes causes) {
    return causes
        .find(FileNotFoundException.class)
        .map(missing -> NO_MATCH.matcher(Causes.message(missing)))
        .filter(Matcher::find)
        .map(
            match ->
                Explanation.of(
                    subject + " found no file that matches " + match.group(1),
                    "Check the name. A relative one starts from " + Path.of("").toAbsolutePath()));
  }

  private Optional<Explanation> sideInput(Step step, Causes causes) {
    if (causes.saying("with unknown view").isEmpty()) {
      return Optional.empty();
    }
    Collection<PCollection<?>> passed = step.node().getInputs().values();
    String view = viewName(ReachableCode.quickly(holders, step.code()).variables(), passed);
    return Optional.of(
        new Explanation(
            "Step " + step + " reads the side input " + view + ", which was not passed to it.",
            causes.userFrames(holders.loader()),
            PASS_SIDE_INPUT + ".withSideInputs(" + view + ")"));
  }

  /** The last of these variables that holds a view of something other than {@code passed}. */
  private static String viewName(Collection<Field> variables, Collection<PCollection<?>> passed) {
    return variables.stream()
        .filter(
            variable ->
                Holders.valueOf(variable) instanceof PCollectionView<?> view
                    && !passed.contains(view.getPCollection()))
        .map(Field::getName)
        .reduce((older, newer) -> newer)
        .orElse("view");
  }

  private static @Nullable DoFn<?, ?> fn(PTransform<?, ?> transform) {
    return transform instanceof ParDo.SingleOutput<?, ?> single
        ? single.getFn()
        : transform instanceof ParDo.MultiOutput<?, ?> multi ? multi.getFn() : null;
  }

  /** A PAssert's step and element are Beam's own, and say nothing to whoever wrote the test. */
  private Optional<Explanation> assertion(Step failed, Causes causes) {
    Throwable deepest = causes.deepest();
    return failed.name().startsWith("PAssert$") && deepest instanceof AssertionError
        ? Optional.of(
            new Explanation(
                "A PAssert failed.\n"
                    + Text.cut(Causes.message(deepest), 2000).indent(2).stripTrailing(),
                causes.userFrames(holders.loader()),
                FULL_TRACE))
        : Optional.empty();
  }

  private static Explanation signature(DoFn<?, ?> fn, Causes causes) {
    // jshell gives a name of its own to an anonymous class in the declaration of a var.
    String own = fn.getClass().getSimpleName();
    String name = own.isEmpty() || own.startsWith("$JShell$") ? "this DoFn" : own;
    String complaint =
        Types.shorten(
            Causes.message(causes.deepest())
                .replace(fn.getClass().getName(), name)
                .replaceAll("class \\S*\\$JShell\\$anonymous\\S*", "it"));
    complaint = complaint.replaceFirst("(must match the DoFn type).*", "$1.");
    return Explanation.of(
        "Beam cannot use the methods of " + name + ".\n  " + complaint,
        "Fix: give it one method of this form:\n"
            + "  @ProcessElement public void process(@Element "
            + Types.shorten(fn.getInputTypeDescriptor().getType().getTypeName())
            + " element, OutputReceiver<"
            + Types.shorten(fn.getOutputTypeDescriptor().getType().getTypeName())
            + "> out) { }");
  }

  private static Explanation unknownOption(String name, @Nullable String nearest) {
    String property = StringUtils.capitalize(name);
    String guess = nearest == null ? "" : " Did you mean --" + nearest + "?";
    return Explanation.of(
        "There is no option --" + name + "." + guess,
        "Fix, if it is a new one: declare it, and read the arguments with .as(MyOptions.class):\n"
            + "  public interface MyOptions extends PipelineOptions {"
            + (" String get" + property + "(); void set" + property + "(String value); }"));
  }
}
