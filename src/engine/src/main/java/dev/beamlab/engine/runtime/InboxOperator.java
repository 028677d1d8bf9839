package dev.beamlab.engine.runtime;

import dev.beamlab.engine.store.Keys;
import java.util.Objects;
import org.apache.beam.sdk.coders.Coder;
import org.apache.beam.sdk.values.KV;
import org.jspecify.annotations.Nullable;

/** Stores each element in an inbox: in its key's lane, or, given no key coder, in the only one. */
public class InboxOperator extends Operator {
  private final Inbox inbox;
  private final Inbox.Writer writer;
  private final @Nullable Keys keys;
  private final int lanes;

  public InboxOperator(Step step, Worker worker, Inbox inbox, @Nullable Coder<Object> keyCoder) {
    super(step, worker);
    this.inbox = inbox;
    keys = keyCoder == null ? null : new Keys(keyCoder);
    lanes = keyCoder == null ? 1 : worker.run().lanes();
    writer = inbox.writer(worker, lanes);
  }

  @Override
  protected void process(@Nullable Object value, Envelope envelope) throws Exception {
    int lane = 0;
    if (keys != null) {
      Object key = ((KV<?, ?>) Objects.requireNonNull(value)).getKey();
      lane = Keys.lane(Keys.hash(keys.identify(key), 0), lanes);
    }
    writer.add(lane, value, envelope);
  }

  @Override
  protected void finishBundle() throws Exception {
    writer.finishBundle();
  }

  @Override
  protected void close() {
    writer.discard();
    inbox.clear();
  }
}
