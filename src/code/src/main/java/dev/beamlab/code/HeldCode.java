package dev.beamlab.code;

import java.io.IOException;
import java.io.ObjectOutputStream;
import java.io.OutputStream;
import java.io.Serializable;
import java.lang.invoke.SerializedLambda;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.apache.beam.sdk.options.PipelineOptions;
import org.jspecify.annotations.Nullable;

/**
 * What a runner gets when it serializes a transform or a coder.
 *
 * @param code the user's classes, and the methods behind the user's functions
 * @param classes every class, a library's too
 * @param objects the functions, and the objects that are not the kit's: those that can be changed
 */
public record HeldCode(Set<Piece> code, Set<Class<?>> classes, List<Object> objects) {
  public static HeldCode in(@Nullable Object value) {
    HeldCode held = new HeldCode(new LinkedHashSet<>(), new LinkedHashSet<>(), new ArrayList<>());
    List<SerializedLambda> lambdas = new ArrayList<>();
    try (ObjectOutputStream out = held.new Finder(lambdas)) {
      out.writeObject(value);
    } catch (IOException | RuntimeException | StackOverflowError unserializable) {
      // A runner fails on it too, and that failure is explained.
    }
    for (SerializedLambda lambda : lambdas) {
      if (held.code.contains(Piece.presenceOf(lambda.getCapturingClass()))) {
        held.code.add(Piece.of(lambda));
        held.objects.add(lambda);
      }
    }
    return held;
  }

  private final class Finder extends ObjectOutputStream {
    private final List<SerializedLambda> lambdas;

    Finder(List<SerializedLambda> lambdas) throws IOException {
      super(OutputStream.nullOutputStream());
      this.lambdas = lambdas;
      enableReplaceObject(true);
    }

    @Override
    protected void annotateClass(Class<?> type) {
      classes.add(type);
      if (UserCode.is(type)) {
        code.add(Piece.presenceOf(type.getName()));
      }
    }

    @Override
    protected @Nullable Object replaceObject(Object value) {
      if (value instanceof SerializedLambda lambda) {
        lambdas.add(lambda);
      } else if (!value.getClass().isArray() && !KnownTypes.isKit(value.getClass())) {
        objects.add(value);
      }
      return value instanceof Serializable && !(value instanceof PipelineOptions) ? value : null;
    }
  }
}
