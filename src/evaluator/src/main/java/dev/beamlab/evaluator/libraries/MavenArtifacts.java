package dev.beamlab.evaluator.libraries;

import dev.beamlab.code.journal.Journal;
import dev.beamlab.evaluator.Evaluator;
import dev.beamlab.evaluator.ResolverLoader;
import dev.beamlab.library.elements.OptionalJar;
import dev.beamlab.session.Session;
import dev.beamlab.session.errors.SessionError;
import dev.beamlab.session.host.Screen;
import dev.beamlab.views.text.Text;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import jdk.jshell.JShell;

/** The Maven artifacts and repositories that a user adds to one session. */
public final class MavenArtifacts implements ResolverLoader.Adder {
  /** Beam's connectors that do not work as their own POMs have them, or that the library loads. */
  private static final List<OptionalJar> CONNECTORS =
      List.of(OptionalJar.JDBC, OptionalJar.KAFKA, OptionalJar.PARQUETIO);

  private final ClassPathEditor classPath;
  private final Screen screen = Session.current().screen();
  private final Journal journal;
  private final Map<String, String> repositories = new LinkedHashMap<>();
  private final List<Path> sources = new ArrayList<>();

  /** Takes the jar whose manifest lists the class path. */
  public MavenArtifacts(Path kit, JShell shell, Evaluator evaluator) {
    classPath = new ClassPathEditor(kit, Session.current().classPath(), shell, evaluator);
    journal = evaluator.journal();
  }

  public ClassPathEditor classPath() {
    return classPath;
  }

  /** The source jars of those that were added. */
  public List<Path> sources() {
    return List.copyOf(sources);
  }

  public void addRepository(String id, String url) {
    repositories.put(id, url);
  }

  @Override
  public void add(List<String> coordinates) {
    resolve(maven -> maven.artifacts(coordinates));
  }

  /** Adds the dependencies that a POM gives these scopes, or with none, compile and runtime. */
  public void addPom(Path pom, List<String> scopes) {
    resolve(maven -> maven.dependenciesOf(pom, scopes));
  }

  /** Says that the kit's copies of this entry's classes are the ones in use. */
  public void sayHidden(Path entry) {
    screen.notice(
        "Beam already uses classes that are also in "
            + entry.getFileName()
            + ", and cells get Beam's copies of those.");
  }

  private void resolve(Function<MavenResolver, MavenResolver.Found> request) {
    MavenResolver.Found found;
    // With a repository of their own, a user may have what the session's copy leaves out.
    List<OptionalJar> connectors =
        CONNECTORS.stream().filter(each -> repositories.isEmpty() || each.isPresent()).toList();
    try (MavenResolver maven = new MavenResolver(repositories, connectors, classPath)) {
      found = request.apply(maven);
    }
    found.notices().forEach(screen::notice);
    try {
      // A part of Beam was built for the kit's versions of everything that they share.
      List<Path> hidden = classPath.add(found.jars(), !found.hasBeam());
      hidden.stream().filter(found.named()::contains).forEach(this::sayHidden);
    } catch (IOException e) {
      throw new SessionError("Nothing was added: " + e, "");
    }
    journal.added(
        new Journal.Addition(found.coordinates(), found.jars(), Map.copyOf(repositories)));
    sources.addAll(found.sources());
    if (!found.jars().isEmpty()) {
      screen.notice("Added " + Text.count(found.jars().size(), "jar") + ".");
    }
  }
}
