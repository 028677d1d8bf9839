package dev.beamlab.session.errors;

import java.util.List;
import org.apache.beam.sdk.Pipeline.PipelineExecutionException;
import org.jspecify.annotations.Nullable;

/**
 * A failure that is already explained. Its stack is the user's frames alone, which stock jshell
 * prints with their snippets and lines. Code that catches what {@code p.run()} throws still can.
 */
public final class SessionError extends PipelineExecutionException {
  private static final long serialVersionUID = 1;

  private final transient Explanation explanation;
  private boolean outOfMemory;

  /** A refusal: what is wrong, then what to do. */
  public SessionError(String text, String advice) {
    this(Explanation.of(text, advice), null);
  }

  public SessionError(Explanation explanation) {
    this(explanation, null);
  }

  SessionError(Explanation explanation, @Nullable Throwable cause) {
    super(cause);
    this.explanation = explanation;
    setStackTrace(explanation.frames().toArray(StackTraceElement[]::new));
  }

  public Explanation explanation() {
    return explanation;
  }

  /** Whether the heap ran out, in which case the step named may only have been the last to ask. */
  public boolean isOutOfMemory() {
    return outOfMemory;
  }

  SessionError outOfMemory(boolean was) {
    outOfMemory = was;
    return this;
  }

  @Override
  public String getMessage() {
    return explanation.render(List.of());
  }
}
