package dev.beamlab.bench;

import org.apache.beam.sdk.coders.VarLongCoder;
import org.apache.beam.sdk.io.Read;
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

/** Windows, state and timers on a stream of {@link Events}. Each gives totals for each user. */
enum StreamJob {
  FIXED,
  SLIDING,
  SESSIONS,
  STATEFUL;

  private static final Duration MINUTE = Duration.standardMinutes(1);

  Workload.Steps over(long events) {
    return p -> apply(p.apply(Read.from(new Events(events, 0))));
  }

  PCollection<KV<String, Long>> apply(PCollection<KV<String, Long>> events) {
    WindowFn<Object, IntervalWindow> windows =
        switch (this) {
          case FIXED, STATEFUL -> FixedWindows.of(MINUTE);
          case SLIDING -> SlidingWindows.of(MINUTE).every(Duration.standardSeconds(20));
          case SESSIONS -> Sessions.withGapDuration(Duration.standardSeconds(3));
        };
    PCollection<KV<String, Long>> windowed = events.apply(name(), Window.into(windows));
    return this == STATEFUL
        ? windowed.apply("Total with state", ParDo.of(new Total()))
        : windowed.apply("Total in " + name(), Sum.longsPerKey());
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
