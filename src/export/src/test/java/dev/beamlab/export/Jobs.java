package dev.beamlab.export;

import dev.beamlab.export.check.JobCheck;
import dev.beamlab.export.rewrite.JobClass;
import dev.beamlab.export.select.JobOutput;
import dev.beamlab.export.select.Selection;
import dev.beamlab.session.Arguments;
import dev.beamlab.session.Session;
import java.io.File;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.beam.sdk.values.POutput;
import org.apache.commons.io.FileUtils;

/** The stages of an export that need no kit, for snippets to call. */
public final class Jobs {
  private Jobs() {}

  /** The job's source, without its imports and probes. */
  public static String draft(POutput output) {
    return new JobClass("job", "job", select(output))
        .draft(Set.of())
        .replaceAll("(?m)^(import |/\\*\\$probe).*\n", "");
  }

  public static JobCheck.Passed check(POutput output) throws IOException {
    List<Path> classPath =
        Stream.of(System.getProperty("java.class.path").split(File.pathSeparator))
            .map(Path::of)
            .collect(Collectors.toCollection(ArrayList::new));
    for (URL added : ((URLClassLoader) Session.current().holders().loader()).getURLs()) {
      classPath.add(FileUtils.toFile(added).toPath());
    }
    return new JobCheck(Session.current(), select(output), classPath).run("job", "job");
  }

  private static Selection select(POutput output) {
    Session session = Session.current();
    JobOutput wanted =
        new JobOutput(output, Arguments.stepsOf("export", new POutput[] {output}).get(0));
    return new Selection(
        session, session.snippets().transcript().orElseThrow(), List.of(wanted), 1);
  }
}
