package dev.beamlab.engine.steps;

import dev.beamlab.engine.runtime.Step;
import dev.beamlab.engine.store.Scratch;
import java.util.IdentityHashMap;
import java.util.Map;
import java.util.Objects;
import org.apache.beam.runners.core.SideInputReader;
import org.apache.beam.sdk.transforms.windowing.BoundedWindow;
import org.apache.beam.sdk.values.PCollectionView;
import org.jspecify.annotations.Nullable;

/** One DoFn instance's access to its side inputs. */
final class SideInputs implements SideInputReader {
  private final Step reader;
  private final Scratch scratch;
  private final Map<PCollectionView<?>, ViewStep> views;
  // Keyed by identity, which is quicker than a view's own hash and equality.
  private final IdentityHashMap<PCollectionView<?>, LastRead> lastReads = new IdentityHashMap<>();

  private record LastRead(BoundedWindow mainWindow, @Nullable Object value) {}

  SideInputs(Step reader, Map<PCollectionView<?>, ViewStep> views, Scratch scratch) {
    this.scratch = scratch;
    this.reader = reader;
    this.views = views;
  }

  /** Drops what was read, so that the next read sees the latest pane. */
  void forget() {
    lastReads.clear();
  }

  @SuppressWarnings("unchecked") // The view's own function made the value.
  <T> @Nullable T inMainWindow(PCollectionView<T> view, BoundedWindow mainWindow) {
    LastRead last = lastReads.get(view);
    if (last == null || !last.mainWindow.equals(mainWindow)) {
      last = new LastRead(mainWindow, get(view, stepOf(view).windowFor(mainWindow)));
      lastReads.put(view, last);
    }
    return (T) last.value;
  }

  @Override
  @SuppressWarnings("unchecked") // The view's own function made the value.
  public <T> @Nullable T get(PCollectionView<T> view, BoundedWindow window) {
    return (T) stepOf(view).read(reader, window, scratch);
  }

  private ViewStep stepOf(PCollectionView<?> view) {
    ViewStep step = views.get(Objects.requireNonNull(view, "The view to read is null"));
    if (step == null) {
      throw new IllegalArgumentException(
          "calling sideInput() with unknown view; pass the view to ParDo's withSideInputs()");
    }
    return step;
  }

  @Override
  public <T> boolean contains(PCollectionView<T> view) {
    return views.containsKey(view);
  }

  @Override
  public boolean isEmpty() {
    return views.isEmpty();
  }
}
