package dev.beamlab.engine.steps;

import dev.beamlab.engine.runtime.Copier;
import dev.beamlab.engine.runtime.Edge;
import dev.beamlab.engine.runtime.Envelope;
import dev.beamlab.engine.runtime.Operator;
import dev.beamlab.engine.runtime.Run;
import dev.beamlab.engine.runtime.SerializedCode;
import dev.beamlab.engine.runtime.Step;
import dev.beamlab.engine.runtime.Worker;
import dev.beamlab.engine.store.EncodedValues;
import dev.beamlab.engine.store.Scratch;
import dev.beamlab.engine.store.SortedStore;
import dev.beamlab.engine.store.StoredTable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.apache.beam.runners.core.InMemoryMultimapSideInputView;
import org.apache.beam.sdk.coders.Coder;
import org.apache.beam.sdk.coders.KvCoder;
import org.apache.beam.sdk.transforms.Materializations;
import org.apache.beam.sdk.transforms.ViewFn;
import org.apache.beam.sdk.transforms.windowing.BoundedWindow;
import org.apache.beam.sdk.transforms.windowing.WindowMappingFn;
import org.apache.beam.sdk.values.KV;
import org.apache.beam.sdk.values.PCollectionView;
import org.apache.beam.sdk.values.PCollectionViews;
import org.apache.beam.sdk.values.WindowingStrategy;
import org.joda.time.Duration;
import org.jspecify.annotations.Nullable;

/** Holds the latest pane of each window of a side input. */
public final class ViewStep extends Step {
  /** Expired windows are dropped only beyond this many, as late elements may still look at them. */
  private static final int KEPT_WINDOWS = 1024;

  /** About what a key costs in Beam's map of objects, beside its data. */
  private static final int ENTRY_BYTES = 200;

  private final ViewFn<?, ?> viewFn;
  private final Coder<Object> elementCoder;
  private final WindowMappingFn<?> mapping;
  private final WindowingStrategy<?, ?> windowing;
  private final boolean singleton;
  private final List<Reader> readers = new ArrayList<>();
  private final Set<Use> uses = new LinkedHashSet<>();
  private final Set<Use> ending = new HashSet<>();
  private final Queue<KV<BoundedWindow, Pane>> arrived = new ConcurrentLinkedQueue<>();
  private final Map<BoundedWindow, Pane> panes = new HashMap<>();
  private final Pane empty = new Pane(-1, List.of());
  private int evictAbove = KEPT_WINDOWS;
  private long version;

  private record Reader(Step gate, Step step, Duration allowedLateness) {}

  /** One reader's use of a pane whose messages are yet to be acknowledged. */
  private record Use(Reader reader, BoundedWindow window, Pane pane, long origin) {}

  /** One firing's elements, and the view of them that each reading step has to itself. */
  private static final class Pane {
    final long index;
    final Iterable<?> elements;
    final Map<Step, Optional<Object>> views = new ConcurrentHashMap<>();

    /** A map too large for memory, which all readers share. */
    @Nullable StoredTable<Object, Object> stored;

    Pane(long index, Iterable<?> elements) {
      this.index = index;
      this.elements = elements;
    }
  }

  /** The input has a singleton view's values as they are, and any other's grouped under one key. */
  @SuppressWarnings("unchecked") // A view's coder is that of its elements.
  public ViewStep(String name, Edge input, PCollectionView<?> view) {
    super(name, List.of(input), Trait.INTERNAL);
    viewFn = view.getViewFn();
    elementCoder = (Coder<Object>) view.getCoderInternal();
    mapping = view.getWindowMappingFn();
    windowing = view.getWindowingStrategyInternal();
    singleton = isSingleton(view);
  }

  public static boolean isSingleton(PCollectionView<?> view) {
    return view.getViewFn() instanceof PCollectionViews.IsSingletonView;
  }

  /** Keeps each window for as long as the reader could need it. */
  public void addReader(Step gate, Step reader, Duration allowedLateness) {
    readers.add(new Reader(gate, reader, allowedLateness));
  }

  @Override
  protected Operator newOperator(Worker worker) {
    return new Operator(this, worker) {
      @Override
      protected void process(@Nullable Object value, Envelope envelope) {
        Iterable<?> elements =
            singleton
                ? Collections.singletonList(value)
                : (Iterable<?>) ((KV<?, ?>) Objects.requireNonNull(value)).getValue();
        arrived.add(KV.of(envelope.window(), new Pane(envelope.pane().getIndex(), elements)));
      }
    };
  }

  /** Panes become visible only here, when no worker is running. */
  @Override
  protected long takeTurn(Run run, long watermark) {
    if (!arrived.isEmpty() || watermark != inputWatermark()) {
      version++;
    }
    for (KV<BoundedWindow, Pane> next; (next = arrived.poll()) != null; ) {
      panes.merge(next.getKey(), next.getValue(), (a, b) -> b.index >= a.index ? b : a);
      if (origin() != NO_ORIGIN) {
        for (Reader reader : readers) {
          uses.add(new Use(reader, next.getKey(), next.getValue(), origin()));
        }
      }
    }
    if (isStreaming() && panes.size() > evictAbove) {
      evict();
      evictAbove = panes.size() + KEPT_WINDOWS;
    }
    return END_OF_TIME;
  }

  @Override
  protected void close() {
    arrived.clear();
    panes.clear();
  }

  /** A pane is kept until no reader can use it, and what they made with it has been written. */
  @Override
  @SuppressWarnings("ReferenceEquality") // Each firing is one object.
  protected long oldestKept(Run run) {
    long oldest = NO_ORIGIN;
    for (Use use : uses) {
      boolean isOver =
          panes.get(use.window) != use.pane
              || use.reader.step.outputWatermark() >= END_OF_TIME
              || (double) use.window.maxTimestamp().getMillis() < horizonOf(use.reader);
      if (isOver && ending.add(use)) {
        run.whenWritten(
            use.reader.gate,
            () -> {
              uses.remove(use);
              ending.remove(use);
            });
      }
      oldest = Math.min(oldest, use.origin);
    }
    return oldest;
  }

  /** In floating point, since lateness and lookback may each be all of time. */
  private double horizonOf(Reader reader) {
    return (double) reader.step.outputWatermark()
        - reader.allowedLateness.getMillis()
        - mapping.maximumLookback().getMillis();
  }

  private void evict() {
    double horizon = readers.stream().mapToDouble(this::horizonOf).min().orElseThrow();
    List<BoundedWindow> windows = new ArrayList<>(panes.keySet());
    windows.sort(Comparator.comparing(BoundedWindow::maxTimestamp));
    for (BoundedWindow window : windows.subList(0, windows.size() - KEPT_WINDOWS)) {
      if ((double) window.maxTimestamp().getMillis() < horizon) {
        panes.remove(window);
      }
    }
  }

  /** Changes whenever a window may have become ready. */
  long version() {
    return version;
  }

  BoundedWindow windowFor(BoundedWindow mainWindow) {
    return mapping.getSideInputWindow(mainWindow);
  }

  boolean isReadyFor(BoundedWindow mainWindow) {
    if (inputWatermark() >= END_OF_TIME) {
      return true;
    }
    BoundedWindow window = windowFor(mainWindow);
    return panes.containsKey(window)
        || inputWatermark()
            > windowing.getTrigger().getWatermarkThatGuaranteesFiring(window).getMillis();
  }

  @Nullable Object read(Step reader, BoundedWindow window, Scratch scratch) {
    Pane pane = panes.getOrDefault(window, empty);
    return pane.views
        .computeIfAbsent(reader, unused -> Optional.ofNullable(materialize(pane, scratch)))
        .orElse(null);
  }

  @SuppressWarnings("unchecked") // The materialization's name says which view the function takes.
  private @Nullable Object materialize(Pane pane, Scratch scratch) {
    // The function holds a singleton's default value, which the reader could change.
    ViewFn<?, ?> fn = pane == empty ? new SerializedCode<ViewFn<?, ?>>(viewFn).build() : viewFn;
    if (fn.getMaterialization().getUrn().equals(Materializations.ITERABLE_MATERIALIZATION_URN)) {
      Iterable<?> elements = privateCopy(pane.elements);
      return ((ViewFn<Materializations.IterableView<Object>, ?>) fn)
          .apply(() -> (Iterable<Object>) elements);
    }
    return ((ViewFn<Materializations.MultimapView<Object, Object>, ?>) fn)
        .apply(multimapOf(pane, scratch));
  }

  @SuppressWarnings("unchecked") // A view that takes a multimap is of pairs.
  private Materializations.MultimapView<Object, Object> multimapOf(Pane pane, Scratch scratch) {
    KvCoder<Object, Object> coder = (KvCoder<Object, Object>) (Coder<?>) elementCoder;
    if (!(pane.elements instanceof EncodedValues<?> pairs)
        || 2 * pairs.encodedBytes() + (long) ENTRY_BYTES * pairs.size() <= scratch.allowance()) {
      return InMemoryMultimapSideInputView.fromIterable(
          coder.getKeyCoder(), (Iterable<KV<Object, Object>>) privateCopy(pane.elements));
    }
    StoredTable<Object, Object> table = stored(pane, coder, scratch);
    return new Materializations.MultimapView<>() {
      @Override
      public Iterable<Object> get() {
        return table.keys();
      }

      @Override
      public Iterable<Object> get(@Nullable Object key) {
        return table.get(key);
      }
    };
  }

  private synchronized StoredTable<Object, Object> stored(
      Pane pane, KvCoder<Object, Object> coder, Scratch scratch) {
    if (pane.stored == null) {
      SortedStore store = new SortedStore(scratch);
      StoredTable<Object, Object> table =
          new StoredTable<>(
              store,
              new byte[1],
              StoredTable.Layout.of(coder.getKeyCoder(), coder.getValueCoder()));
      for (Object element : pane.elements) {
        KV<?, ?> pair = (KV<?, ?>) element;
        table.add(pair.getKey(), pair.getValue());
      }
      store.compact();
      pane.stored = table;
    }
    return pane.stored;
  }

  private Iterable<?> privateCopy(Iterable<?> elements) {
    if (elements instanceof EncodedValues<?> encoded) {
      return encoded.isInMemory()
          ? Collections.unmodifiableList(new ArrayList<>(encoded))
          : encoded;
    }
    Copier copier = new Copier(elementCoder);
    List<@Nullable Object> copies = new ArrayList<>();
    try {
      for (Object element : elements) {
        copies.add(copier.copy(element));
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return Collections.unmodifiableList(copies);
  }
}
