package dev.beamlab.launcher.kit;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.beamlab.kernel.KernelLoader;
import dev.beamlab.session.Kit;
import dev.beamlab.session.StockKernel;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.commons.io.FileUtils;
import org.apache.commons.text.StringEscapeUtils;

/** What only notebooks need of the kit. */
public final class NotebookFiles {
  /** The file that IJava or JJava loads. */
  public static final String FIRST_CELL = "notebook.jsh";

  private NotebookFiles() {}

  /** Adds the kernel's own libraries and sources, which are in {@code gathered}, and that file. */
  static void add(Path kitDirectory, Path gathered) throws IOException {
    FileUtils.copyDirectory(
        gathered.toFile(), kitDirectory.resolve(KernelLoader.DIRECTORY).toFile());
    String kit = kitDirectory.resolve(KitJar.NAME).toAbsolutePath().toString();
    Files.writeString(
        kitDirectory.resolve(FIRST_CELL), firstCell('"' + StringEscapeUtils.escapeJava(kit) + '"'));
  }

  /**
   * The file for an archive. It cannot know where it was unpacked, and {@code %load} does not say.
   */
  public static String movableFirstCell() {
    return firstCell(
        "java.util.Objects.requireNonNull(System.getenv(\"BEAMLAB_HOME\"),"
            + " \"Start Jupyter with BEAMLAB_HOME set to beamlab's directory.\") + \"/kit/"
            + KitJar.NAME
            + '"');
  }

  /** The extras that a notebook's metadata asks for, as in {@code "beamlab": {"with": ["sql"]}}. */
  public static String extrasNamedIn(Path notebook) throws IOException {
    List<String> names = new ArrayList<>();
    try {
      new ObjectMapper()
          .readTree(notebook.toFile())
          .at("/metadata/beamlab/with")
          .forEach(name -> names.add(name.asText()));
    } catch (JsonProcessingException e) {
      // Running it will say what is wrong with it.
    }
    return String.join(",", names);
  }

  /** Takes a Java expression for the kit's jar. */
  private static String firstCell(String kit) {
    return "// beamlab in IJava or JJava: %load this file.\n"
        + added(kit)
        + Kit.class.getName()
        + ".requireReadableJdk();\n"
        + "for (String $jar : "
        + Extras.class.getName()
        + ".requested(\"\").register()) "
        + added("$jar")
        + added(StockKernel.class.getName() + ".start(" + kit + ")")
        + Kit.imports();
  }

  private static String added(String entry) {
    return "{ lineMagic(\"classpath\", java.util.List.of(" + entry + ")); }\n";
  }
}
