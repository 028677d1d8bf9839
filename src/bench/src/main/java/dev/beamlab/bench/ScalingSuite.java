package dev.beamlab.bench;

/** How FusedRunner's time changes with a second core, with ten times the input, and with checks. */
final class ScalingSuite implements Suite {
  private static final String ALL = "All cores";
  private static final String ONE = "One core";
  private static final String TENTH = "A tenth of the input";
  private static final String UNCHECKED = "Checks off";

  @Override
  public void run(Track track) throws Exception {
    Inputs in = track.inputs();
    Workload words = TextJobs.countWords(in.text(65_000_000));
    Race race = race(track, "Word count, 65 MB", words, TextJobs.countWords(in.text(6_500_000)));
    race.fork(UNCHECKED, words.on(Runner.UNCHECKED));
    race.within(ALL, UNCHECKED, 1.1);

    int numbers = in.scaled(10_000_000);
    race(
        track,
        "GroupByKey, 10M numbers, 10,000 keys",
        ShapeJobs.group(numbers, 10_000),
        ShapeJobs.group(numbers / 10, 10_000));
    String airports = in.vega("airports.csv");
    race(
        track,
        "CSV, join, sum, write, 2M flights",
        TableJobs.join(in.flights(2_000_000), airports, false),
        TableJobs.join(in.flights(200_000), airports, false));

    Workload mutable = ShapeJobs.mutableElements(in.scaled(500_000));
    race = track.race("500,000 mutable elements with SerializableCoder");
    race.fork(ALL, mutable.on(Runner.FUSED));
    race.fork(UNCHECKED, mutable.on(Runner.UNCHECKED));
  }

  private static Race race(Track track, String title, Workload whole, Workload tenth)
      throws Exception {
    Race race = track.race(title);
    race.fork(ALL, whole.on(Runner.FUSED));
    // The compiler shares that core, so warming up takes longer.
    race.fork(ONE, Fork.USUAL.onOneCore().repeatingFor(10), whole.on(Runner.FUSED));
    race.forkOther(TENTH, tenth.on(Runner.FUSED));
    race.faster(ALL, ONE, 1.6);
    race.growsLinearly(ALL, TENTH);
    return race;
  }
}
