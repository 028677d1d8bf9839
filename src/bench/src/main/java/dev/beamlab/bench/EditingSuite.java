package dev.beamlab.bench;

import dev.beamlab.kernel.client.Exchange;
import dev.beamlab.kernel.client.KernelClient;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;

/**
 * Edits at the top of a long notebook, beside a restart. If {@code BEAMLAB_BASELINE} names another
 * checkout, also a look with nothing out of date, beside that version's.
 */
final class EditingSuite implements Suite {
  private static final int CELLS = 30;
  private static final String LOOK = "show(v" + (CELLS - 2) + ");";
  private static final String OURS = "the look after it";
  private static final String RESTART = "restart, then run all";

  @Override
  public void run(Track track) throws Exception {
    Race edit = track.race("A 30-cell notebook: a first edit at its top, and the look at its end");
    double[] restarts = new double[4];
    double[] edits = new double[restarts.length];
    double[] looks = new double[restarts.length];
    for (int i = 0; i < restarts.length; i++) {
      long start = System.nanoTime();
      try (KernelClient kernel = Programs.kernel(track.programs().beamlabKernel())) {
        runAll(kernel);
        restarts[i] = (System.nanoTime() - start) / 1e9;
        start = System.nanoTime();
        send(kernel, "top", top(1));
        edits[i] = (System.nanoTime() - start) / 1e9;
        start = System.nanoTime();
        look(kernel, 1);
        looks[i] = (System.nanoTime() - start) / 1e9;
        if (i == 0) {
          int[] value = {1};
          edit.time("a later edit and its look", 3, 10, () -> editAndLook(kernel, ++value[0]));
        }
      }
    }
    // The first launch fills the disk cache.
    edit.add(RESTART, Arrays.copyOfRange(restarts, 1, restarts.length));
    edit.add("the edited cell", Arrays.copyOfRange(edits, 1, edits.length));
    edit.add(OURS, Arrays.copyOfRange(looks, 1, looks.length));
    edit.faster(OURS, RESTART, 5);
    String baseline = System.getenv("BEAMLAB_BASELINE");
    if (baseline != null) {
      compareLooks(track, new Programs(Path.of(baseline), track.scratch()));
    }
  }

  /** The kernels take turns, so that a busy moment of the machine costs each alike. */
  private static void compareLooks(Track track, Programs baseline) throws IOException {
    Race race = track.race("A 30-cell notebook: a look with nothing out of date");
    try (KernelClient before = Programs.kernel(baseline.beamlabKernel());
        KernelClient fresh = Programs.kernel(track.programs().beamlabKernel());
        KernelClient edited = Programs.kernel(track.programs().beamlabKernel())) {
      List<KernelClient> kernels = List.of(before, fresh, edited);
      kernels.forEach(EditingSuite::runAll);
      editAndLook(edited, 1);
      double[][] seconds = new double[kernels.size()][150];
      for (int turn = 0; turn < seconds[0].length; turn++) {
        for (int i = 0; i < kernels.size(); i++) {
          long start = System.nanoTime();
          send(kernels.get(i), "look", LOOK);
          seconds[i][turn] = (System.nanoTime() - start) / 1e9;
        }
      }
      List<String> names = List.of("baseline", "before any edit", "after an edit");
      for (int i = 0; i < names.size(); i++) {
        race.add(names.get(i), Arrays.copyOfRange(seconds[i], 50, seconds[i].length));
      }
      names.stream().skip(1).forEach(name -> race.within(name, "baseline", 1.1));
    }
  }

  private static void runAll(KernelClient kernel) {
    send(kernel, "top", top(0));
    for (int i = 1; i < CELLS - 1; i++) {
      String step =
          i % 2 == 0
              ? "Filter.by(n -> n != -" + i + ")"
              : "MapElements.into(TypeDescriptors.integers()).via(n -> n + 1000)";
      send(kernel, "c" + i, "var v%d = v%d.apply(\"Step %1$d\", %s);".formatted(i, i - 1, step));
    }
    look(kernel, 0);
  }

  private static String top(int value) {
    return "var p = Pipeline.create(); var v0 = p.apply(Create.of(1)).apply("
        + ("MapElements.into(TypeDescriptors.integers()).via(n -> n * " + value + "));");
  }

  private static boolean editAndLook(KernelClient kernel, int value) {
    send(kernel, "top", top(value));
    return look(kernel, value);
  }

  private static boolean look(KernelClient kernel, int value) {
    String shown = send(kernel, "look", LOOK);
    if (!shown.contains(String.valueOf((CELLS - 2) / 2 * 1000 + value))) {
      throw new IllegalStateException("The look showed " + shown);
    }
    return true;
  }

  private static String send(KernelClient kernel, String id, String cell) {
    Exchange exchange = kernel.finish(kernel.start(cell, Map.of(), Map.of("cellId", id)));
    if (!exchange.status().equals("ok")) {
      throw new IllegalStateException(exchange.reply().toString());
    }
    return exchange.text();
  }
}
