package dev.beamlab.engine.steps;

import dev.beamlab.engine.runtime.Edge;
import dev.beamlab.engine.runtime.Envelope;
import dev.beamlab.engine.runtime.Inbox;
import dev.beamlab.engine.runtime.InboxOperator;
import dev.beamlab.engine.runtime.Operator;
import dev.beamlab.engine.runtime.Run;
import dev.beamlab.engine.runtime.Step;
import dev.beamlab.engine.runtime.Task;
import dev.beamlab.engine.runtime.Worker;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Supplier;
import org.apache.beam.sdk.coders.Coder;
import org.apache.beam.sdk.coders.KvCoder;
import org.apache.beam.sdk.values.KV;
import org.apache.beam.sdk.values.PCollection;
import org.jspecify.annotations.Nullable;

/** Splits each element's restriction as it arrives, and spreads the pieces over the workers. */
public final class SplittableStep extends Step {
  private final DoFnSpec spec;
  private final Inbox pieces;
  private final Queue<SplittableInstance.Residual> residuals = new ConcurrentLinkedQueue<>();

  @SuppressWarnings("unchecked") // The inbox holds only these pairs.
  public SplittableStep(String name, Edge input, DoFnSpec spec, Coder<?> restrictionCoder) {
    super(
        name,
        List.of(input),
        spec.signature().isBoundedPerElement() == PCollection.IsBounded.UNBOUNDED
            ? new Trait[] {Trait.USER_CODE, Trait.UNBOUNDED}
            : new Trait[] {Trait.USER_CODE, Trait.FUSIBLE});
    this.spec = spec;
    Coder<?> pair = KvCoder.of(input.coder(), restrictionCoder);
    pieces = new Inbox((Coder<Object>) pair, input.windowCoder());
  }

  @Override
  protected Operator newOperator(Worker worker) {
    return new Splitter(worker);
  }

  @Override
  protected long takeTurn(Run run, long watermark) {
    List<SplittableInstance.Residual> due = new ArrayList<>();
    long now = System.nanoTime();
    residuals.removeIf(residual -> residual.resumeAt() - now <= 0 && due.add(residual));
    try (Inbox.Contents contents = pieces.take(1)) {
      List<Task> tasks = new ArrayList<>();
      for (Task task : contents.tasks(run, worker -> splitter(worker)::begin)) {
        tasks.add(worker -> splitter(worker).inBundle(task));
      }
      for (SplittableInstance.Residual residual : due) {
        tasks.add(worker -> splitter(worker).inBundle(w -> splitter(w).resume(residual)));
      }
      run.execute(this, tasks);
    }
    long hold = END_OF_TIME;
    for (SplittableInstance.Residual residual : residuals) {
      hold = Math.min(hold, residual.hold());
    }
    return hold;
  }

  @Override
  protected long oldestKept(Run run) {
    return residuals.stream()
        .mapToLong(SplittableInstance.Residual::origin)
        .min()
        .orElse(NO_ORIGIN);
  }

  private Splitter splitter(Worker worker) {
    return (Splitter) worker.operator(this);
  }

  private final class Splitter extends InboxOperator {
    private @Nullable SplittableInstance instance;

    Splitter(Worker worker) {
      super(SplittableStep.this, worker, pieces, null);
    }

    private SplittableInstance instance() {
      if (instance == null) {
        instance = new SplittableInstance(SplittableStep.this, spec, outputs(), worker);
      }
      return instance;
    }

    @Override
    protected void process(@Nullable Object value, Envelope envelope) throws Exception {
      for (Object restriction : instance().split(value, envelope)) {
        if (isHurried() && has(Trait.FUSIBLE)) {
          inBundle(unused -> begin(KV.of(value, restriction), envelope));
        } else {
          super.process(KV.of(value, restriction), envelope);
        }
      }
    }

    void inBundle(Task task) throws Exception {
      instance().startBundle();
      task.run(worker);
      instance().finishBundle();
    }

    void begin(@Nullable Object piece, Envelope envelope) {
      KV<?, ?> pair = (KV<?, ?>) Objects.requireNonNull(piece);
      attempt(
          pair.getKey(),
          () -> instance().begin(pair.getKey(), envelope, pair.getValue(), origin()));
    }

    void resume(SplittableInstance.Residual residual) {
      attempt(residual.element(), () -> instance().resume(residual));
    }

    private void attempt(
        @Nullable Object element, Supplier<SplittableInstance.@Nullable Residual> work) {
      try {
        SplittableInstance.Residual residual = work.get();
        if (residual != null) {
          residuals.add(residual);
        }
      } catch (Throwable t) {
        throw worker.run().failOn(SplittableStep.this, element, t);
      }
    }

    @Override
    protected void close() {
      super.close();
      if (instance != null) {
        instance.tearDown();
      }
    }
  }
}
