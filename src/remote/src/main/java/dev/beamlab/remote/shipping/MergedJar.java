package dev.beamlab.remote.shipping;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedOutputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.apache.commons.codec.digest.DigestUtils;
import org.apache.commons.compress.archivers.zip.ZipArchiveEntry;
import org.apache.commons.compress.archivers.zip.ZipArchiveOutputStream;
import org.apache.commons.compress.archivers.zip.ZipFile;
import org.apache.commons.compress.utils.SeekableInMemoryByteChannel;

/** Many jars as one, for a service that takes its time over each file. */
public final class MergedJar {
  private static final String SERVICES = "META-INF/services/";

  /** What speaks of one jar as a whole. */
  private static final Pattern LEFT_OUT =
      Pattern.compile(
          "META-INF/(MANIFEST\\.MF|INDEX\\.LIST|[^/]+\\.(SF|RSA|DSA|EC)|versions/.*)|module-info\\.class");

  private MergedJar() {}

  /** Writes it in {@code directory}, unless it is there. The first of two equal names wins. */
  public static Path of(List<Path> jars, Path directory) throws IOException {
    Path bundle =
        directory.resolve("kit-" + DigestUtils.sha256Hex(jars.toString().getBytes(UTF_8)) + ".jar");
    if (Files.exists(bundle)) {
      return bundle;
    }
    Path partial = directory.resolve("kit.part");
    Set<String> written = new HashSet<>();
    Map<String, ByteArrayOutputStream> services = new TreeMap<>();
    try (ZipArchiveOutputStream out =
        new ZipArchiveOutputStream(new BufferedOutputStream(Files.newOutputStream(partial)))) {
      for (Path jar : jars) {
        try (ZipFile zip =
            ZipFile.builder()
                .setSeekableByteChannel(new SeekableInMemoryByteChannel(Files.readAllBytes(jar)))
                .get()) {
          for (ZipArchiveEntry entry : Collections.list(zip.getEntries())) {
            String name = entry.getName();
            if (entry.isDirectory() || LEFT_OUT.matcher(name).matches()) {
              continue;
            }
            if (name.startsWith(SERVICES)) {
              ByteArrayOutputStream providers =
                  services.computeIfAbsent(name, unused -> new ByteArrayOutputStream());
              zip.getInputStream(entry).transferTo(providers);
              providers.write('\n');
            } else if (written.add(name)) {
              out.addRawArchiveEntry(entry, zip.getRawInputStream(entry));
            }
          }
        }
      }
      for (Map.Entry<String, ByteArrayOutputStream> service : services.entrySet()) {
        out.putArchiveEntry(new ZipArchiveEntry(service.getKey()));
        service.getValue().writeTo(out);
        out.closeArchiveEntry();
      }
    }
    return Files.move(partial, bundle);
  }
}
