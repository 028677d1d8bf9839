package dev.beamlab.launcher.boot;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * The class-data archive of a kit on this JDK, which saves nearly a third of the start-up. It is
 * made by rehearsing a session, and kept in the kit of a checkout that the user can write, and
 * otherwise in their cache.
 *
 * @param options those of the JVM that will use it
 */
record ClassData(Path kit, boolean inCheckout, List<String> options) {
  /** The JVM option that uses it. Makes it if there is none. */
  String option() throws IOException, InterruptedException {
    String place = hash(kit.toString(), System.getProperty("java.home"));
    String state =
        hash(String.valueOf(jar().toFile().lastModified()), System.getProperty("java.vm.version"));
    Path archive = kit.resolve(place + "-" + state + ".jsa");
    if (!archive.toFile().canRead()) {
      if (!inCheckout || !kit.toFile().canWrite()) {
        archive = User.cache().resolve(archive.getFileName());
      }
      if (!archive.toFile().canRead()) {
        make(archive, place);
      }
    }
    return "-XX:SharedArchiveFile=" + archive;
  }

  private void make(Path archive, String place) throws IOException, InterruptedException {
    Path directory = Files.createDirectories(archive.resolveSibling(""));
    try (FileChannel turn = FileChannel.open(directory.resolve("class-data.lock"), CREATE, WRITE)) {
      turn.lock();
      if (Files.exists(archive)) {
        return;
      }
      try (DirectoryStream<Path> outdated = Files.newDirectoryStream(directory, place + "-*")) {
        for (Path file : outdated) {
          file.toFile().delete();
        }
      }
      Path partial = directory.resolve(archive.getFileName() + ".part");
      if (rehearse(partial) && Files.exists(partial)) {
        Files.move(partial, archive, ATOMIC_MOVE);
      } else {
        // The JVM passes over an empty one, and the next start does not try again.
        Files.createFile(archive);
      }
    }
  }

  private boolean rehearse(Path archive) throws IOException, InterruptedException {
    List<String> command = new ArrayList<>(List.of(Launch.java()));
    command.addAll(options);
    command.addAll(
        List.of("-XX:ArchiveClassesAtExit=" + archive, "-jar", jar().toString(), "rehearse"));
    ProcessBuilder session =
        new ProcessBuilder(command)
            .redirectInput(kit.resolve("boot/dev/beamlab/launcher/boot/rehearsal.jsh").toFile())
            .redirectErrorStream(true)
            .redirectOutput(ProcessBuilder.Redirect.DISCARD);
    session.environment().remove("BEAMLAB_WITH");
    return session.start().waitFor() == 0;
  }

  private Path jar() {
    return kit.resolve("beamlab.jar");
  }

  private static String hash(String... parts) {
    return Integer.toHexString(String.join("\n", parts).hashCode());
  }
}
