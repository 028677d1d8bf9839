package dev.beamlab.remote;

import dev.beamlab.remote.Service.Status;
import dev.beamlab.session.Session;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import org.apache.commons.io.function.IORunnable;
import org.apache.commons.io.function.IOSupplier;

/**
 * Ends the jobs of looks that were cut short, and removes their files. That can take minutes, since
 * Dataflow cancels no job before it has started, so it goes on behind the prompt.
 */
final class UnwantedJobs {
  private static final Duration LONGEST_FAREWELL = Duration.ofMinutes(2);

  /** How often to look for a job whose submission was cut short: for about ten seconds. */
  private static final int SEARCHES = 8;

  private final Session session;

  /** Whether the service has taken each job's cancellation, once that is known. */
  private final Map<RemoteJob, CompletableFuture<Boolean>> taken = new ConcurrentHashMap<>();

  UnwantedJobs(Session session) {
    this.session = session;
  }

  void end(RemoteJob job, IORunnable removeFiles) {
    CompletableFuture<Boolean> outcome = new CompletableFuture<>();
    taken.put(job, outcome);
    Service service = job.service();
    inBackground(
        job.name(),
        () -> {
          try {
            job.insist(
                id ->
                    patiently(
                        service,
                        () -> {
                          service.cancel(id);
                          return true;
                        }),
                () -> {});
            // Now, in case the session ends, and again once the workers can write no more.
            removeFiles.run();
            outcome.complete(true);
            for (int n = 0; !patiently(service, job::refresh).state().isTerminal(); n++) {
              RemoteJob.pause(Retries.pause(n));
            }
            removeFiles.run();
          } finally {
            outcome.complete(false);
          }
        });
  }

  /** The same for the job of this name, if one turns up. */
  void end(Service service, String name, IORunnable removeFiles) {
    inBackground(
        name,
        () -> {
          for (int n = 0; n < SEARCHES; n++) {
            List<Status> found = patiently(service, () -> service.list(name));
            if (!found.isEmpty()) {
              end(new RemoteJob(service, found.get(0), null, session), removeFiles);
              return;
            }
            RemoteJob.pause(Retries.pause(n));
          }
        });
  }

  /** Gives the cancellations of the chosen jobs some time, and returns those that were taken. */
  List<RemoteJob> settle(Predicate<RemoteJob> chosen) {
    List<RemoteJob> stopping = new ArrayList<>();
    long deadline = System.nanoTime() + LONGEST_FAREWELL.toNanos();
    taken.forEach(
        (job, outcome) -> {
          if (!chosen.test(job)) {
            return;
          } else if (!outcome.isDone()) {
            String wait =
                "Waiting up to %d minutes for %s to cancel the job %s. If it has not:\n  ";
            session
                .screen()
                .farewell(
                    wait.formatted(LONGEST_FAREWELL.toMinutes(), job.service().name(), job.name())
                        + job.service().stopCommand(job.id()));
          }
          if (outcome
              .completeOnTimeout(false, deadline - System.nanoTime(), TimeUnit.NANOSECONDS)
              .join()) {
            stopping.add(job);
          }
        });
    return stopping;
  }

  private static <T> T patiently(Service service, IOSupplier<T> call) throws IOException {
    return Retries.of(service, call, () -> {});
  }

  private void inBackground(String name, IORunnable work) {
    Runnable reported =
        () -> {
          try {
            work.run();
          } catch (IOException e) {
            session.notice("Could not cancel the job " + name + " and remove its files: " + e);
          }
        };
    Thread thread = new Thread(reported, "beamlab-cancel");
    thread.setDaemon(true);
    thread.start();
  }
}
