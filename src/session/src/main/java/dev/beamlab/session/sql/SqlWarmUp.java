package dev.beamlab.session.sql;

import dev.beamlab.library.sql.QueryText;
import dev.beamlab.library.sql.calcite.Planner;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/** Loads Calcite while the user types, since that is most of a first query's time. */
public final class SqlWarmUp extends Thread {
  /** The session's own start comes first. */
  private static final long SECONDS_TO_WAIT = 4;

  private static final String QUERY =
      "SELECT a.k, COUNT(*) FROM (VALUES ('a'), ('b')) a(k) JOIN (VALUES ('a'), ('c')) b(k)"
          + " ON a.k = b.k WHERE a.k > '' GROUP BY a.k ORDER BY 2 LIMIT 1";

  private static final SqlWarmUp ONLY = new SqlWarmUp();

  private final CountDownLatch tooLate = new CountDownLatch(1);

  private SqlWarmUp() {
    super("beamlab-sql");
    setDaemon(true);
  }

  public static void begin() {
    ONLY.start();
  }

  /** Two threads that initialize Calcite's classes at once could deadlock. */
  public static void await() {
    ONLY.tooLate.countDown();
    try {
      ONLY.join();
    } catch (InterruptedException e) {
      currentThread().interrupt();
    }
  }

  @Override
  public void run() {
    try {
      if (!tooLate.await(SECONDS_TO_WAIT, TimeUnit.SECONDS)) {
        var unused = new Planner(new QueryText(QUERY), Map.of()).plan(null, "");
      }
    } catch (InterruptedException e) {
      interrupt();
    }
  }
}
