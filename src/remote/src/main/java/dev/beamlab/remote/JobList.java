package dev.beamlab.remote;

import dev.beamlab.session.errors.SessionError;
import dev.beamlab.views.Cell;
import dev.beamlab.views.Preview;
import dev.beamlab.views.Prose;
import dev.beamlab.views.View;
import dev.beamlab.views.text.Text;
import java.util.AbstractList;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** The jobs that {@code jobs()} listed. */
public final class JobList extends AbstractList<RemoteJob> {
  private final List<RemoteJob> jobs;

  JobList(List<RemoteJob> jobs) {
    this.jobs = List.copyOf(jobs);
  }

  @Override
  public RemoteJob get(int index) {
    return jobs.get(index);
  }

  /** The job with this id or name; of several with one name, one that is running. */
  public RemoteJob get(String idOrName) {
    return jobs.stream()
        .filter(job -> job.id().equals(idOrName) || job.name().equals(idOrName))
        .min(Comparator.comparing(job -> job.lastSeen().state().isTerminal()))
        .orElseThrow(
            () ->
                new SessionError(
                    "None of these jobs is " + idOrName + ".", "Give a whole name or id."));
  }

  @Override
  public int size() {
    return jobs.size();
  }

  /** Waits for them all, and throws at the first that failed. */
  public void waitUntilFinish() {
    jobs.forEach(RemoteJob::waitUntilFinish);
  }

  View view() {
    if (jobs.isEmpty()) {
      return new Prose("No jobs.");
    }
    List<List<Cell>> rows = new ArrayList<>();
    for (RemoteJob job : jobs) {
      Service.Status status = job.lastSeen();
      rows.add(
          List.of(
              Cell.figure("%d", rows.size()),
              Cell.of(job.name()),
              Cell.of(status.word()),
              Cell.of(job.elapsed()),
              Cell.of(job.service().name())));
    }
    return Preview.of(List.of("#", "name", "state", "elapsed", "on"), rows);
  }

  @Override
  public String toString() {
    return Text.count(jobs.size(), "job");
  }
}
