package dev.beamlab.launcher;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.spi.ToolProvider;
import org.apache.commons.codec.digest.DigestUtils;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The magics that add to the class path, on jars and a Maven repository that are made here. */
class KernelLibrariesIT {
  @TempDir static Path directory;
  private static Jupyter kernel;

  @BeforeAll
  static void start() throws IOException {
    // Maven's settings and local repository are under user.home; the mirror keeps it off the
    // network.
    Files.writeString(
        Files.createDirectories(directory.resolve(".m2")).resolve("settings.xml"),
        """
        <settings><mirrors><mirror>
          <id>here</id><mirrorOf>central</mirrorOf><url>%s</url>
        </mirror></mirrors></settings>"""
            .formatted(directory.resolve("central").toUri()));
    kernel = new Jupyter(directory, "-Duser.home=" + directory);
    kernel.run("var p = Pipeline.create(); collect(p.apply(Create.of(1)));");
  }

  @AfterAll
  static void stop() throws IOException {
    kernel.close();
  }

  @Test
  void beamFindsTheServicesOfAnArtifactThatIsAddedLater() throws IOException {
    publish(
        "private",
        "nest-io",
        dependency("org.apache.beam", "beam-sdks-java-core", "2.70.0")
            + dependency("test", "twig", "1"),
        """
        package nest;
        import java.util.List;
        import org.apache.beam.sdk.coders.*;
        import org.apache.beam.sdk.io.*;
        import org.apache.beam.sdk.options.*;
        import org.apache.beam.sdk.values.TypeDescriptor;
        public class Nest implements PipelineOptionsRegistrar, CoderProviderRegistrar, FileSystemRegistrar {
          public static int asked;
          public interface Options extends PipelineOptions { int getEggs(); void setEggs(int n); }
          public static class Egg {}
          public static class EggCoder extends AtomicCoder<Egg> {
            public void encode(Egg egg, java.io.OutputStream out) {}
            public Egg decode(java.io.InputStream in) { return new Egg(); }
          }
          public Iterable<Class<? extends PipelineOptions>> getPipelineOptions() { return List.of(Options.class); }
          public List<CoderProvider> getCoderProviders() {
            return List.of(CoderProviders.forCoder(TypeDescriptor.of(Egg.class), new EggCoder()));
          }
          public Iterable<FileSystem<?>> fromOptions(PipelineOptions options) { asked++; return List.of(); }
        }""",
        "org.apache.beam.sdk.options.PipelineOptionsRegistrar",
        "org.apache.beam.sdk.coders.CoderProviderRegistrar",
        "org.apache.beam.sdk.io.FileSystemRegistrar");
    publish("central", "twig", "", "package twig; public class Twig { public static int N = 7; }");

    assertThat(kernel.fail("%maven test:nest-io:1"))
        .contains("Nothing was added", "nest-io", "%mavenRepo");
    assertThat(
            kernel.run(
                "%mavenRepo mine "
                    + directory.resolve("private").toUri()
                    + "\n%maven test:nest-io:1\ntwig.Twig.N"))
        .isEqualTo("Added 2 jars.\n7");
    assertThat(
            kernel.run(
                "PipelineOptionsFactory.fromArgs(\"--eggs=3\").create().as(nest.Nest.Options.class).getEggs()"))
        .isEqualTo("3");
    assertThat(
            kernel.run(
                "p.apply(Create.of(new nest.Nest.Egg())).getCoder().getClass().getSimpleName()"))
        .isEqualTo("EggCoder");
    assertThat(kernel.run("collect(p.apply(Create.of(2))); nest.Nest.asked > 0")).isEqualTo("true");
  }

  @Test
  void aSessionKeepsItsOwnBeam() {
    assertThat(kernel.run("%maven org.apache.beam:beam-runners-direct-java:2.40.0"))
        .startsWith("The session already has beam-runners-direct-java 2.");
    assertThat(kernel.fail("%maven gson")).contains("group:artifact:version");
  }

  @Test
  void loadsPiecesOfAPom() throws IOException {
    publish("elsewhere", "moss", "", "package moss; public class Moss {}");
    assertThat(
            kernel.run(
                "%%loadFromPOM\n<properties><v>1</v></properties>\n<repository><id>e</id><url>"
                    + directory.resolve("elsewhere").toUri()
                    + "</url></repository>\n"
                    + dependency("test", "moss", "${v}")
                    + dependency("test", "absent", "1")
                        .replace("</version>", "</version><scope>test</scope>")))
        .isEqualTo("Added 1 jar.\n");
    assertThat(kernel.run("moss.Moss.class")).isEqualTo("class moss.Moss");
    assertThat(kernel.fail("%%loadFromPOM\n<dependency>")).contains("not well-formed");
    assertThat(kernel.fail("%%loadFromPOM\n<dependency></dependency>")).contains("artifactId");
  }

  @Test
  void theUsersJarsWinOverTheKernelsAndTheKits() throws IOException {
    assertThat(kernel.fail("Class.forName(\"org.zeromq.ZMQ\")"))
        .startsWith("ClassNotFoundException");
    String mine =
        "package %s; public class %s { public static String mine() { return \"mine\"; } }";
    jar(directory.resolve("lib/zmq.jar"), mine.formatted("org.zeromq", "ZMQ"));
    jar(directory.resolve("lib/gson.jar"), mine.formatted("com.google.gson", "Gson"));
    assertThat(kernel.run("List<String> added = %jars lib/*.jar\nadded.size()")).isEqualTo("2");
    assertThat(kernel.run("org.zeromq.ZMQ.mine() + com.google.gson.Gson.mine()"))
        .isEqualTo("minemine");
  }

  @Test
  void addsADirectoryOfClassesAndRefusesWhatIsNoJar() throws IOException {
    Path classes = compile("package leaf; public class Leaf {}");
    assertThat(kernel.run("%classpath " + classes + "\nleaf.Leaf.class"))
        .isEqualTo("class leaf.Leaf");
    Files.writeString(directory.resolve("notes.jar"), "not a zip");
    assertThat(kernel.fail("%jars notes.jar")).contains("notes.jar is not a jar");
    assertThat(kernel.fail("%jars nowhere/*.jar")).startsWith("No file matches nowhere/*.jar.");
    assertThat(kernel.run("1 + 1")).isEqualTo("2");
  }

  private static String dependency(String group, String artifact, String version) {
    return "<dependency><groupId>%s</groupId><artifactId>%s</artifactId><version>%s</version></dependency>"
        .formatted(group, artifact, version);
  }

  private static void publish(
      String repository, String artifact, String dependencies, String source, String... services)
      throws IOException {
    Path folder = directory.resolve(Path.of(repository, "test", artifact, "1"));
    jar(folder.resolve(artifact + "-1.jar"), source, services);
    Files.writeString(
        folder.resolve(artifact + "-1.pom"),
        """
        <project><modelVersion>4.0.0</modelVersion>
          <groupId>test</groupId><artifactId>%s</artifactId><version>1</version>
          <dependencies>%s</dependencies>
        </project>"""
            .formatted(artifact, dependencies));
    for (String file : List.of(artifact + "-1.jar", artifact + "-1.pom")) {
      String sum = DigestUtils.sha1Hex(Files.readAllBytes(folder.resolve(file)));
      Files.writeString(folder.resolve(file + ".sha1"), sum);
    }
  }

  /** Writes a jar of one public class, which provides these services. */
  private static void jar(Path jar, String source, String... services) throws IOException {
    Path classes = compile(source);
    for (String service : services) {
      Path list = Files.createDirectories(classes.resolve("META-INF/services")).resolve(service);
      Files.writeString(list, className(source));
    }
    Files.createDirectories(jar.getParent());
    tool("jar", "cf", jar.toString(), "-C", classes.toString(), ".");
  }

  private static Path compile(String source) throws IOException {
    Path classes = Files.createTempDirectory(directory, "classes");
    Path file = classes.resolve(className(source).replaceAll(".*\\.", "") + ".java");
    Files.writeString(file, source);
    String kit = Prompt.HOME.resolve("src/launcher/target/kit/beamlab.jar").toString();
    tool("javac", "-proc:none", "-cp", kit, "-d", classes.toString(), file.toString());
    return classes;
  }

  private static String className(String source) {
    Matcher name = Pattern.compile("(?s)package ([\\w.]+);.*?public class (\\w+)").matcher(source);
    assertThat(name.find()).isTrue();
    return name.group(1) + "." + name.group(2);
  }

  private static void tool(String name, String... arguments) {
    assertThat(ToolProvider.findFirst(name).orElseThrow().run(System.out, System.err, arguments))
        .isZero();
  }
}
