package dev.beamlab.session.steps;

import dev.beamlab.bridge.Hierarchy;
import dev.beamlab.code.CodeEffects;
import dev.beamlab.code.Holders;
import dev.beamlab.code.KnownTypes;
import dev.beamlab.code.KnownTypes.Fact;
import dev.beamlab.code.LibraryCall;
import dev.beamlab.code.UserCode;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import org.apache.beam.sdk.io.WriteFiles;
import org.apache.beam.sdk.runners.TransformHierarchy.Node;
import org.apache.beam.sdk.transforms.DoFn;

/**
 * What a step does outside the pipeline, told from its graph and from today's bytes of its code.
 * Files that it reads through Beam's FileSystems are not counted, since a run stamps those.
 *
 * @param write how it writes, as in "calls Files.writeString"
 * @param outsideRead through what it can read something that cannot be stamped
 * @param connects whether it holds one of Beam's clients of a service
 */
public record StepEffects(
    Step step, Optional<String> write, Optional<String> outsideRead, boolean connects) {
  /** Most of a library's writes are made by a DoFn's own methods. */
  private static final ClassValue<Optional<String>> LIBRARY_WRITES =
      new ClassValue<>() {
        @Override
        protected Optional<String> computeValue(Class<?> type) {
          boolean beamsOwn =
              type.getName().startsWith("org.apache.beam.") && CodeEffects.isPure(type);
          return DoFn.class.isAssignableFrom(type) && !beamsOwn && !UserCode.is(type)
              ? write(CodeEffects.ofLibrary(type))
              : Optional.empty();
        }
      };

  /** Of these parts of a step, whose user code has these effects. */
  static StepEffects of(Step step, Predicate<Node> parts, CodeEffects code) {
    List<Node> nodes = Hierarchy.flatten(step.node()).stream().filter(parts).toList();
    List<Class<?>> classes =
        step.held(parts).stream().flatMap(each -> each.classes().stream()).toList();

    return new StepEffects(
        step,
        nodes.stream()
            .flatMap(node -> sink(Objects.requireNonNull(node.getTransform()).getClass()).stream())
            .findFirst()
            .or(() -> write(code))
            .or(
                () ->
                    classes.stream()
                        .flatMap(type -> LIBRARY_WRITES.get(type).stream())
                        .findFirst()),
        code.outsideRead()
            .map(LibraryCall::describe)
            .or(
                () ->
                    classes.stream()
                        .filter(type -> !CodeEffects.isPure(type))
                        .findFirst()
                        .map(StepEffects::outermost)),
        classes.stream().anyMatch(StepEffects::isConnector));
  }

  private static Optional<String> write(CodeEffects code) {
    return code.write().map(call -> "calls " + call.describe());
  }

  /**
   * A connector's write goes through a client that is not followed. Beam's standard for connectors
   * has each write extend a class {@code Write} nested in the connector's.
   */
  private static Optional<String> sink(Class<?> transform) {
    if (WriteFiles.class.isAssignableFrom(transform)) {
      return Optional.of("writes files");
    }
    for (Class<?> type = transform; type != null; type = type.getSuperclass()) {
      String name = type.getSimpleName();
      if ((name.startsWith("Write") || name.startsWith("Delete"))
          && (isConnector(type) || (!KnownTypes.isKit(type) && outermost(type).endsWith("IO")))) {
        return Optional.of("writes through " + outermost(type));
      }
    }
    return Optional.empty();
  }

  private static boolean isConnector(Class<?> type) {
    return KnownTypes.which(type, "", Fact.PURE, Fact.CONNECTOR) == Fact.CONNECTOR;
  }

  private static String outermost(Class<?> type) {
    String name = Holders.userNames(type.getName());
    return name.substring(name.lastIndexOf('.') + 1)
        .replaceFirst("^AutoValue_", "")
        .replaceFirst("[$_].*", "");
  }
}
