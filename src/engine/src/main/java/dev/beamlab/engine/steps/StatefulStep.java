package dev.beamlab.engine.steps;

import dev.beamlab.engine.keyed.KeyedStep;
import dev.beamlab.engine.runtime.Edge;
import dev.beamlab.engine.runtime.Envelope;
import dev.beamlab.engine.runtime.InboxOperator;
import dev.beamlab.engine.runtime.Operator;
import dev.beamlab.engine.runtime.Worker;
import dev.beamlab.engine.state.KeyedState;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import org.apache.beam.runners.core.DoFnRunner;
import org.apache.beam.runners.core.DoFnRunners;
import org.apache.beam.runners.core.StateInternals;
import org.apache.beam.runners.core.StateNamespaces;
import org.apache.beam.runners.core.StatefulDoFnRunner;
import org.apache.beam.runners.core.StepContext;
import org.apache.beam.runners.core.TimerInternals;
import org.apache.beam.sdk.coders.Coder;
import org.apache.beam.sdk.transforms.DoFn;
import org.apache.beam.sdk.transforms.windowing.BoundedWindow;
import org.apache.beam.sdk.transforms.windowing.GlobalWindow;
import org.apache.beam.sdk.util.WindowedValueMultiReceiver;
import org.apache.beam.sdk.values.KV;
import org.apache.beam.sdk.values.TupleTag;
import org.apache.beam.sdk.values.WindowedValue;
import org.jspecify.annotations.Nullable;

/** Calls a DoFn that has state or timers, through Beam's own runners. */
public final class StatefulStep extends KeyedStep {
  private final DoFnSpec spec;

  public StatefulStep(String name, Edge input, DoFnSpec spec) {
    super(name, input, null);
    this.spec = spec;
    with(Trait.USER_CODE);
  }

  @Override
  protected Operator newOperator(Worker worker) {
    return new Host(worker);
  }

  private final class Host extends InboxOperator {
    private @Nullable DoFnInstance instance;

    Host(Worker worker) {
      super(StatefulStep.this, worker, inbox(), input().kvCoder().getKeyCoder());
    }

    DoFnInstance instance() {
      if (instance == null) {
        instance = new DoFnInstance(StatefulStep.this, spec, outputs(), worker);
      }
      return instance;
    }

    @Override
    protected void close() {
      super.close();
      if (instance != null) {
        instance.tearDown();
      }
    }
  }

  @Override
  protected Bundle startBundle(Worker worker, KeyedState state) {
    DoFnInstance instance = ((Host) worker.operator(this)).instance();
    DoFnRunner<Object, Object> runner = runnerFor(instance, state);
    instance.startBundle();
    return new Bundle() {
      @Override
      public void element(Object identity, KV<?, ?> element, Envelope envelope, int bytes)
          throws IOException {
        state.select(identity);
        runner.processElement(envelope.around(element));
      }

      @Override
      public void timer(
          @Nullable Object key, BoundedWindow window, TimerInternals.TimerData timer) {
        LaterBeam.onTimer(runner, key, window, timer);
      }

      @Override
      public void finish() {
        instance.finishBundle();
      }
    };
  }

  @SuppressWarnings("unchecked") // Elements are untyped throughout the engine.
  private DoFnRunner<Object, Object> runnerFor(DoFnInstance instance, KeyedState state) {
    StepContext context =
        new StepContext() {
          @Override
          public StateInternals stateInternals() {
            return state;
          }

          @Override
          public TimerInternals timerInternals() {
            return state;
          }

          @Override
          public DoFn.BundleFinalizer bundleFinalizer() {
            return instance.bundleFinalizer();
          }
        };
    Map<TupleTag<?>, Coder<?>> coders = new HashMap<>();
    for (int i = 0; i < outputs().size(); i++) {
      coders.put(spec.tags().get(i), outputs().get(i).coder());
    }
    DoFnRunner<Object, Object> simple =
        DoFnRunners.simpleRunner(
            instance.pipelineOptions(),
            instance.fn,
            instance.sideInputs,
            new WindowedValueMultiReceiver() {
              @Override
              public <T> void output(TupleTag<T> tag, WindowedValue<T> element) {
                instance.outputFor(tag).emit(element);
              }
            },
            (TupleTag<Object>) spec.tags().get(0),
            spec.tags().subList(1, spec.tags().size()),
            context,
            input().coder(),
            coders,
            input().windowing(),
            spec.schemas(),
            spec.viewsById());
    return DoFnRunners.defaultStatefulDoFnRunner(
        instance.fn,
        input().coder(),
        simple,
        context,
        input().windowing(),
        new Expiry(state),
        window -> state.clear(StateNamespaces.window(input().windowCoder(), window)),
        true);
  }

  /** Sets a window's expiry timer once, and not at all where it would only keep dead keys alive. */
  private final class Expiry extends StatefulDoFnRunner.TimeInternalsCleanupTimer<Object> {
    private final KeyedState state;
    private final boolean observed = spec.signature().onWindowExpiration() != null;

    Expiry(KeyedState state) {
      super(state, input().windowing());
      this.state = state;
    }

    @Override
    public void setForWindow(Object element, BoundedWindow window) {
      if ((observed || !(window instanceof GlobalWindow))
          && !state.hasTimer(StateNamespaces.window(input().windowCoder(), window), GC_TIMER_ID)) {
        super.setForWindow(element, window);
      }
    }
  }
}
