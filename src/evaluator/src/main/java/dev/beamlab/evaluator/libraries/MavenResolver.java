package dev.beamlab.evaluator.libraries;

import dev.beamlab.evaluator.MavenSetup;
import dev.beamlab.library.elements.OptionalJar;
import dev.beamlab.session.errors.SessionError;
import eu.maveniverse.maven.mima.context.Context;
import eu.maveniverse.maven.mima.context.ContextOverrides;
import eu.maveniverse.maven.mima.runtime.standalonestatic.StandaloneStaticRuntime;
import java.io.File;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.beam.sdk.util.ReleaseInfo;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.eclipse.aether.DefaultRepositorySystemSession;
import org.eclipse.aether.RepositoryException;
import org.eclipse.aether.artifact.Artifact;
import org.eclipse.aether.artifact.DefaultArtifact;
import org.eclipse.aether.collection.CollectRequest;
import org.eclipse.aether.graph.Dependency;
import org.eclipse.aether.graph.DependencyFilter;
import org.eclipse.aether.graph.DependencyNode;
import org.eclipse.aether.repository.RemoteRepository;
import org.eclipse.aether.repository.WorkspaceReader;
import org.eclipse.aether.repository.WorkspaceRepository;
import org.eclipse.aether.resolution.ArtifactDescriptorRequest;
import org.eclipse.aether.resolution.ArtifactDescriptorResult;
import org.eclipse.aether.resolution.ArtifactRequest;
import org.eclipse.aether.resolution.ArtifactResolutionException;
import org.eclipse.aether.resolution.ArtifactResult;
import org.eclipse.aether.resolution.DependencyRequest;
import org.eclipse.aether.util.artifact.SubArtifact;
import org.eclipse.aether.util.repository.SimpleArtifactDescriptorPolicy;
import org.jspecify.annotations.Nullable;

/** Fetches what the kit lacks, as Maven would: with the user's settings and local repository. */
final class MavenResolver implements AutoCloseable {
  /**
   * What a request resolved to.
   *
   * @param named those of the jars that the user asked for by name
   * @param coordinates of those, each {@code group:artifact:type:classifier:version}
   * @param hasBeam whether any of the jars is a part of Beam
   */
  public record Found(
      List<Path> jars,
      List<Path> named,
      List<String> coordinates,
      List<Path> sources,
      boolean hasBeam,
      List<String> notices) {}

  private static final String BEAM = "org.apache.beam";
  private static final String BEAM_VERSION = ReleaseInfo.getReleaseInfo().getSdkVersion();
  private static final Artifact USERS_POM = new DefaultArtifact("notebook:given:pom:1");

  private final Context maven;
  private final DefaultRepositorySystemSession session;
  private final List<RemoteRepository> repositories;
  private final List<OptionalJar> connectors;
  private final ClassPathEditor classPath;
  private Set<String> kit = Set.of();

  /**
   * @param extra the URLs of repositories to search first, by their ids
   * @param connectors those to load as the library does, if one of their artifacts is asked for
   */
  MavenResolver(
      Map<String, String> extra, List<OptionalJar> connectors, ClassPathEditor classPath) {
    this.connectors = connectors;
    this.classPath = classPath;
    List<RemoteRepository> added = new ArrayList<>();
    extra.forEach((id, url) -> added.add(new RemoteRepository.Builder(id, "default", url).build()));
    maven = context(classPath.kit());
    session = new DefaultRepositorySystemSession(maven.repositorySystemSession());
    repositories =
        new ArrayList<>(maven.repositorySystem().newResolutionRepositories(session, added));
    repositories.addAll(maven.remoteRepositories());
  }

  /** Maven as the user has set it up, and as it was when it built the kit. */
  static Context context(Path kit) {
    return new StandaloneStaticRuntime()
        .create(
            ContextOverrides.create()
                .withUserSettings(true)
                .systemProperties(MavenSetup.read(kit.resolveSibling("")))
                .build());
  }

  /** Takes {@code group:artifact[:type[:classifier]]:version}; Beam's own need no version. */
  public Found artifacts(List<String> coordinates) {
    List<Dependency> wanted = new ArrayList<>();
    for (String given : coordinates) {
      try {
        String whole = given.matches(BEAM + ":[^:]+") ? given + ":" + BEAM_VERSION : given;
        wanted.add(new Dependency(new DefaultArtifact(whole), "runtime"));
      } catch (IllegalArgumentException e) {
        throw new SessionError(
            given + " is not the name of a Maven artifact.", "Write group:artifact:version.");
      }
    }
    return resolve(new CollectRequest(wanted, List.of(), repositories));
  }

  public Found dependenciesOf(Path pom, List<String> scopes) {
    DefaultRepositorySystemSession reading =
        new DefaultRepositorySystemSession(session)
            .setWorkspaceReader(holding(pom))
            .setArtifactDescriptorPolicy(new SimpleArtifactDescriptorPolicy(false, false));
    ArtifactDescriptorResult model;
    try {
      model =
          maven
              .repositorySystem()
              .readArtifactDescriptor(
                  reading, new ArtifactDescriptorRequest(USERS_POM, repositories, ""));
    } catch (RepositoryException e) {
      throw new SessionError("Cannot read the POM: " + reason(e), "");
    }
    List<String> kept = scopes.isEmpty() ? List.of("compile", "runtime", "system") : scopes;
    List<RemoteRepository> declared =
        maven.repositorySystem().newResolutionRepositories(session, model.getRepositories());
    return resolve(
        new CollectRequest(
            model.getDependencies().stream()
                .filter(each -> kept.contains(each.getScope()))
                .toList(),
            model.getManagedDependencies(),
            Stream.concat(declared.stream(), repositories.stream()).distinct().toList()));
  }

  @Override
  public void close() {
    maven.close();
  }

  private Found resolve(CollectRequest request) {
    List<String> notices = new ArrayList<>();
    request.setDependencies(
        request.getDependencies().stream()
            .filter(wanted -> !loadConnector(wanted.getArtifact(), notices))
            .toList());
    kit =
        classPath.kitJars().stream().map(jar -> jar.toFile().getName()).collect(Collectors.toSet());
    for (Dependency wanted : request.getDependencies()) {
      Artifact artifact = wanted.getArtifact();
      if (isInKit(artifact)) {
        String version = isBeam(artifact) ? BEAM_VERSION : artifact.getVersion();
        notices.add("The session already has " + artifact.getArtifactId() + " " + version + ".");
      } else if (artifact.getArtifactId().matches("beam-(sdks|runners)-.*")
          && !artifact.getVersion().equals(BEAM_VERSION)) {
        notices.add(artifact + " may not work with this session's Beam, " + BEAM_VERSION + ".");
      }
    }
    request.setDependencies(
        request.getDependencies().stream().filter(each -> !isInKit(each.getArtifact())).toList());
    DependencyFilter lacking =
        (node, parents) ->
            Stream.concat(Stream.of(node), parents.stream())
                .map(DependencyNode::getArtifact)
                .noneMatch(artifact -> artifact != null && isInKit(artifact));
    List<Artifact> found;
    try {
      found =
          maven
              .repositorySystem()
              .resolveDependencies(session, new DependencyRequest(request, lacking))
              .getArtifactResults()
              .stream()
              .map(ArtifactResult::getArtifact)
              .filter(artifact -> artifact.getExtension().equals("jar"))
              .toList();
    } catch (RepositoryException e) {
      throw new SessionError(
          "Nothing was added: " + reason(e),
          "Check the name and version, or add its repository: in ~/.m2/settings.xml, or in a notebook with %mavenRepo NAME URL.");
    }
    Set<String> names =
        request.getDependencies().stream()
            .map(each -> each.getArtifact().getArtifactId())
            .collect(Collectors.toSet());
    List<Artifact> named = found.stream().filter(a -> names.contains(a.getArtifactId())).toList();
    return new Found(
        paths(found.stream()),
        paths(named.stream()),
        named.stream().map(MavenResolver::coordinates).toList(),
        sources(named, request.getRepositories()),
        named.stream().anyMatch(MavenResolver::isBeam),
        notices);
  }

  /** A second copy of a connector or its client would not work with the library's. */
  private boolean loadConnector(Artifact wanted, List<String> notices) {
    String name = wanted.getGroupId() + ":" + wanted.getArtifactId() + ":";
    for (OptionalJar connector : connectors) {
      for (String own : connector.artifacts()) {
        if (own.startsWith(name) && wanted.getClassifier().isEmpty()) {
          connector.require();
          String version = own.substring(name.length());
          notices.add(
              "Added %s %s%s."
                  .formatted(
                      wanted.getArtifactId(),
                      version,
                      version.equals(wanted.getVersion())
                          ? ""
                          : ", which is the session's version"));
          return true;
        }
      }
    }
    return false;
  }

  /** The source jars of those artifacts that have one. */
  private List<Path> sources(List<Artifact> artifacts, List<RemoteRepository> from) {
    List<ArtifactRequest> requests =
        artifacts.stream()
            .map(each -> new ArtifactRequest(new SubArtifact(each, "sources", "jar"), from, ""))
            .toList();
    List<ArtifactResult> results;
    try {
      results = maven.repositorySystem().resolveArtifacts(session, requests);
    } catch (ArtifactResolutionException some) {
      results = some.getResults();
    }
    return paths(
        results.stream().filter(ArtifactResult::isResolved).map(ArtifactResult::getArtifact));
  }

  /** A session has one Beam, whichever version is asked for. */
  private boolean isInKit(Artifact artifact) {
    String name = artifact.getArtifactId() + "-";
    return artifact.getClassifier().isEmpty()
        && (kit.contains(name + artifact.getVersion() + ".jar")
            || (isBeam(artifact) && kit.contains(name + BEAM_VERSION + ".jar")));
  }

  private static String coordinates(Artifact a) {
    return String.join(
        ":",
        a.getGroupId(),
        a.getArtifactId(),
        a.getExtension(),
        a.getClassifier(),
        a.getBaseVersion());
  }

  private static boolean isBeam(Artifact artifact) {
    return artifact.getGroupId().equals(BEAM);
  }

  private static List<Path> paths(Stream<Artifact> artifacts) {
    return artifacts.map(artifact -> artifact.getFile().toPath()).toList();
  }

  /** The innermost message that names the artifact; those beneath it are the network's. */
  private static @Nullable String reason(RepositoryException failure) {
    return ExceptionUtils.getThrowableList(failure).stream()
        .filter(cause -> cause.getClass().getName().matches("org.(eclipse.aether|apache.maven).*"))
        .reduce(failure, (outer, inner) -> inner)
        .getMessage();
  }

  private static WorkspaceReader holding(Path pom) {
    return new WorkspaceReader() {
      private final WorkspaceRepository repository = new WorkspaceRepository();

      @Override
      public WorkspaceRepository getRepository() {
        return repository;
      }

      @Override
      public @Nullable File findArtifact(Artifact artifact) {
        return artifact.toString().equals(USERS_POM.toString())
            ? pom.toAbsolutePath().toFile()
            : null;
      }

      @Override
      public List<String> findVersions(Artifact artifact) {
        return List.of();
      }
    };
  }
}
