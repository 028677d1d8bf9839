package dev.beamlab.session.errors;

import dev.beamlab.code.UserCode;
import dev.beamlab.views.text.Text;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.stream.Collectors;
import org.apache.beam.sdk.Pipeline.PipelineExecutionException;
import org.apache.beam.sdk.util.UserCodeException;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.jspecify.annotations.Nullable;

/** A throwable and its causes, outermost first, less the wrappers that runners add. */
record Causes(List<Throwable> chain) {
  private static final int MOST_CAUSES = 8;
  private static final int MOST_FRAMES = 6;
  private static final int LONGEST_MESSAGE = 1500;

  static Causes of(Throwable thrown) {
    List<Throwable> all = ExceptionUtils.getThrowableList(thrown);
    List<Throwable> chain = all.stream().filter(t -> !isWrapper(t)).limit(MOST_CAUSES).toList();
    return new Causes(chain.isEmpty() ? List.of(thrown) : chain);
  }

  Throwable first() {
    return chain.get(0);
  }

  Throwable deepest() {
    return chain.get(chain.size() - 1);
  }

  <T extends Throwable> Optional<T> find(Class<T> type) {
    return chain.stream().filter(type::isInstance).map(type::cast).findFirst();
  }

  /** The first message that holds {@code phrase}. */
  Optional<String> saying(String phrase) {
    return chain.stream().map(Causes::message).filter(text -> text.contains(phrase)).findFirst();
  }

  /** A line for each cause. */
  String summary(String indent) {
    return chain.stream()
        .map(this::describe)
        .collect(Collectors.joining("\n" + indent + "caused by ", indent, ""));
  }

  /** The user's frames in the deepest cause that has any. */
  List<StackTraceElement> userFrames(ClassLoader loader) {
    for (int i = chain.size() - 1; i >= 0; i--) {
      List<StackTraceElement> frames = userFrames(chain.get(i), loader);
      if (!frames.isEmpty()) {
        return frames;
      }
    }
    return List.of();
  }

  /** For exceptions that reach stock jshell, which prints each cause with its whole stack. */
  void keepOnlyUserFrames(ClassLoader loader) {
    chain.forEach(
        cause -> cause.setStackTrace(userFrames(cause, loader).toArray(StackTraceElement[]::new)));
  }

  private static List<StackTraceElement> userFrames(Throwable thrown, ClassLoader loader) {
    return Arrays.stream(thrown.getStackTrace())
        .filter(frame -> frame.getLineNumber() > 0 && UserCode.is(frame.getClassName(), loader))
        .filter(frame -> !frame.getClassName().contains("$DoFnInvoker"))
        .distinct()
        .limit(MOST_FRAMES)
        .toList();
  }

  private static boolean isWrapper(Throwable thrown) {
    Throwable cause = thrown.getCause();
    return cause != null
        && (thrown instanceof UserCodeException
            || thrown instanceof PipelineExecutionException
            || thrown instanceof ExecutionException
            || (thrown.getClass() == RuntimeException.class
                && cause.toString().equals(thrown.getMessage())));
  }

  private String describe(Throwable thrown) {
    // Its message is the whole JSON answer.
    if (thrown.getClass().getSimpleName().equals("GoogleJsonResponseException")
        && details(thrown) instanceof Map<?, ?> details
        && details.get("message") instanceof String words) {
      boolean said = chain.stream().anyMatch(t -> !t.equals(thrown) && message(t).contains(words));
      return message(thrown).lines().findFirst().orElse("") + (said ? "" : ": " + words);
    }
    if (thrown.getClass().getSimpleName().equals("SPIResolutionException")) {
      return "This code uses something that is not declared yet.";
    }
    String message = Text.cut(message(thrown).replace("\n", "\n    "), LONGEST_MESSAGE);
    return thrown.getClass().getSimpleName() + (message.isEmpty() ? "" : ": " + message);
  }

  static String message(Throwable thrown) {
    return Objects.requireNonNullElse(thrown.getMessage(), "").strip();
  }

  /** Google's client is not among this module's dependencies. */
  private static @Nullable Object details(Throwable thrown) {
    try {
      return thrown.getClass().getMethod("getDetails").invoke(thrown);
    } catch (ReflectiveOperationException e) {
      return null;
    }
  }
}
