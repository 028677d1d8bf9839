package dev.beamlab.engine.steps;

import java.util.Collection;
import org.apache.beam.sdk.options.PipelineOptions;
import org.apache.beam.sdk.transforms.DoFn;
import org.apache.beam.sdk.transforms.windowing.BoundedWindow;
import org.apache.beam.sdk.transforms.windowing.PaneInfo;
import org.apache.beam.sdk.values.PCollectionView;
import org.apache.beam.sdk.values.TupleTag;
import org.apache.beam.sdk.values.WindowedValue;
import org.joda.time.Instant;
import org.jspecify.annotations.Nullable;

/** What a DoFn sees of its current element. {@link LaterBeam} may extend it. */
class ElementContext extends DoFn<Object, Object>.ProcessContext {
  private final DoFnInstance instance;

  public ElementContext(DoFn<Object, Object> fn, DoFnInstance instance) {
    fn.super();
    this.instance = instance;
  }

  @Override
  public @Nullable Object element() {
    return instance.value;
  }

  @Override
  public <T> @Nullable T sideInput(PCollectionView<T> view) {
    return instance.sideInputs.inMainWindow(view, instance.envelope.window());
  }

  @Override
  public Instant timestamp() {
    return instance.envelope.timestamp();
  }

  @Override
  public PaneInfo pane() {
    return instance.envelope.pane();
  }

  @Override
  public @Nullable String currentRecordId() {
    return null;
  }

  @Override
  public @Nullable Long currentRecordOffset() {
    return null;
  }

  @Override
  public PipelineOptions getPipelineOptions() {
    return instance.pipelineOptions();
  }

  @Override
  public void output(Object element) {
    instance.main.output(element);
  }

  @Override
  public <T> void output(TupleTag<T> tag, T element) {
    instance.receiver(tag).output(element);
  }

  @Override
  public void outputWithTimestamp(Object element, Instant timestamp) {
    instance.main.outputWithTimestamp(element, timestamp);
  }

  @Override
  public <T> void outputWithTimestamp(TupleTag<T> tag, T element, Instant timestamp) {
    instance.receiver(tag).outputWithTimestamp(element, timestamp);
  }

  @Override
  public void outputWindowedValue(
      Object element,
      Instant timestamp,
      Collection<? extends BoundedWindow> windows,
      PaneInfo pane) {
    instance.main.outputWindowedValue(element, timestamp, windows, pane);
  }

  @Override
  public <T> void outputWindowedValue(
      TupleTag<T> tag,
      T element,
      Instant timestamp,
      Collection<? extends BoundedWindow> windows,
      PaneInfo pane) {
    instance.receiver(tag).outputWindowedValue(element, timestamp, windows, pane);
  }

  // Later versions of Beam declare these two.

  public void outputWindowedValue(WindowedValue<Object> element) {
    instance.main.emit(element);
  }

  public <T> void outputWindowedValue(TupleTag<T> tag, WindowedValue<T> element) {
    instance.receiver(tag).emit(element);
  }
}
