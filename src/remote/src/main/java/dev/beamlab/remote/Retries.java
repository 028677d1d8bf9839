package dev.beamlab.remote;

import static org.apache.commons.lang3.ObjectUtils.min;

import java.io.IOException;
import java.time.Duration;
import org.apache.commons.io.function.IOSupplier;

/** Makes a call again while its service is out of reach. One lost answer says nothing of a job. */
final class Retries {
  /** With the pauses, about a minute. Flink's own client tries 20 times, three seconds apart. */
  private static final int MOST = 24;

  private static final Duration FIRST_PAUSE = Duration.ofMillis(100);
  private static final Duration LONGEST_PAUSE = Duration.ofSeconds(3);

  /** The first failure that is followed by the longest pause. */
  private static final int WORTH_A_WORD = 5;

  private Retries() {}

  /** {@code slow} runs once, if the first few tries fail. */
  static <T> T of(Service service, IOSupplier<T> call, Runnable slow) throws IOException {
    for (int failures = 0; ; failures++) {
      try {
        return call.get();
      } catch (IOException e) {
        if (failures == MOST || Thread.currentThread().isInterrupted() || !service.mayPass(e)) {
          throw e;
        } else if (failures == WORTH_A_WORD) {
          slow.run();
        }
      }
      RemoteJob.pause(pause(failures));
    }
  }

  /** How long to wait after so many earlier tries. */
  static Duration pause(int tries) {
    return min(LONGEST_PAUSE, FIRST_PAUSE.multipliedBy(1L << Math.min(tries, WORTH_A_WORD)));
  }
}
