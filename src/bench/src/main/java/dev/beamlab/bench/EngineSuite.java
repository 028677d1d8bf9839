package dev.beamlab.bench;

import java.util.ArrayList;
import java.util.List;

/** Every kind of pipeline on FusedRunner, beside Beam's other local runners and plain streams. */
final class EngineSuite implements Suite {
  static final String FUSED = "FusedRunner";
  static final String STREAMS = "Parallel streams";
  private static final String BROADCAST = "FusedRunner with broadcast()";
  private static final int MILLION = 1_000_000;

  private final List<Double> speedUps = new ArrayList<>();

  @Override
  public void run(Track track) throws Exception {
    Inputs in = track.inputs();
    race(track, "Three elements and a map", ShapeJobs.threeElements(), 5);
    for (long bytes : List.of(6_500_000L, 65_000_000L)) {
      String text = in.text(bytes);
      String title = "Word count, " + Report.number(bytes / 1e6) + " MB";
      Race race = race(track, title, TextJobs.countWords(text), 10);
      race.fork(STREAMS, TextJobs.countWordsWithStreams(text));
      race.within(FUSED, STREAMS, 1.5);
    }
    race(track, "GroupByKey, 65 MB of lines", TextJobs.groupLines(in.text(65_000_000)), 5);
    int numbers = in.scaled(2 * MILLION);
    race(track, "GroupByKey, 2M numbers, 10,000 keys", ShapeJobs.group(numbers, 10_000), 5);
    race(track, "GroupByKey, 2M numbers, one key", ShapeJobs.group(numbers, 1), 5);
    race(track, "GroupByKey, 2M distinct keys", ShapeJobs.group(numbers, Long.MAX_VALUE), 5);
    race(track, "1M lookups in a map of 200,000", ShapeJobs.lookUp(in.scaled(200_000)), 5);
    race(track, "200 steps, 100,000 numbers", ShapeJobs.chain(in.scaled(100_000), 200), 5);
    race(track, "10,000 small files", TextJobs.readLines(in.smallFiles(10_000)), 5);

    int events = in.scaled(MILLION);
    race(track, "Fixed windows, 1M events", StreamJob.FIXED.over(events), 5);
    race(track, "Sliding windows, 1M events", StreamJob.SLIDING.over(events), 5);
    race(track, "Session windows, 1M events", StreamJob.SESSIONS.over(events), 5);
    race(track, "State and timers, 1M events", StreamJob.STATEFUL.over(events), 5);

    String flights = in.flights(MILLION);
    String airports = in.vega("airports.csv");
    race(track, "Records, 1M flights", TableJobs.records(flights), 5);
    race(track, "Rows, 1M zip codes", TableJobs.rows(in.table("zipcodes.csv", MILLION)), 5);
    race(track, "SQL, 1M flights", TableJobs.sql(flights), 5);
    Race join =
        race(
            track,
            "CSV, join, sum, write, 1M flights",
            TableJobs.join(flights, airports, false),
            5);
    join.fork(STREAMS, TableJobs.joinWithStreams(flights, airports));
    join.within(FUSED, STREAMS, 3);
    join.fork(BROADCAST, TableJobs.join(flights, airports, true).on(Runner.FUSED));
    join.within(BROADCAST, STREAMS, 3);

    track.race("Geometric mean");
    double mean = Math.exp(speedUps.stream().mapToDouble(Math::log).average().orElseThrow());
    track.report().atLeast("Speed over the faster peer", mean, 10);
  }

  private Race race(Track track, String title, Workload work, double target) throws Exception {
    Race race = track.race(title);
    Race.Result fused = race.fork(FUSED, work.on(Runner.FUSED));
    Race.Result flink = race.fork("Flink", work.on(Runner.FLINK));
    // Flink starts more slowly, so what is not done after Flink's cold run would lose warm as well.
    Race.Result direct =
        race.fork("DirectRunner", Fork.USUAL.cutOffAt(flink.cold()), work.on(Runner.TUNED_DIRECT));
    double speedUp = Math.min(flink.seconds(), direct.seconds()) / fused.seconds();
    speedUps.add(speedUp);
    track.report().atLeast("Speed over the faster peer", speedUp, target);
    track.report().ratio("The same, cold", Math.min(flink.cold(), direct.cold()) / fused.cold());
    track.report().atMost("Peak memory over Flink's", fused.resident() / flink.resident(), 1);
    return race;
  }
}
