package dev.beamlab.remote;

import static org.apache.commons.lang3.ObjectUtils.max;
import static org.apache.commons.lang3.ObjectUtils.min;

import dev.beamlab.remote.Service.Message;
import dev.beamlab.remote.Service.Status;
import dev.beamlab.session.errors.Explainer;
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
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.apache.beam.sdk.PipelineResult;
import org.apache.beam.sdk.metrics.MetricResults;
import org.apache.beam.sdk.state.State;
import org.apache.commons.io.function.IOConsumer;
import org.jspecify.annotations.Nullable;

/** A job on Dataflow or Flink. It runs on whatever becomes of this handle, or of the session. */
public final class RemoteJob implements PipelineResult {
  private static final int MESSAGES_SHOWN = 8;
  private static final Duration SLOWEST_POLL = Duration.ofSeconds(15);

  /** What only the session that sent a job knows of it. */
  record Sent(StepGraph graph, @Nullable PipelineResult beams) {}

  private interface Call<T> {
    T make() throws IOException;
  }

  private final Service service;
  private final Screen screen;
  private final Explainer explainer;
  private final @Nullable Sent sent;
  private volatile Status status;

  RemoteJob(
      Service service, Status status, @Nullable Sent sent, Screen screen, Explainer explainer) {
    this.service = service;
    this.status = status;
    this.sent = sent;
    this.screen = screen;
    this.explainer = explainer;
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
    return refresh().state();
  }

  /** All that the service has said of the job, oldest first. */
  public List<String> messages() {
    return ask("read the messages of", () -> service.messages(id())).stream()
        .map(Message::text)
        .toList();
  }

  /** Shows the state, the elapsed time, the latest messages and the console's link. */
  public void show() {
    screen.display(report());
  }

  /** Draws the steps that were sent. */
  public void graph() {
    screen.display(sent("steps").graph());
  }

  /** Draws the steps, then shows how the job stands until it ends. */
  public State watch() {
    if (sent != null) {
      graph();
    }
    try (Screen.Live live = screen.live()) {
      return Objects.requireNonNull(
          await(ChronoUnit.FOREVER.getDuration(), () -> live.update(report())));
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
    return await(
        millis < 1 ? ChronoUnit.FOREVER.getDuration() : Duration.ofMillis(millis), () -> {});
  }

  /** Stops the job, dropping what it has in hand. The service may take a while over it. */
  @Override
  public State cancel() {
    return stop("cancel", service::cancel);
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
    if (!screen.redrawsLater()) {
      screen.display(report(List.of()));
      return;
    }
    Screen.Live live = screen.live();
    live.update(report(List.of()));
    graph();
    Thread follower =
        new Thread(
            () -> {
              try (live) {
                do {
                  pause(max(interval(), Duration.ofSeconds(1)));
                  status = service.status(id());
                  live.update(report(service.messages(id())));
                } while (!status.state().isTerminal());
              } catch (IOException e) {
                live.update(
                    new Prose(this + " when last seen. " + service.name() + " no longer answers."));
              }
            },
            "beamlab-job");
    follower.setDaemon(true);
    follower.start();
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
  <T> T waiting(Supplier<T> wait) {
    boolean ended = false;
    try {
      T result = wait.get();
      ended = true;
      return result;
    } finally {
      // Stock jshell stops a snippet by throwing from wherever it is.
      if (!ended && !status.state().isTerminal()) {
        screen.notice(stillRunning() + "jobs().get(\"" + name() + "\").cancel()");
      }
    }
  }

  /** Waits with no word on interruption, for a caller that then cancels the job. */
  State awaitQuietly() {
    return Objects.requireNonNull(poll(ChronoUnit.FOREVER.getDuration(), () -> {}));
  }

  static void pause(Duration time) throws InterruptedIOException {
    try {
      Thread.sleep(time.toMillis());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("The wait was interrupted");
    }
  }

  Status refresh() {
    if (!status.state().isTerminal()) {
      status = ask("get the state of", () -> service.status(id()));
    }
    return status;
  }

  private @Nullable State await(Duration limit, Runnable onPoll) {
    return waiting(() -> Optional.ofNullable(poll(limit, onPoll))).orElse(null);
  }

  private @Nullable State poll(Duration limit, Runnable onPoll) {
    long start = System.nanoTime();
    while (!getState().isTerminal()) {
      onPoll.run();
      Duration left = limit.minusNanos(System.nanoTime() - start);
      if (left.isNegative()) {
        return null;
      }
      ask(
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
        ask("read the messages of", () -> service.messages(id())).stream()
            .filter(Message::error)
            .map(message -> new RemoteTrace(message.text()))
            .toList();
    explainer.remember(errors.stream().map(RemoteTrace::text).collect(Collectors.joining("\n")));
    return new SessionError(
        new Explanation(
            "The job "
                + name()
                + " FAILED on "
                + service.name()
                + "."
                + errors.stream()
                    .map(error -> "\n  " + Text.cut(error.cause(), 500))
                    .distinct()
                    .limit(3)
                    .collect(Collectors.joining()),
            errors.stream()
                .map(RemoteTrace::frames)
                .filter(frames -> !frames.isEmpty())
                .findFirst()
                .orElse(List.of()),
            "Full trace: lastError(). Console: " + link()));
  }

  private State stop(String verb, IOConsumer<String> stop) {
    if (getState().isTerminal()) {
      screen.notice("The job has already ended: " + status.word() + ".");
      return status.state();
    }
    return ask(
        verb,
        () -> {
          stop.accept(id());
          return getState();
        });
  }

  private JobReport report() {
    refresh();
    return report(ask("read the messages of", () -> service.messages(id())));
  }

  private JobReport report(List<Message> messages) {
    Status now = status;
    List<Fact> facts = new ArrayList<>();
    facts.add(new Fact("job", now.name() + " on " + service.name()));
    facts.add(new Fact("state", now.word()));
    facts.add(new Fact("elapsed", elapsed()));
    if (!now.state().isTerminal()) {
      facts.add(new Fact("to stop", "jobs().get(\"" + now.name() + "\").cancel()"));
    }
    return new JobReport(
        facts,
        link(),
        messages.stream()
            .skip(Math.max(0, messages.size() - MESSAGES_SHOWN))
            .map(
                said ->
                    Times.clock(said.time().getEpochSecond() * 1000)
                        + " "
                        + new RemoteTrace(said.text()).cause())
            .toList());
  }

  private Sent sent(String what) {
    if (sent == null) {
      throw new SessionError(
          "This session did not send the job, so it does not have its " + what + ".",
          "See " + link());
    }
    return sent;
  }

  private <T> T ask(String verb, Call<T> call) {
    try {
      return call.make();
    } catch (IOException e) {
      throw Thread.currentThread().isInterrupted()
          ? new SessionError("Interrupted.", "")
          : explainer.wrap(
              "Could not " + verb + " the job " + name() + " on " + service.name() + ".", e, "");
    }
  }
}
