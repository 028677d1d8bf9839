package dev.beamlab.launcher;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.beamlab.kernel.client.KernelClient;
import dev.beamlab.launcher.boot.Launch;
import dev.beamlab.session.Kit;
import java.io.IOException;
import java.net.URI;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.commons.ClassRemapper;
import org.objectweb.asm.commons.Remapper;

/**
 * What beamlab names inside Beam and the JDK is there, and what happens on a JDK where it is not.
 */
class PrivateNamesIT {
  private static final String KIT =
      Prompt.HOME.resolve("src/launcher/target/kit/beamlab.jar").toString();
  private static final String LOOK =
      "show(Pipeline.create().apply(Create.of(\"owl\")).apply(Count.perElement()));";

  @TempDir Path dir;

  @Test
  void everyPrivateNameResolves() throws Exception {
    String lists =
        ArchitectureTest.lists().stream()
            .map(
                list -> "read(\"%s\", \"%s\")".formatted(list.getOwner().getName(), list.getName()))
            .collect(joining(", "));
    ProcessBuilder shell = Prompt.process(dir, Prompt.Host.SHELL.command());
    shell.environment().put("BEAMLAB_WITH", "flink,sql");
    try (Prompt prompt = new Prompt(shell)) {
      String printed =
          prompt.type(
              """
              import org.apache.commons.lang3.reflect.*;
              dev.beamlab.bridge.PrivateNames read(String type, String field) throws Exception {
                return (dev.beamlab.bridge.PrivateNames) FieldUtils.readStaticField(Class.forName(type), field, true);
              }
              for (var list : List.of(%s)) list.missing().forEach(System.out::println);
              for (var field : Class.forName("dev.beamlab.engine.BeamField").getEnumConstants())
                MethodUtils.invokeMethod(field, true, "resolve");
              var control = new dev.beamlab.bridge.PrivateNames("java.util.");
              control.declare("List", "int size()");
              control.declare("List", "long size()");
              System.out.println(control.missing());"""
                  .formatted(lists));
      assertThat(printed).isEqualTo("[long size() in java.util.List]\n");
    }
  }

  @Test
  void theShellTakesThePublicRouteWhereJShellsPartsHaveMoved() throws Exception {
    Set<String> moved =
        Set.of("processImport", "suspendIndexing", "javacTaskPool", "classMap", "methodWrap");
    Remapper renaming =
        new Remapper(Opcodes.ASM9) {
          @Override
          public String mapMethodName(String owner, String name, String descriptor) {
            return moved.contains(name) ? name + "Moved" : name;
          }

          @Override
          public String mapFieldName(String owner, String name, String descriptor) {
            return mapMethodName(owner, name, descriptor);
          }
        };
    Path module = FileSystems.getFileSystem(URI.create("jrt:/")).getPath("/modules/jdk.jshell");
    Path patch = copy(module, "jdk/jshell", next -> new ClassRemapper(next, renaming));
    try (Prompt prompt = new Prompt(shell("--patch-module=jdk.jshell=" + patch))) {
      assertThat(
              prompt.type("System.out.println(dev.beamlab.evaluator.FewerPasses.skipsImports());"))
          .isEqualTo("false\n");
      assertThat(prompt.type(LOOK)).containsPattern("owl +1");
      assertThat(prompt.type("/reset\n" + LOOK)).containsPattern("owl +1");
      assertThat(prompt.type("/imports").lines()).hasSameSizeAs(Kit.imports().lines().toList());
    }
  }

  @Test
  void theKernelTakesThePublicRouteWhereJShellAndJavacAreClosed() throws Exception {
    ProcessBuilder kernel = withNothingOpened("kernel", "{connection_file}");
    try (KernelClient client =
        new KernelClient(kernel.redirectOutput(dir.resolve("log").toFile()))) {
      assertThat(client.run(LOOK).text()).containsPattern("owl +1");
      assertThat(client.run("show(absent);").text()).contains("cannot find symbol", "line 1");
      assertThat(client.run("io.grpc.Status.OK.isOk()").text()).isEqualTo("true");
      Path lang =
          Path.of(StringUtils.class.getProtectionDomain().getCodeSource().getLocation().toURI());
      assertThat(client.run("%jars " + lang).text()).contains("cells get Beam's copies");
      Map<String, ?> cursor = Map.of("code", "Count.perElement(", "cursor_pos", 11);
      assertThat(client.ask("shell", "complete_request", cursor).reply().toString())
          .contains("perElement");
      assertThat(client.ask("shell", "inspect_request", cursor).reply().toString())
          .contains("Count.<T>perElement()");
    }
  }

  @Test
  void theShellIsRefusedWhereJShellIsClosed() throws Exception {
    assertThat(refusal(withNothingOpened())).contains("cannot reach into this JDK's jshell");
  }

  @Test
  void aJdkThatAsmCannotReadIsRefusedInALine() throws Exception {
    int running = Runtime.version().feature();
    String older = "-Xbootclasspath/a:" + asmThatReadsUpTo(running - 1);
    List<String> stock = new ArrayList<>(Prompt.Host.STOCK.command());
    stock.add(1, "-R" + older);
    for (ProcessBuilder host : List.of(shell(older), Prompt.process(dir, stock))) {
      assertThat(refusal(host))
          .startsWith("beamlab: Java " + running + " is too new")
          .contains("up to Java " + (running - 1));
    }
  }

  private ProcessBuilder shell(String option) {
    ProcessBuilder shell = Prompt.process(dir, Prompt.Host.SHELL.command());
    shell.environment().put("BEAMLAB_JAVA_OPTIONS", Prompt.QUICK + " " + option);
    return shell;
  }

  /** The JVM opens what a manifest asks for only under {@code -jar}. */
  private ProcessBuilder withNothingOpened(String... arguments) {
    Stream<String> java = Stream.of(Launch.java(), Prompt.QUICK, "-cp", KIT, Main.class.getName());
    return Prompt.process(dir, Stream.concat(java, Stream.of(arguments)).toList());
  }

  private static String refusal(ProcessBuilder host) throws Exception {
    Process process = host.start();
    process.getOutputStream().close();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    assertThat(process.waitFor()).as(output).isNotZero();
    assertThat(output).hasLineCount(1);
    return output;
  }

  /** ASM's own classes, but for the newest version that its reader takes. */
  private Path asmThatReadsUpTo(int release) throws Exception {
    Path jar = Path.of(Opcodes.class.getProtectionDomain().getCodeSource().getLocation().toURI());
    try (FileSystem asm = FileSystems.newFileSystem(jar)) {
      return copy(
          asm.getPath("/"),
          "org",
          next ->
              new ClassVisitor(Opcodes.ASM9, next) {
                @Override
                public MethodVisitor visitMethod(
                    int access, String name, String descriptor, String generic, String[] thrown) {
                  MethodVisitor code = super.visitMethod(access, name, descriptor, generic, thrown);
                  return !(name + descriptor).equals("<init>([BIZ)V")
                      ? code
                      : new MethodVisitor(Opcodes.ASM9, code) {
                        @Override
                        public void visitIntInsn(int opcode, int value) {
                          int version = Opcodes.V17 - 17 + release;
                          super.visitIntInsn(opcode, value > Opcodes.V17 ? version : value);
                        }
                      };
                }
              });
    }
  }

  /** Writes changed copies of the classes in one folder of a root, and returns their root. */
  private Path copy(Path root, String folder, UnaryOperator<ClassVisitor> change)
      throws IOException {
    Path copies = dir.resolve("classes");
    try (Stream<Path> files = Files.walk(root.resolve(folder))) {
      for (Path file : files.filter(each -> each.toString().endsWith(".class")).toList()) {
        ClassWriter changed = new ClassWriter(0);
        new ClassReader(Files.readAllBytes(file)).accept(change.apply(changed), 0);
        Path copy = copies.resolve(root.relativize(file).toString());
        Files.createDirectories(copy.getParent());
        Files.write(copy, changed.toByteArray());
      }
    }
    return copies;
  }
}
