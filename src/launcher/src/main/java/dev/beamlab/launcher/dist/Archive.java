package dev.beamlab.launcher.dist;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;

import dev.beamlab.evaluator.MavenSetup;
import dev.beamlab.evaluator.ResolverLoader;
import dev.beamlab.launcher.boot.Build;
import dev.beamlab.launcher.kit.Extras;
import dev.beamlab.launcher.kit.KitJar;
import dev.beamlab.launcher.kit.NotebookFiles;
import dev.beamlab.launcher.kit.Repository;
import dev.beamlab.session.coders.Protoc;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.zip.Deflater;
import org.apache.commons.compress.archivers.zip.ZipArchiveEntry;
import org.apache.commons.compress.archivers.zip.ZipArchiveOutputStream;

/** Packs the checkout at {@code home} into a zip that needs only a JDK, on any system, offline. */
public record Archive(Path home) {
  private static final List<String> BESIDE_THE_KIT =
      List.of(
          "beamlab",
          "beamlab.cmd",
          "startup.jsh",
          "README.md",
          "CHANGELOG.md",
          "LICENSE",
          "docs",
          "notebooks");

  /** Writes it into a directory, and returns the file. */
  public Path write(Path directory) throws Exception {
    if (Build.isArchive(home)) {
      throw new IOException("this beamlab came from an archive. Make one in a clone.");
    }
    Path kit = KitJar.directory();
    Extras.all().fetch();
    new Repository(kit).addDocumentation(home);
    List<Path> compilers = ResolverLoader.resolve(KitJar.path(), Protoc.artifacts(), List.of());

    Path file = Files.createDirectories(directory).resolve(name() + ".zip");
    Path partial = directory.resolve(name() + ".zip.part");
    try (ZipArchiveOutputStream zip = new ZipArchiveOutputStream(partial)) {
      for (String part : BESIDE_THE_KIT) {
        for (Path each : Copies.files(home.resolve(part))) {
          add(zip, home.relativize(each).toString(), Files.readAllBytes(each));
        }
      }
      for (Path each : Copies.files(kit)) {
        if (!isOfThisMachine(each.toFile().getName())) {
          add(zip, "kit/" + kit.relativize(each), Files.readAllBytes(each));
        }
      }
      add(zip, "kit/" + NotebookFiles.FIRST_CELL, NotebookFiles.movableFirstCell().getBytes(UTF_8));
      for (Path each : compilers) {
        add(zip, "kit/" + Protoc.DIRECTORY + "/" + each.getFileName(), Files.readAllBytes(each));
      }
    }
    return Files.move(partial, file, REPLACE_EXISTING);
  }

  private static boolean isOfThisMachine(String file) {
    return file.matches(".*(\\.jsa|\\.part|lock)")
        || file.equals(MavenSetup.FILE)
        || file.equals(NotebookFiles.FIRST_CELL);
  }

  private static void add(ZipArchiveOutputStream zip, String path, byte[] content)
      throws IOException {
    ZipArchiveEntry entry = new ZipArchiveEntry(name() + "/" + path.replace('\\', '/'));
    entry.setUnixMode(path.equals("beamlab") ? 0100755 : 0100644);
    // Maven's jars are compressed already, and are most of the bytes.
    zip.setLevel(
        path.matches(".*(lib|resolver).[^/]*\\.jar")
            ? Deflater.NO_COMPRESSION
            : Deflater.BEST_SPEED);
    zip.putArchiveEntry(entry);
    zip.write(content);
    zip.closeArchiveEntry();
  }

  private static String name() {
    return "beamlab-" + KitJar.version();
  }
}
