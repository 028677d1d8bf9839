package dev.beamlab.export.rewrite;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.io.IOUtils;

/** The project's files, with {@code {{name}}} where something goes. */
public final class Templates {
  private static final String FOLDER = "dev/beamlab/export/";
  private static final Pattern GAP = Pattern.compile("\\{\\{(\\w+)}}");

  private Templates() {}

  /** What goes into a gap is never searched for gaps. */
  public static String fill(String name, Map<String, String> values) {
    try {
      String text =
          IOUtils.resourceToString(
              FOLDER + name + ".template", UTF_8, Templates.class.getClassLoader());
      return GAP.matcher(text)
          .replaceAll(
              gap ->
                  Matcher.quoteReplacement(
                      Objects.requireNonNull(values.get(gap.group(1)), gap.group(1))));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
