package dev.beamlab.engine.keyed;

import dev.beamlab.engine.runtime.Edge;
import dev.beamlab.engine.runtime.Envelope;
import dev.beamlab.engine.runtime.InboxOperator;
import dev.beamlab.engine.runtime.Operator;
import dev.beamlab.engine.runtime.Output;
import dev.beamlab.engine.runtime.Worker;
import dev.beamlab.engine.state.KeyedState;
import dev.beamlab.engine.store.EncodedValues;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.beam.runners.core.ReduceFn;
import org.apache.beam.runners.core.ReduceFnRunner;
import org.apache.beam.runners.core.StateMerging;
import org.apache.beam.runners.core.StateTag;
import org.apache.beam.runners.core.StateTags;
import org.apache.beam.runners.core.SystemReduceFn;
import org.apache.beam.runners.core.TimerInternals;
import org.apache.beam.runners.core.triggers.ExecutableTriggerStateMachine;
import org.apache.beam.runners.core.triggers.TriggerStateMachines;
import org.apache.beam.sdk.coders.Coder;
import org.apache.beam.sdk.state.BagState;
import org.apache.beam.sdk.state.CombiningState;
import org.apache.beam.sdk.state.TimeDomain;
import org.apache.beam.sdk.transforms.windowing.BoundedWindow;
import org.apache.beam.sdk.util.construction.TriggerTranslation;
import org.apache.beam.sdk.values.KV;
import org.apache.beam.sdk.values.WindowedValue;
import org.apache.beam.sdk.values.WindowingStrategy;
import org.jspecify.annotations.Nullable;

/** Groups or combines under any trigger, with Beam's own ReduceFnRunner. */
public final class TriggeredStep extends KeyedStep {
  private static final int BATCH_ELEMENTS = 1 << 17;
  private static final int BATCH_BYTES = 4 << 20;
  private static final String PANE = "elements";

  private final @Nullable Combiner combiner;
  private final @Nullable CombineCheck check;
  private final ExecutableTriggerStateMachine trigger;

  /** Without a combiner, emits each pane's values. */
  public TriggeredStep(String name, Edge input, @Nullable Combiner combiner) {
    super(name, input, PANE);
    this.combiner = combiner;
    check = combiner == null ? null : new CombineCheck(combiner, input);
    trigger =
        ExecutableTriggerStateMachine.create(
            TriggerStateMachines.stateMachineForTrigger(
                TriggerTranslation.toProto(input.windowing().getTrigger())));
    if (combiner != null
        && input.windowing().getMode()
            == WindowingStrategy.AccumulationMode.ACCUMULATING_FIRED_PANES) {
      with(Trait.SHARES_OUTPUT);
    }
  }

  @Override
  protected Operator newOperator(Worker worker) {
    return new Reducer(worker);
  }

  private final class Reducer extends InboxOperator {
    private final ReduceFn<Object, Object, Object, BoundedWindow> reduceFn;
    private int offersLeft;

    @SuppressWarnings("unchecked") // Elements are untyped throughout the engine.
    Reducer(Worker worker) {
      super(TriggeredStep.this, worker, inbox(), input().kvCoder().getKeyCoder());
      offersLeft = worker.run().settings().checks() ? CombineCheck.OFFERS : 0;
      reduceFn =
          (ReduceFn<Object, Object, Object, BoundedWindow>)
              (combiner == null ? keeping(input().kvCoder().getValueCoder()) : combining(combiner));
    }
  }

  private static ReduceFn<Object, Object, ?, BoundedWindow> keeping(Coder<Object> values) {
    StateTag<BagState<Object>> tag = StateTags.bag(PANE, values);
    return new SystemReduceFn<Object, Object, Iterable<Object>, Iterable<Object>, BoundedWindow>(
        tag) {
      @Override
      public void onMerge(OnMergeContext c) {
        StateMerging.mergeBags(c.state(), tag);
      }
    };
  }

  private static ReduceFn<Object, Object, ?, BoundedWindow> combining(Combiner combiner) {
    StateTag<CombiningState<Object, Object, Object>> tag =
        StateTags.combiningValue(PANE, combiner.accumulatorCoder(), combiner.fn().build());
    return new SystemReduceFn<Object, Object, Object, Object, BoundedWindow>(tag) {
      @Override
      public void onMerge(OnMergeContext c) {
        StateMerging.mergeCombiningValues(c.state(), tag);
      }
    };
  }

  @Override
  protected Bundle startBundle(Worker worker, KeyedState state) {
    Output output = worker.output(output());
    Reducer reducer = (Reducer) worker.operator(this);
    return new Bundle() {
      private final Map<Object, List<WindowedValue<Object>>> byKey = new LinkedHashMap<>();
      private int batched;
      private long batchedBytes;

      @Override
      public void element(Object identity, KV<?, ?> element, Envelope envelope, int bytes)
          throws Exception {
        if (reducer.offersLeft > 0 && check != null) {
          reducer.offersLeft--;
          check.offer(identity, envelope.window(), element.getValue());
        }
        byKey
            .computeIfAbsent(identity, unused -> new ArrayList<>())
            .add(envelope.around(element.getValue()));
        batchedBytes += bytes;
        if (++batched == BATCH_ELEMENTS || batchedBytes > BATCH_BYTES) {
          afterElements();
        }
      }

      @Override
      public void afterElements() throws Exception {
        if (check != null) {
          check.verify();
        }
        for (Map.Entry<Object, List<WindowedValue<Object>>> entry : byKey.entrySet()) {
          worker.stopIfAsked();
          state.select(entry.getKey());
          ReduceFnRunner<Object, Object, Object, BoundedWindow> runner = runnerFor(state.getKey());
          runner.processElements(entry.getValue());
          runner.persist();
        }
        byKey.clear();
        batched = 0;
        batchedBytes = 0;
      }

      @Override
      public void timer(@Nullable Object key, BoundedWindow window, TimerInternals.TimerData timer)
          throws Exception {
        // The runner goes by the watermark, not the timer, and would reopen a window it has closed.
        if (timer.getDomain() == TimeDomain.EVENT_TIME) {
          state.dropOtherDueTimers();
        }
        ReduceFnRunner<Object, Object, Object, BoundedWindow> runner = runnerFor(key);
        runner.onTimers(List.of(timer));
        runner.persist();
      }

      private ReduceFnRunner<Object, Object, Object, BoundedWindow> runnerFor(
          @Nullable Object key) {
        return new ReduceFnRunner<>(
            key,
            input().windowing(),
            trigger,
            state,
            state,
            pane -> output.emit(combiner == null ? decoded(pane) : pane),
            null,
            reducer.reduceFn,
            worker.run().options());
      }
    };
  }

  private static WindowedValue<?> decoded(WindowedValue<KV<Object, Object>> pane) {
    try {
      EncodedValues<?> values = (EncodedValues<?>) pane.getValue().getValue();
      return pane.withValue(KV.of(pane.getValue().getKey(), values.decodedIfSmall()));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
