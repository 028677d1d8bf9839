package dev.beamlab.engine.steps;

import dev.beamlab.engine.runtime.Edge;
import dev.beamlab.engine.runtime.Envelope;
import dev.beamlab.engine.runtime.Output;
import dev.beamlab.engine.runtime.Step;
import dev.beamlab.engine.runtime.Worker;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.beam.sdk.coders.Coder;
import org.apache.beam.sdk.options.PipelineOptions;
import org.apache.beam.sdk.schemas.SchemaCoder;
import org.apache.beam.sdk.transforms.DoFn;
import org.apache.beam.sdk.transforms.SerializableFunction;
import org.apache.beam.sdk.transforms.reflect.DoFnInvoker;
import org.apache.beam.sdk.transforms.windowing.BoundedWindow;
import org.apache.beam.sdk.transforms.windowing.PaneInfo;
import org.apache.beam.sdk.util.WindowedValueReceiver;
import org.apache.beam.sdk.values.OutputBuilder;
import org.apache.beam.sdk.values.Row;
import org.apache.beam.sdk.values.TupleTag;
import org.apache.beam.sdk.values.WindowedValue;
import org.apache.beam.sdk.values.WindowedValues;
import org.joda.time.Duration;
import org.joda.time.Instant;
import org.joda.time.format.PeriodFormat;
import org.jspecify.annotations.Nullable;

/**
 * One worker's copy of a DoFn, with its lifecycle and the arguments of its methods. Beam's
 * SimpleDoFnRunner builds several objects for each output, which would be most of a fused step's
 * cost; here one context serves every element.
 */
class DoFnInstance extends DoFnInvoker.BaseArgumentProvider<Object, Object> {
  final DoFn<Object, Object> fn;
  final DoFnInvoker.ArgumentProvider<Object, Object> arguments;
  final DoFnCalls calls;
  final SideInputs sideInputs;
  final Worker worker;
  private final Step step;
  private final DoFnSpec spec;
  private final Map<TupleTag<?>, Receiver> receivers = new HashMap<>();
  final Receiver main;
  private final ElementContext context;
  @Nullable Object value;
  Envelope envelope = Envelope.DEFAULT;
  private boolean isSetUp;
  private boolean inBundle;

  DoFnInstance(Step step, DoFnSpec spec, List<Edge> outputs, Worker worker) {
    this.step = step;
    this.spec = spec;
    this.worker = worker;
    fn = spec.fn().build();
    arguments =
        LaterBeam.asksAboutDrains()
            ? LaterBeam.answering(Arguments.class, this, step.name())
            : this;
    calls = new DoFnCalls(fn, spec.signature(), arguments);
    sideInputs = new SideInputs(step, spec.views(), worker.run().scratch());
    for (int i = 0; i < outputs.size(); i++) {
      Edge edge = outputs.get(i);
      receivers.put(spec.tags().get(i), new Receiver(worker.output(edge), edge.coder()));
    }
    main = Objects.requireNonNull(receivers.get(spec.tags().get(0)));
    context =
        LaterBeam.asksAboutDrains()
            ? LaterBeam.answering(ElementContext.class, fn, this)
            : new ElementContext(fn, this);
  }

  final void setUp() {
    if (!isSetUp) {
      isSetUp = true;
      calls.setUp();
    }
  }

  final void startBundle() {
    setUp();
    sideInputs.forget();
    calls.startBundle();
    inBundle = true;
  }

  @SuppressWarnings("ReferenceEquality") // Storing the same reference again costs a GC barrier.
  final void moveTo(@Nullable Object element, Envelope around) {
    value = element;
    if (envelope != around) {
      envelope = around;
    }
  }

  final void process(@Nullable Object element, Envelope around) {
    moveTo(element, around);
    calls.process();
  }

  final void finishBundle() {
    inBundle = false;
    calls.finishBundle();
  }

  /** A run that was stopped, and did not fail, first lets the DoFn flush what it has buffered. */
  final void tearDown() {
    try {
      if (inBundle && worker.run().failure() == null) {
        finishBundle();
      }
    } finally {
      value = null;
      sideInputs.forget();
      calls.tearDown();
    }
  }

  final Output outputFor(TupleTag<?> tag) {
    return receiver(tag).output;
  }

  /** Called before each output from an element, with the output's timestamp. */
  void beforeOutput(Instant timestamp) {
    long behind = envelope.timestamp().getMillis() - timestamp.getMillis();
    if (behind != 0) {
      checkSkew(timestamp, behind);
    }
  }

  @SuppressWarnings("deprecation") // Beam still enforces the skew.
  private void checkSkew(Instant timestamp, long behind) {
    Duration skew = fn.getAllowedTimestampSkew();
    if (behind > skew.getMillis() || timestamp.getMillis() > Step.END_OF_TIME) {
      // Beam's own tests, and so perhaps its users', match on these words.
      throw new IllegalArgumentException(
          String.format(
              "Cannot output with timestamp %s. Output timestamps must be no earlier than the"
                  + " timestamp of the current input or timer (%s) minus the allowed skew (%s) and"
                  + " no later than %s. Override the DoFn's getAllowedTimestampSkew() to allow more.",
              timestamp,
              envelope.timestamp(),
              skew.getMillis() < Integer.MAX_VALUE
                  ? PeriodFormat.getDefault().print(skew.toPeriod())
                  : skew,
              BoundedWindow.TIMESTAMP_MAX_VALUE));
    }
  }

  final Receiver receiver(TupleTag<?> tag) {
    Receiver receiver = receivers.get(Objects.requireNonNull(tag, "The output tag is null"));
    if (receiver == null) {
      throw new IllegalArgumentException(
          "Unknown output tag " + tag + "; list it in ParDo's withOutputTags()");
    }
    return receiver;
  }

  /** A builder that starts from the current element's timestamp, window and pane. */
  final <T> OutputBuilder<T> builderOf(T output, WindowedValueReceiver<T> receiver) {
    return WindowedValues.builder(envelope.around(output)).setReceiver(receiver);
  }

  final class Receiver implements DoFn.OutputReceiver<Object> {
    final Output output;
    final Coder<Object> coder;

    Receiver(Output output, Coder<Object> coder) {
      this.output = output;
      this.coder = coder;
    }

    @Override
    public void output(@Nullable Object element) {
      beforeOutput(envelope.timestamp());
      output.emit(element, envelope);
    }

    @Override
    public void outputWithTimestamp(@Nullable Object element, Instant timestamp) {
      beforeOutput(timestamp);
      output.emit(element, envelope.at(timestamp));
    }

    @Override
    public OutputBuilder<Object> builder(Object element) {
      return builderOf(element, this::emit);
    }

    void emit(WindowedValue<?> element) {
      beforeOutput(element.getTimestamp());
      output.emit(element);
    }

    DoFn.OutputReceiver<Row> asRows() {
      if (!(coder instanceof SchemaCoder<Object> schema)) {
        throw new IllegalStateException("Only an output with a schema can receive Rows");
      }
      SerializableFunction<Row, Object> fromRow = schema.getFromRowFunction();
      return row -> builderOf(row, built -> emit(built.withValue(fromRow.apply(built.getValue()))));
    }
  }

  @Override
  public final DoFn<Object, Object>.ProcessContext processContext(DoFn<Object, Object> doFn) {
    return context;
  }

  @Override
  public final @Nullable Object element(DoFn<Object, Object> doFn) {
    return value;
  }

  @Override
  @SuppressWarnings("unchecked") // The converters were made for this step's input.
  public final @Nullable Object schemaElement(int index) {
    return ((SerializableFunction<Object, ?>) spec.schemas().getElementConverters().get(index))
        .apply(value);
  }

  @Override
  public final Instant timestamp(DoFn<Object, Object> doFn) {
    return envelope.timestamp();
  }

  @Override
  public final BoundedWindow window() {
    return envelope.window();
  }

  @Override
  public final PaneInfo paneInfo(DoFn<Object, Object> doFn) {
    return envelope.pane();
  }

  @Override
  public final PipelineOptions pipelineOptions() {
    return worker.run().options();
  }

  @Override
  public final @Nullable Object sideInput(String id) {
    return context.sideInput(Objects.requireNonNull(spec.viewsById().get(id), id));
  }

  @Override
  public DoFn.OutputReceiver<Object> outputReceiver(DoFn<Object, Object> doFn) {
    return main;
  }

  @Override
  public final DoFn.OutputReceiver<Row> outputRowReceiver(DoFn<Object, Object> doFn) {
    return main.asRows();
  }

  @Override
  public final DoFn.MultiOutputReceiver taggedOutputReceiver(DoFn<Object, Object> doFn) {
    return new DoFn.MultiOutputReceiver() {
      @Override
      @SuppressWarnings("unchecked") // The tag has the output's type.
      public <T> DoFn.OutputReceiver<T> get(TupleTag<T> tag) {
        return (DoFn.OutputReceiver<T>) receiver(tag);
      }

      @Override
      public <T> DoFn.OutputReceiver<Row> getRowReceiver(TupleTag<T> tag) {
        return receiver(tag).asRows();
      }
    };
  }

  @Override
  public final DoFn.BundleFinalizer bundleFinalizer() {
    return (expiry, callback) -> worker.run().whenWritten(step, callback);
  }

  @Override
  public final DoFn<Object, Object>.StartBundleContext startBundleContext(
      DoFn<Object, Object> doFn) {
    return fn.new StartBundleContext() {
      @Override
      public PipelineOptions getPipelineOptions() {
        return pipelineOptions();
      }
    };
  }

  @Override
  public final DoFn<Object, Object>.FinishBundleContext finishBundleContext(
      DoFn<Object, Object> doFn) {
    return fn.new FinishBundleContext() {
      @Override
      public PipelineOptions getPipelineOptions() {
        return pipelineOptions();
      }

      @Override
      public void output(Object element, Instant timestamp, BoundedWindow window) {
        main.output.emit(element, new Envelope(timestamp, window, PaneInfo.NO_FIRING));
      }

      @Override
      public <T> void output(TupleTag<T> tag, T element, Instant timestamp, BoundedWindow window) {
        outputFor(tag).emit(element, new Envelope(timestamp, window, PaneInfo.NO_FIRING));
      }
    };
  }

  @Override
  public final String getErrorContext() {
    return step.name();
  }

  /** For {@link LaterBeam} to extend. */
  static class Arguments extends DoFnInvoker.DelegatingArgumentProvider<Object, Object> {
    public Arguments(DoFnInstance instance, String step) {
      super(instance, step);
    }
  }
}
