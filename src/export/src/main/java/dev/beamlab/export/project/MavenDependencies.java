package dev.beamlab.export.project;

import dev.beamlab.bridge.Hierarchy;
import dev.beamlab.code.ClassPath;
import dev.beamlab.code.Holders;
import dev.beamlab.code.journal.Journal;
import dev.beamlab.export.check.CompiledJob;
import dev.beamlab.export.select.Selection;
import dev.beamlab.library.Coders;
import dev.beamlab.library.Sources;
import dev.beamlab.library.Sql;
import dev.beamlab.library.Tables;
import dev.beamlab.library.elements.OptionalJar;
import dev.beamlab.session.coders.SchemaCompiler;
import dev.beamlab.session.steps.Step;
import dev.beamlab.views.Types;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.zip.ZipFile;
import org.apache.beam.sdk.runners.TransformHierarchy.Node;
import org.apache.beam.sdk.transforms.PTransform;

/** What the job needs on its class path, and where its build will find each part. */
final class MavenDependencies {
  private static final Pattern CLASS_NAME = Pattern.compile("\"((?:[a-z]\\w*\\.){2,}[A-Z]\\w*)\"");

  /** The template of the POM names these, or Beam's core brings them. */
  private static final Pattern PRESENT =
      Pattern.compile(
          "beam-(sdks-java-core|runners-direct-java|vendor-.*|model-.*)|slf4j-.*|junit|hamcrest.*|joda-time|jspecify");

  private final ClassPath classPath;
  private final Project project;
  final ProjectJars jars;
  private final Set<Artifact> artifacts = new LinkedHashSet<>();
  private final Map<String, String> repositories = new LinkedHashMap<>();

  /** Adds to the project the jars and generated source that must go with it. */
  MavenDependencies(CompiledJob job, Selection selection, ClassPath classPath, Project project)
      throws IOException {
    this.classPath = classPath;
    this.project = project;
    jars = new ProjectJars(project);
    Set<String> classes = new LinkedHashSet<>(job.classes());
    Set<OptionalJar> optional = EnumSet.noneOf(OptionalJar.class);
    // The library reaches some transforms and coders that no source names.
    for (Step step : selection.steps) {
      for (Node node : Hierarchy.flatten(step.node())) {
        PTransform<?, ?> transform = Objects.requireNonNull(node.getTransform());
        classes.add(transform.getClass().getName());
        optional.addAll(OptionalJar.neededBy(transform));
      }
      step.outputs().stream()
          .filter(Types::hasCoder)
          .forEach(each -> classes.add(each.getCoder().getClass().getName()));
    }
    classes.removeIf(Holders::isSnippet);
    // A driver, for one, is named in a string.
    CLASS_NAME.matcher(job.source()).results().forEach(found -> classes.add(found.group(1)));
    Set<Path> used = new LinkedHashSet<>();
    for (String name : classes) {
      classPath.holding(name).ifPresent(used::add);
    }
    List<Path> library = new ArrayList<>();
    for (Class<?> inModule : List.of(Coders.class, Tables.class, Sql.class, Sources.class)) {
      library.add(classPath.holding(inModule.getName()).orElseThrow());
    }
    for (Path module : library) {
      artifacts.addAll(jars.addModule(module));
    }
    used.removeAll(library);
    if (used.remove(classPath.workspace().classes())) {
      addGenerated(job.classes());
    }
    String services =
        "org.apache.beam.*(FileSystem|Provider)Registrar"
            + (job.source().contains("jdbc:") || optional.contains(OptionalJar.JDBC)
                ? "|java.sql.Driver"
                : "");
    List<Path> loose = new ArrayList<>(classPath.added());
    for (Journal.Addition addition : selection.source.transcript().journal().additions()) {
      loose.removeAll(addition.jars());
      if (used.removeAll(addition.jars()) || offersService(addition.jars(), services)) {
        addition.coordinates().forEach(each -> artifacts.add(Artifact.parse(each)));
        repositories.putAll(addition.repositories());
      }
    }
    // Nothing says which of the loose jars need each other.
    if (used.removeAll(loose) || offersService(loose, services)) {
      for (Path entry : loose) {
        jars.add(entry);
      }
    }
    for (OptionalJar each : OptionalJar.values()) {
      List<Artifact> parts = Artifact.of(each);
      List<String> files = parts.stream().map(Artifact::file).toList();
      if (used.removeIf(jar -> files.contains(ClassPath.name(jar))) || optional.contains(each)) {
        artifacts.addAll(parts);
      }
    }
    for (Path jar : used) {
      addFromKit(jar);
    }
    if (job.source().contains("gs://")) {
      artifacts.add(Artifact.beam("beam-sdks-java-extensions-google-cloud-platform-core"));
    }
  }

  String xml() {
    // Of two versions the later one stands, as in Maven, which would also warn.
    Map<List<String>, String> one = new LinkedHashMap<>();
    artifacts.forEach(
        each -> one.put(List.of(each.group(), each.name(), each.classifier()), each.xml("")));
    return jars.dependenciesXml() + String.join("", one.values());
  }

  String repositoriesXml() {
    StringBuilder xml = new StringBuilder();
    repositories.forEach(
        (id, url) ->
            xml.append("    <repository>\n")
                .append(Artifact.element("id", id))
                // A password belongs in settings.xml.
                .append(Artifact.element("url", url.replaceFirst("//[^/]*@", "//")))
                .append("    </repository>\n"));
    return xml.isEmpty() ? "" : "  <repositories>\n" + xml + "  </repositories>\n\n";
  }

  private void addFromKit(Path jar) throws IOException {
    String file = ClassPath.name(jar);
    String beamSuffix = "-" + Artifact.BEAM_VERSION + ".jar";
    Artifact found = file.startsWith("beam-") ? Artifact.beam(file.replace(beamSuffix, "")) : null;
    for (String line : classPath.workspace().artifacts()) {
      String[] parts = line.split(":", -1);
      if (found == null && file.equals(parts[1] + "-" + parts[3] + ".jar")) {
        found = new Artifact(parts[0], parts[1], parts[3]);
      }
    }
    if (file.startsWith("beamlab-") || file.startsWith("beam-vendor-")) {
      return;
    } else if (found == null) {
      jars.add(jar);
    } else if (!PRESENT.matcher(found.name()).matches()) {
      artifacts.add(found);
    }
  }

  /** The classes that {@code avro} and {@code protobuf} made, with all that they refer to. */
  private void addGenerated(Set<String> named) throws IOException {
    Map<String, String> sources = SchemaCompiler.sources(classPath.workspace().classes());
    List<String> needed = new ArrayList<>(named.stream().filter(sources::containsKey).toList());
    for (int i = 0; i < needed.size(); i++) {
      String source = sources.getOrDefault(needed.get(i), "");
      project.add("src/main/java/" + needed.get(i).replace('.', '/') + ".java", source);
      for (String other : sources.keySet()) {
        String simple = other.substring(other.lastIndexOf('.') + 1);
        boolean beside = other.replace(simple, "").equals(needed.get(i).replaceAll("\\w+$", ""));
        if (!needed.contains(other)
            && Pattern.compile("\\b" + Pattern.quote(beside ? simple : other) + "\\b")
                .matcher(source)
                .find()) {
          needed.add(other);
        }
      }
      boolean avro = source.contains("org.apache.avro.");
      artifacts.add(Artifact.beam("beam-sdks-java-extensions-" + (avro ? "avro" : "protobuf")));
      if (!avro) {
        // The generated code refuses a runtime older than its generator.
        addFromKit(classPath.holding("com.google.protobuf.Message").orElseThrow());
      }
      for (Path schema :
          SchemaCompiler.schemaFiles(classPath.workspace().classes(), needed.get(i))) {
        project.add(
            "src/main/" + (avro ? "avro/" : "proto/") + schema.getFileName(),
            Files.readAllBytes(schema));
      }
    }
  }

  /** Whether a jar offers what no source names: a file system, a coder, a driver. */
  private static boolean offersService(List<Path> jars, String services) throws IOException {
    for (Path jar : jars) {
      if (Files.isRegularFile(jar)) {
        try (ZipFile zip = new ZipFile(jar.toFile())) {
          if (zip.stream()
              .anyMatch(entry -> entry.getName().matches("META-INF/services/(" + services + ")"))) {
            return true;
          }
        }
      }
    }
    return false;
  }
}
