package dev.beamlab.session.coders;

import com.google.protobuf.RuntimeVersion;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.commons.lang3.SystemUtils;

/**
 * The builds of protoc in an archive's kit. A checkout has only that of its own machine, in this
 * jar, but an archive may be unpacked on any.
 */
public final class ProtocBuild {
  /** In the kit. */
  public static final String DIRECTORY = "protoc";

  private static final String VERSION =
      RuntimeVersion.MAJOR + "." + RuntimeVersion.MINOR + "." + RuntimeVersion.PATCH;

  /** Windows on ARM runs this build too. */
  private static final String WINDOWS = "windows-x86_64";

  private ProtocBuild() {}

  /** Their Maven coordinates. */
  public static List<String> artifacts() {
    return Stream.of("linux-x86_64", "linux-aarch_64", "osx-x86_64", "osx-aarch_64", WINDOWS)
        .map(platform -> "com.google.protobuf:protoc:exe:" + platform + ":" + VERSION)
        .toList();
  }

  /** That for this machine, if the kit has it. */
  static Optional<Path> forThisMachine() {
    String system = SystemUtils.IS_OS_MAC ? "osx-" : "linux-";
    String processor = SystemUtils.OS_ARCH.replace("amd64", "x86_64").replace("aarch", "aarch_");
    String platform = SystemUtils.IS_OS_WINDOWS ? WINDOWS : system + processor;

    Path directory =
        SchemaCompiler.jarOf(ProtocBuild.class).resolveSibling("..").resolve(DIRECTORY);
    return Optional.of(directory.resolve("protoc-" + VERSION + "-" + platform + ".exe"))
        .filter(Files::exists);
  }
}
