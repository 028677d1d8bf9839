package dev.beamlab.kernel.jupyter;

import dev.beamlab.kernel.client.Exchange;
import dev.beamlab.kernel.client.KernelClient;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.FutureTask;

/** Serves a first cell in this JVM, so that the classes it loads go into the class-data archive. */
public record KernelTrainingRun(Path kit) implements Callable<Integer> {
  private static final String CELL =
      """
      var p = Pipeline.create();
      var words = p.apply(Create.of("owl", "finch"));
      System.out.println(words.getCoder());
      show(words.apply(Count.perElement()));
      show(sql("SELECT value, SUM(LENGTH(value)) FROM words WHERE value > 'a' GROUP BY 1 ORDER BY 2"));
      words
      """;

  @Override
  public Integer call() throws IOException {
    try (KernelClient client =
        new KernelClient(
            file -> Kernel.daemon("rehearsal", new FutureTask<>(new Kernel(kit, file))).start())) {
      Exchange cell = client.finish(client.start(CELL, Map.of(), Map.of("cellId", "first")));
      return cell.status().equals("ok") ? 0 : 1;
    }
  }
}
