package dev.beamlab.bench;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.jspecify.annotations.Nullable;

/** Finds the real data, and makes inputs of any size from it. None of it is in the repository. */
record Inputs(Path scratch, Path home, double scale, @Nullable Path sources, @Nullable Path vega) {
  private static final String VEGA = "vega-datasets-3.2.1";

  private interface Maker {
    void write(Path file) throws IOException;
  }

  /** A size as {@code --scale} has it. The methods that make files apply it themselves. */
  int scaled(long size) {
    return (int) Math.max(1, Math.round(size * scale));
  }

  /** A file of about this many bytes of whole Java sources, repeated if they run out. */
  String text(long bytes) throws IOException {
    return once(
        "text-" + bytes + ".txt",
        file -> {
          try (ZipFile zip = new ZipFile(findSources().toFile());
              OutputStream out = Files.newOutputStream(file)) {
            List<? extends ZipEntry> entries = zip.stream().filter(e -> e.getSize() > 0).toList();
            for (int i = 0, written = 0; written < scaled(bytes); i++) {
              written += (int) zip.getInputStream(entries.get(i % entries.size())).transferTo(out);
            }
          }
        });
  }

  /** A pattern for this many files, each the first 2 KB of a Java source. */
  String smallFiles(int count) throws IOException {
    Maker maker =
        directory -> {
          Files.createDirectory(directory);
          try (ZipFile zip = new ZipFile(findSources().toFile())) {
            List<? extends ZipEntry> entries = zip.stream().toList();
            for (int i = 0; i < scaled(count); i++) {
              byte[] head = zip.getInputStream(entries.get(i % entries.size())).readNBytes(2048);
              Files.write(directory.resolve(i + ".txt"), head);
            }
          }
        };
    return once("files-" + count, maker) + "/*.txt";
  }

  /** This many rows of CSV: the 20,000 flights of vega-datasets, over and over. */
  String flights(int rows) throws IOException {
    return once(
        "flights-" + rows + ".csv",
        file -> {
          List<String> lines = new ArrayList<>(List.of("date,delay,distance,origin,destination"));
          for (JsonNode flight : new ObjectMapper().readTree(new File(vega("flights-20k.json")))) {
            StringJoiner line = new StringJoiner(",");
            flight.forEach(cell -> line.add(cell.asText()));
            lines.add(line.toString());
          }
          repeat(lines, rows, file);
        });
  }

  /** This many rows of one of the CSV files of vega-datasets, over and over. */
  String table(String name, int rows) throws IOException {
    return once(rows + "-" + name, f -> repeat(Files.readAllLines(Path.of(vega(name))), rows, f));
  }

  /** A file of vega-datasets as it is. */
  String vega(String name) throws IOException {
    Path fetched = home.resolve("target").resolve(VEGA);
    Path file = (vega == null ? fetched.resolve("package/data") : vega).resolve(name);
    if (vega == null && !Files.exists(file)) {
      String fetch = "npm pack --silent vega-datasets@3.2.1 && tar xzf " + VEGA + ".tgz";
      new ProcessBuilder("sh", "-c", fetch)
          .directory(Files.createDirectories(fetched).toFile())
          .redirectError(ProcessBuilder.Redirect.INHERIT)
          .start()
          .onExit()
          .join();
    }
    if (!Files.exists(file)) {
      throw new IOException(
          file + " is missing. Install npm, or unpack " + VEGA + " and name its data with --vega.");
    }
    return file.toAbsolutePath().toString();
  }

  private void repeat(List<String> table, int rows, Path file) throws IOException {
    try (Writer out = Files.newBufferedWriter(file)) {
      out.write(table.get(0) + "\n");
      for (int i = 0; i < scaled(rows); i++) {
        out.write(table.get(1 + i % (table.size() - 1)) + "\n");
      }
    }
  }

  private Path findSources() throws IOException {
    if (sources != null) {
      return sources;
    }
    Path jdk = Path.of(System.getProperty("java.home"));
    try (Stream<Path> others = Files.list(jdk.resolve(".."))) {
      return Stream.concat(Stream.of(jdk), others.sorted())
          .map(each -> each.resolve("lib/src.zip"))
          .filter(Files::isRegularFile)
          .findFirst()
          .orElseThrow(
              () -> new IOException("No JDK here has a lib/src.zip. Name one with --sources."));
    }
  }

  private String once(String name, Maker maker) throws IOException {
    Path file = scratch.resolve(name);
    if (!Files.exists(file)) {
      Path part = Files.createTempDirectory(scratch, "making").resolve(name);
      maker.write(part);
      Files.move(part, file);
    }
    return file.toString();
  }
}
