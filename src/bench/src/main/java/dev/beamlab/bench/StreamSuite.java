package dev.beamlab.bench;

import java.io.IOException;
import java.util.List;
import java.util.function.UnaryOperator;
import org.apache.beam.runners.direct.DirectOptions;
import org.apache.beam.runners.flink.FlinkPipelineOptions;
import org.apache.beam.sdk.Pipeline;
import org.apache.beam.sdk.PipelineResult;
import org.apache.beam.sdk.coders.VarLongCoder;
import org.apache.beam.sdk.io.Read;
import org.apache.beam.sdk.options.ExperimentalOptions;
import org.apache.beam.sdk.options.PipelineOptions;
import org.apache.beam.sdk.state.StateSpec;
import org.apache.beam.sdk.state.StateSpecs;
import org.apache.beam.sdk.state.TimeDomain;
import org.apache.beam.sdk.state.Timer;
import org.apache.beam.sdk.state.TimerSpec;
import org.apache.beam.sdk.state.TimerSpecs;
import org.apache.beam.sdk.state.ValueState;
import org.apache.beam.sdk.transforms.DoFn;
import org.apache.beam.sdk.transforms.ParDo;
import org.apache.beam.sdk.transforms.Sum;
import org.apache.beam.sdk.transforms.windowing.BoundedWindow;
import org.apache.beam.sdk.transforms.windowing.FixedWindows;
import org.apache.beam.sdk.transforms.windowing.IntervalWindow;
import org.apache.beam.sdk.transforms.windowing.Sessions;
import org.apache.beam.sdk.transforms.windowing.SlidingWindows;
import org.apache.beam.sdk.transforms.windowing.Window;
import org.apache.beam.sdk.transforms.windowing.WindowFn;
import org.apache.beam.sdk.values.KV;
import org.apache.beam.sdk.values.PCollection;
import org.joda.time.Duration;

/** Windows, state and timers on a stream of a million events. */
public final class StreamSuite implements Suite {
  private static final int EVENTS = 1_000_000;
  private static final Duration MINUTE = Duration.standardMinutes(1);

  /** Turns the events into totals for each user. */
  interface Job extends UnaryOperator<PCollection<KV<String, Long>>> {}

  static final Job FIXED = totalsIn(FixedWindows.of(MINUTE));
  static final Job SESSIONS = totalsIn(Sessions.withGapDuration(Duration.standardSeconds(3)));
  static final Job STATEFUL =
      events ->
          events
              .apply("Minutes", Window.into(FixedWindows.of(MINUTE)))
              .apply("Total with state", ParDo.of(new Total()));

  @Override
  public String name() {
    return "streams";
  }

  @Override
  public void run(Track track) throws Exception {
    digest(flink(), FIXED);
    race(track, "Fixed windows", FIXED);
    race(
        track,
        "Sliding windows",
        totalsIn(SlidingWindows.of(MINUTE).every(Duration.standardSeconds(20))));
    race(track, "Session windows", SESSIONS);
    race(track, "A DoFn with state and a timer", STATEFUL);
  }

  private static Job totalsIn(WindowFn<Object, IntervalWindow> windows) {
    String name = windows.getClass().getSimpleName();
    return events ->
        events.apply(name, Window.into(windows)).apply("Total in " + name, Sum.longsPerKey());
  }

  private static void race(Track track, String title, Job job) throws Exception {
    Race race = track.race(title + ", a million events");
    race.time(EngineSuite.FUSED, 3, 5, () -> digest(Runners.fused(), job));
    double flink = race.time(EngineSuite.FLINK, 0, 1, () -> digest(flink(), job)).seconds();
    String peer = EngineSuite.FLINK;
    if (directFinishesWithin(flink, job)) {
      race.time(EngineSuite.DIRECT, 0, 1, () -> digest(Runners.direct(), job));
      peer = EngineSuite.DIRECT;
    } else {
      System.out.println("  DirectRunner was cancelled, unfinished, after as long as Flink took");
    }
    race.faster(EngineSuite.FUSED, peer, 5);
  }

  private static PipelineOptions flink() {
    FlinkPipelineOptions options = Runners.flink().as(FlinkPipelineOptions.class);
    // Reads the source directly, which is quicker there than through a splittable DoFn.
    ExperimentalOptions.addExperiment(options.as(ExperimentalOptions.class), "use_deprecated_read");
    return options;
  }

  static List<Long> digest(PipelineOptions options, Job job) {
    return Digest.of(options, p -> job.apply(p.apply(Read.from(new Events(EVENTS, 0)))));
  }

  private static boolean directFinishesWithin(double seconds, Job job) throws IOException {
    DirectOptions options = Runners.direct().as(DirectOptions.class);
    options.setBlockOnRun(false);
    Pipeline pipeline = Pipeline.create(options);
    PCollection<?> unused = job.apply(pipeline.apply(Read.from(new Events(EVENTS, 0))));
    PipelineResult result = pipeline.run();
    result.waitUntilFinish(Duration.millis((long) (seconds * 1000)));
    return result.cancel() == PipelineResult.State.DONE;
  }

  static final class Total extends DoFn<KV<String, Long>, KV<String, Long>> {
    private static final long serialVersionUID = 1;

    @StateId("total")
    private final StateSpec<ValueState<Long>> totalSpec = StateSpecs.value(VarLongCoder.of());

    @TimerId("end")
    private final TimerSpec endSpec = TimerSpecs.timer(TimeDomain.EVENT_TIME);

    @ProcessElement
    public void add(
        @Element KV<String, Long> event,
        BoundedWindow window,
        @StateId("total") ValueState<Long> total,
        @TimerId("end") Timer end) {
      Long before = total.read();
      if (before == null) {
        end.set(window.maxTimestamp());
      }
      total.write((before == null ? 0 : before) + event.getValue());
    }

    @OnTimer("end")
    public void emit(
        @Key String user,
        @StateId("total") ValueState<Long> total,
        OutputReceiver<KV<String, Long>> out) {
      out.output(KV.of(user, total.read()));
    }
  }
}
