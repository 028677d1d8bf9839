package dev.beamlab.session.runs;

import dev.beamlab.bridge.Hierarchy;
import dev.beamlab.code.HeldCode;
import dev.beamlab.engine.Tap;
import dev.beamlab.session.host.RichScreen.Drawing;
import dev.beamlab.views.Layout;
import java.util.ArrayList;
import java.util.List;
import java.util.ServiceLoader;
import org.apache.beam.sdk.Pipeline;
import org.apache.beam.sdk.io.FileSystemRegistrar;
import org.apache.beam.sdk.options.ExperimentalOptions;
import org.apache.beam.sdk.runners.TransformHierarchy.Node;
import org.apache.beam.sdk.transforms.Create;
import org.apache.beam.sdk.transforms.MapElements;
import org.apache.beam.sdk.values.PCollection;
import org.apache.beam.sdk.values.TypeDescriptors;
import org.apache.beam.sdk.values.WindowedValue;

/** Runs a tiny pipeline on a spare thread, so that Beam's second of loading is not waited for. */
public final class WarmUp extends Thread {
  private static final WarmUp ONLY = new WarmUp();

  private WarmUp() {
    super("beamlab-warm-up");
    setDaemon(true);
  }

  public static void begin() {
    ONLY.start();
  }

  /** Waits for the end, if it has begun. */
  public static void await() {
    try {
      ONLY.join();
    } catch (InterruptedException e) {
      currentThread().interrupt();
    }
  }

  /** Its steps are none of the session's. */
  public static boolean isThisThread() {
    return currentThread() instanceof WarmUp;
  }

  @Override
  public void run() {
    Pipeline pipeline = Pipeline.create();
    List<WindowedValue<Integer>> found = new ArrayList<>();
    PCollection<Integer> lengths =
        pipeline
            .apply(Create.of("owl", "finch"))
            .apply(MapElements.into(TypeDescriptors.integers()).via(String::length));
    lengths.apply(Tap.first(3, found::add));
    Runs.looking().run(pipeline);
    // A look makes these too. They are not installed here, where they could replace the user's.
    ServiceLoader.load(FileSystemRegistrar.class)
        .forEach(registrar -> registrar.fromOptions(pipeline.getOptions()));
    pipeline.getOptions().as(ExperimentalOptions.class);
    // What the session does round a look: it reads each step's code, and draws the rows.
    for (Node node : Hierarchy.flatten(new Hierarchy(pipeline).current())) {
      if (Hierarchy.parts(node).isEmpty()) {
        HeldCode.in(node.getTransform());
      }
    }
    Drawing.of(new Layout(lengths.getCoder()).preview(found, false));
  }
}
