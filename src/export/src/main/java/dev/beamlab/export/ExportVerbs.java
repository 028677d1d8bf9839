package dev.beamlab.export;

import static dev.beamlab.session.Arguments.given;

import dev.beamlab.code.ClassPath;
import dev.beamlab.code.journal.Transcript;
import dev.beamlab.export.check.JobCheck;
import dev.beamlab.export.project.Project;
import dev.beamlab.export.project.ProjectWriter;
import dev.beamlab.export.select.JobOutput;
import dev.beamlab.export.select.Selection;
import dev.beamlab.session.Arguments;
import dev.beamlab.session.Session;
import dev.beamlab.session.errors.SessionError;
import dev.beamlab.session.steps.Step;
import dev.beamlab.views.Prose;
import dev.beamlab.views.text.Text;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import javax.lang.model.SourceVersion;
import org.apache.beam.sdk.values.POutput;

/** What users type to take a job out of the session. */
public final class ExportVerbs {
  private static final String DEFAULT_PACKAGE = "job";

  private ExportVerbs() {}

  /**
   * Writes a Maven project with the code that these writes or collections need, a main and a test.
   * The directory must be new or empty.
   */
  public static void export(String directory, POutput... outputs) {
    export(Path.of(given("export", directory)), outputs);
  }

  public static void export(Path directory, POutput... outputs) {
    write(directory, DEFAULT_PACKAGE, 1, outputs);
  }

  /** The same, with the job in this Java package: {@code export("job", "com.acme.birds", out)}. */
  public static void export(String directory, String packageName, POutput... outputs) {
    export(Path.of(given("export", directory)), packageName, outputs);
  }

  public static void export(Path directory, String packageName, POutput... outputs) {
    if (!SourceVersion.isName(given("export", packageName))
        || (packageName + ".").startsWith("java.")) {
      throw new SessionError(
          "\"" + Text.safe(packageName) + "\" cannot be the name of a job's package.",
          "Give Java names joined by dots, as in export(\"my-job\", \"com.acme.birds\", counts)");
    }
    write(directory, packageName, 2, outputs);
  }

  /** {@code leading} counts the arguments that were typed before the outputs. */
  private static void write(Path directory, String packageName, int leading, POutput... outputs) {
    Session session = Session.current();
    Transcript transcript =
        session
            .snippets()
            .transcript()
            .orElseThrow(
                () ->
                    new SessionError(
                        "export needs the source of the session, which this host does not give.",
                        "In jshell, type /save session.jsh, add the call of export to that file,"
                            + " and run ./beamlab run session.jsh. In Jupyter, use the beamlab kernel."));
    if (given("export", outputs).length == 0) {
      throw new SessionError(
          "export needs the outputs that the job is for.",
          "Give it writes or collections: export(\"my-job\", counts)");
    }
    List<Step> steps = Arguments.stepsOf("export", outputs);
    List<JobOutput> wanted =
        IntStream.range(0, outputs.length)
            .mapToObj(i -> new JobOutput(outputs[i], steps.get(i)))
            .toList();
    session.rebuilder().refuseToRepeat("An export");
    session.runs().check(steps);
    try {
      Project project = new Project(given("export", directory));
      Selection selection = new Selection(session, transcript, wanted, leading);
      ClassPath classPath = session.classPath();
      // A job may use none of beamlab but its library.
      List<Path> forJobs =
          classPath.entries().stream()
              .filter(
                  jar -> !ClassPath.name(jar).matches("beamlab-(?!elements|tables|sql|library).*"))
              .toList();
      JobCheck.Passed passed =
          new JobCheck(session, selection, forJobs).run(packageName, project.name());
      session.display(new Prose(new ProjectWriter(passed.job(), classPath, project).write(passed)));
    } catch (IOException e) {
      throw new SessionError(
          "Nothing was exported: " + e, "Name a directory that you can write to.");
    }
  }
}
