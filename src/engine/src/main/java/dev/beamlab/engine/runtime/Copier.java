package dev.beamlab.engine.runtime;

import dev.beamlab.engine.store.ByteSink;
import java.io.IOException;
import org.apache.beam.sdk.coders.Coder;
import org.jspecify.annotations.Nullable;

/** Makes decoded copies of the values that need them. For one thread. */
public final class Copier {
  static final int LARGEST_BYTES = (int) Math.min(1 << 28, Runtime.getRuntime().maxMemory() / 32);

  private final Coder<Object> coder;
  private final Exactness exactness;
  private final ByteSink buffer = new ByteSink(LARGEST_BYTES);
  private boolean hasShared;

  public Copier(Coder<Object> coder) {
    this.coder = coder;
    exactness = Exactness.of(coder);
  }

  /** Whether {@link #copy} would have nothing to do. */
  public boolean isExact(@Nullable Object value) {
    return exactness.holds(value);
  }

  /** The value as its coder gives it back, sharing nothing changeable, unless it is too large. */
  public @Nullable Object copy(@Nullable Object value) throws IOException {
    if (exactness.holds(value)) {
      return value;
    }
    try {
      return coder.decode(buffer.encode(coder, value).reader());
    } catch (ByteSink.Full tooLarge) {
      hasShared = true;
      return value;
    }
  }

  /** Whether any value has been too large to copy. */
  public boolean hasShared() {
    return hasShared;
  }
}
