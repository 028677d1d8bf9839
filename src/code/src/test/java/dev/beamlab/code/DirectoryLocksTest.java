package dev.beamlab.code;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DirectoryLocksTest {
  @TempDir Path temporary;

  /** Holds a directory until it is killed. */
  public static void main(String[] args) throws IOException {
    DirectoryLocks.holdAndSweep(Path.of(args[0]), "session-");
    System.out.println();
    System.in.read();
  }

  @Test
  void removesOnlyWhatAKilledProcessLeft() throws Exception {
    Path other = directory("session-other");
    Path cached = Files.writeString(other.resolve("cache.bin"), "rows");
    Path starting = directory("session-starting");
    Path elsewhere = directory("elsewhere");
    Files.createFile(elsewhere.resolve("session.lock"));
    Files.createSymbolicLink(temporary.resolve("session-link"), elsewhere);
    Process holder =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-cp",
                System.getProperty("java.class.path"),
                getClass().getName(),
                other.toString())
            .start();
    Path own = directory("session-own");
    try {
      assertThat(holder.getInputStream().read()).isNotNegative();
      DirectoryLocks.holdAndSweep(own, "session-");
      assertThat(cached).exists();
    } finally {
      holder.destroyForcibly().waitFor();
    }
    DirectoryLocks.holdAndSweep(directory("session-next"), "session-");
    assertThat(other).doesNotExist();
    assertThat(own).exists();
    assertThat(starting).exists();
    assertThat(temporary.resolve("session-link/session.lock")).exists();
  }

  private Path directory(String name) throws IOException {
    return Files.createDirectory(temporary.resolve(name));
  }
}
