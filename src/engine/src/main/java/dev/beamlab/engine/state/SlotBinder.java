package dev.beamlab.engine.state;

import org.apache.beam.runners.core.StateTag;
import org.apache.beam.sdk.coders.Coder;
import org.apache.beam.sdk.coders.InstantCoder;
import org.apache.beam.sdk.coders.VoidCoder;
import org.apache.beam.sdk.state.BagState;
import org.apache.beam.sdk.state.CombiningState;
import org.apache.beam.sdk.state.MapState;
import org.apache.beam.sdk.state.MultimapState;
import org.apache.beam.sdk.state.OrderedListState;
import org.apache.beam.sdk.state.SetState;
import org.apache.beam.sdk.state.StateContext;
import org.apache.beam.sdk.state.ValueState;
import org.apache.beam.sdk.state.WatermarkHoldState;
import org.apache.beam.sdk.transforms.Combine;
import org.apache.beam.sdk.transforms.CombineWithContext;
import org.apache.beam.sdk.transforms.windowing.TimestampCombiner;
import org.apache.beam.sdk.util.CombineFnUtil;

/** Makes a cell's slot of whichever kind a tag asks for. */
@SuppressWarnings("deprecation") // Beam has no other binder for a tag.
record SlotBinder(Cell cell, StateContext<?> context) implements StateTag.StateBinder {
  @Override
  public <T> ValueState<T> bindValue(StateTag<ValueState<T>> tag, Coder<T> coder) {
    return new ObjectSlot.Value<>(cell, coder);
  }

  @Override
  public <T> BagState<T> bindBag(StateTag<BagState<T>> tag, Coder<T> coder) {
    return new BagSlot<>(cell, coder);
  }

  @Override
  public <T> SetState<T> bindSet(StateTag<SetState<T>> tag, Coder<T> coder) {
    return new TableSlot.OfSet<>(cell, cell.lane.layoutOf(tag, coder, VoidCoder.of()));
  }

  @Override
  public <K, V> MapState<K, V> bindMap(
      StateTag<MapState<K, V>> tag, Coder<K> keys, Coder<V> values) {
    return new TableSlot.OfMap<>(cell, cell.lane.layoutOf(tag, keys, values));
  }

  @Override
  public <K, V> MultimapState<K, V> bindMultimap(
      StateTag<MultimapState<K, V>> tag, Coder<K> keys, Coder<V> values) {
    return new TableSlot.OfMultimap<>(cell, cell.lane.layoutOf(tag, keys, values));
  }

  @Override
  public <T> OrderedListState<T> bindOrderedList(
      StateTag<OrderedListState<T>> tag, Coder<T> coder) {
    return new TableSlot.OfOrderedList<>(cell, cell.lane.layoutOf(tag, InstantCoder.of(), coder));
  }

  @Override
  public <I, A, O> CombiningState<I, A, O> bindCombiningValue(
      StateTag<CombiningState<I, A, O>> tag, Coder<A> coder, Combine.CombineFn<I, A, O> fn) {
    return new ObjectSlot.Combining<>(cell, coder, fn);
  }

  @Override
  public <I, A, O> CombiningState<I, A, O> bindCombiningValueWithContext(
      StateTag<CombiningState<I, A, O>> tag,
      Coder<A> coder,
      CombineWithContext.CombineFnWithContext<I, A, O> fn) {
    return bindCombiningValue(tag, coder, CombineFnUtil.bindContext(fn, context));
  }

  @Override
  public WatermarkHoldState bindWatermark(
      StateTag<WatermarkHoldState> tag, TimestampCombiner combiner) {
    return new ObjectSlot.Hold(cell, combiner);
  }
}
