package dev.beamlab.remote;

import static java.util.stream.Collectors.joining;
import static org.apache.commons.lang3.ObjectUtils.max;
import static org.apache.commons.lang3.ObjectUtils.min;

import dev.beamlab.remote.Service.Message;
import dev.beamlab.remote.Service.Status;
import dev.beamlab.session.Session;
import dev.beamlab.session.errors.Explanation;
import dev.beamlab.session.errors.SessionError;
import dev.beamlab.session.host.Screen;
import dev.beamlab.views.Description.Fact;
import dev.beamlab.views.JobReport;
import dev.beamlab.views.Prose;
import dev.beamlab.views.StepGraph;
import dev.beamlab.views.Times;
import dev.beamlab.views.text.Text;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import org.apache.beam.sdk.PipelineResult;
import org.apache.beam.sdk.metrics.MetricResults;
import org.apache.beam.sdk.state.State;
import org.apache.commons.io.function.IOConsumer;
import org.apache.commons.io.function.IOSupplier;
import org.jspecify.annotations.Nullable;

/** A job on Dataflow or Flink. It runs on whatever becomes of this handle, or of the session. */
public final class RemoteJob implements PipelineResult {
  private static final int MESSAGES_SHOWN = 8;
  private static final Duration SLOWEST_POLL = Duration.ofSeconds(15);

  /** A job is pending for some minutes at most, unless it waits for quota. */
  private static final Duration LONGEST_PENDING = Duration.ofMinutes(30);

  private static final Duration FOREVER = ChronoUnit.FOREVER.getDuration();

  /** What only the session that sent a job knows of it. */
  record Sent(StepGraph graph, @Nullable PipelineResult beams) {}

  private final Service service;
  private final Session session;
  private final @Nullable Sent sent;
  private volatile Status status;

  RemoteJob(Service service, Status status, @Nullable Sent sent, Session session) {
    this.service = service;
    this.status = status;
    this.sent = sent;
    this.session = session;
  }

  public String id() {
    return status.id();
  }

  public String name() {
    return status.name();
  }

  /** The job's page in the service's console. */
  public String link() {
    return service.link(id());
  }

  @Override
  public State getState() {
    return status.state().isTerminal()
        ? status.state()
        : ask("get the state of", this::refresh).state();
  }

  /** All that the service has said of the job, oldest first. */
  public List<String> messages() {
    return said().stream().map(Message::text).toList();
  }

  /** Shows the state, the elapsed time, the latest messages and the console's link. */
  public void show() {
    session.screen().display(report());
  }

  /** Draws the steps that were sent. */
  public void graph() {
    session.screen().display(sent("steps").graph());
  }

  /** Draws the steps, then shows how the job stands until it ends. */
  public State watch() {
    if (sent != null) {
      graph();
    }
    try (Screen.Live live = session.screen().live()) {
      return Objects.requireNonNull(waiting(() -> poll(FOREVER, () -> live.update(report()))));
    }
  }

  /** Waits for the end, and throws with the workers' error if the job failed. */
  @Override
  public State waitUntilFinish() {
    return Objects.requireNonNull(waitUntilFinish(org.joda.time.Duration.ZERO));
  }

  /** The same, but gives null if the job is still running after this long. */
  @Override
  public @Nullable State waitUntilFinish(org.joda.time.Duration limit) {
    long millis = limit.getMillis();
    return waiting(() -> poll(millis < 1 ? FOREVER : Duration.ofMillis(millis), () -> {}));
  }

  /**
   * Stops the job, dropping what it has in hand. Waits until the service has agreed, which for a
   * pending job is when it starts.
   */
  @Override
  public State cancel() {
    return stop(
        "cancel",
        id ->
            patiently(
                () -> {
                  service.cancel(id);
                  return true;
                }));
  }

  /** Has a streaming job stop reading, close its windows, and finish what it has in hand. */
  public State drain() {
    return stop("drain", service::drain);
  }

  @Override
  public MetricResults metrics() {
    PipelineResult beams = sent("metrics").beams();
    if (beams == null) {
      throw new SessionError(
          "The answer to this job's submission was lost.", "See its metrics at " + link());
    }
    return beams.metrics();
  }

  /** As last seen; it makes no call. */
  @Override
  public String toString() {
    return name() + " on " + service.name() + ": " + status.word();
  }

  /** Shows the job now, and in a notebook keeps that output current until the job ends. */
  void follow() {
    Screen screen = session.screen();
    if (!screen.redrawsLater()) {
      screen.display(report(List.of()));
      return;
    }
    Screen.Live live = screen.live();
    live.update(report(List.of()));
    graph();
    Thread follower = new Thread(() -> keepCurrent(live), "beamlab-job");
    follower.setDaemon(true);
    follower.start();
  }

  private void keepCurrent(Screen.Live live) {
    try (live) {
      do {
        pause(max(interval(), Duration.ofSeconds(1)));
        Retries.of(service, this::refresh, () -> {});
        live.update(report(Retries.of(service, () -> service.messages(id()), () -> {})));
      } while (!status.state().isTerminal());
    } catch (IOException e) {
      live.update(new Prose(this + " when last seen. " + service.name() + " no longer answers."));
    }
  }

  Status lastSeen() {
    return status;
  }

  String elapsed() {
    return Times.duration(Math.max(0, status.elapsed().toSeconds()) * 1000);
  }

  Service service() {
    return service;
  }

  boolean isOf(PipelineResult result) {
    return sent != null && result.equals(sent.beams());
  }

  String stillRunning() {
    return "The job " + name() + " is still running on " + service.name() + ". To stop it:\n  ";
  }

  /** Runs a wait, and says how to stop the job if it is cut short. */
  @Nullable State waiting(Supplier<@Nullable State> wait) {
    boolean ended = false;
    try {
      State state = wait.get();
      ended = true;
      return state;
    } finally {
      // Stock jshell stops a snippet by throwing from wherever it is.
      if (!ended && !status.state().isTerminal()) {
        session.notice(stillRunning() + cancelCall());
      }
    }
  }

  /** Waits with no word on interruption, for a caller that then cancels the job. */
  State awaitQuietly() {
    return Objects.requireNonNull(poll(FOREVER, () -> {}));
  }

  static void pause(Duration time) throws InterruptedIOException {
    try {
      Thread.sleep(time.toMillis());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("The wait was interrupted");
    }
  }

  /** Asks the service once, unless the job has ended. */
  Status refresh() throws IOException {
    if (!status.state().isTerminal()) {
      status = service.status(id());
    }
    return status;
  }

  /** Repeats a request to stop until the service takes it or the job ends. */
  void insist(IOConsumer<String> stop, Runnable onFirstRefusal) throws IOException {
    long start = System.nanoTime();
    for (int tries = 0; ; tries++) {
      try {
        stop.accept(id());
        return;
      } catch (Service.NotNow refusal) {
        if (Retries.of(service, this::refresh, () -> {}).state().isTerminal()) {
          return;
        } else if (System.nanoTime() - start > LONGEST_PENDING.toNanos()) {
          throw refusal;
        } else if (tries == 0) {
          onFirstRefusal.run();
        }
        pause(Retries.pause(tries));
      }
    }
  }

  private @Nullable State poll(Duration limit, Runnable onPoll) {
    long start = System.nanoTime();
    while (!getState().isTerminal()) {
      onPoll.run();
      Duration left = limit.minusNanos(System.nanoTime() - start);
      if (left.isNegative()) {
        return null;
      }
      once(
          "wait for",
          () -> {
            pause(min(left, interval()));
            return true;
          });
    }
    onPoll.run();
    if (status.state() == State.FAILED) {
      throw failure();
    }
    return status.state();
  }

  /** A job that has run for long is asked less often. */
  private Duration interval() {
    return min(SLOWEST_POLL, max(service.pollInterval(), status.elapsed().dividedBy(50)));
  }

  private SessionError failure() {
    List<RemoteTrace> errors =
        said().stream().filter(Message::error).map(said -> new RemoteTrace(said.text())).toList();
    session.explainer().remember(errors.stream().map(RemoteTrace::text).collect(joining("\n")));
    String causes =
        errors.stream()
            .map(error -> "\n  " + Text.cut(error.cause(), 500))
            .distinct()
            .limit(3)
            .collect(joining());
    List<StackTraceElement> frames =
        errors.stream()
            .map(RemoteTrace::frames)
            .filter(own -> !own.isEmpty())
            .findFirst()
            .orElse(List.of());
    String text = "The job " + name() + " FAILED on " + service.name() + "." + causes;
    return new SessionError(
        new Explanation(text, frames, "Full trace: lastError(). Console: " + link()));
  }

  private State stop(String verb, IOConsumer<String> stop) {
    if (getState().isTerminal()) {
      session.notice("The job has already ended: " + status.word() + ".");
      return status.state();
    }
    String early = "%s cannot %s a job that is %s. Asking until it can.";
    Runnable say = () -> session.notice(early.formatted(service.name(), verb, status.word()));
    return Objects.requireNonNull(
        waiting(
            () ->
                once(
                    verb,
                    () -> {
                      insist(stop, say);
                      return getState();
                    })));
  }

  private List<Message> said() {
    return ask("read the messages of", () -> service.messages(id()));
  }

  private JobReport report() {
    getState();
    return report(said());
  }

  private JobReport report(List<Message> messages) {
    Status now = status;
    List<Fact> facts = new ArrayList<>();
    facts.add(new Fact("job", now.name() + " on " + service.name()));
    facts.add(new Fact("state", now.word()));
    facts.add(new Fact("elapsed", elapsed()));
    if (!now.state().isTerminal()) {
      facts.add(new Fact("to stop", cancelCall()));
    }
    List<String> latest =
        messages.stream()
            .skip(Math.max(0, messages.size() - MESSAGES_SHOWN))
            .map(RemoteJob::line)
            .toList();
    return new JobReport(facts, link(), latest);
  }

  private static String line(Message said) {
    return Times.clock(said.time().getEpochSecond() * 1000)
        + " "
        + new RemoteTrace(said.text()).cause();
  }

  private String cancelCall() {
    return "jobs().get(\"" + name() + "\").cancel()";
  }

  private Sent sent(String what) {
    if (sent == null) {
      throw new SessionError(
          "This session did not send the job, so it does not have its " + what + ".",
          "See " + link());
    }
    return sent;
  }

  private <T> T ask(String verb, IOSupplier<T> call) {
    return once(verb, () -> patiently(call));
  }

  private <T> T patiently(IOSupplier<T> call) throws IOException {
    String silent = " does not answer. Asking again for a minute.";
    return Retries.of(service, call, () -> session.notice(service.name() + silent));
  }

  private <T> T once(String verb, IOSupplier<T> call) {
    try {
      return call.get();
    } catch (IOException e) {
      throw Thread.currentThread().isInterrupted()
          ? new SessionError("Interrupted.", "")
          : session
              .explainer()
              .wrap(
                  "Could not " + verb + " the job " + name() + " on " + service.name() + ".",
                  e,
                  "");
    }
  }
}
