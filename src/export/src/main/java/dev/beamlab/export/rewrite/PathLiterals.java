package dev.beamlab.export.rewrite;

import com.sun.source.tree.BinaryTree;
import com.sun.source.tree.LiteralTree;
import com.sun.source.tree.MethodInvocationTree;
import com.sun.source.tree.Tree;
import com.sun.source.util.TreePath;
import dev.beamlab.code.source.ParsedCode;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.apache.beam.sdk.io.FileSystems;
import org.apache.beam.sdk.io.fs.EmptyMatchTreatment;

/** Tells which strings in the source name files, since the job will run in another directory. */
public final class PathLiterals {
  public enum Role {
    /** Local files that exist, or the directory or the start of the names of some. */
    INPUT,
    REMOTE_INPUT,
    OUTPUT,
    NONE;

    /** What the job's only option of this kind is called. */
    String usualName() {
      return this == OUTPUT ? "output" : "input";
    }
  }

  private static final Set<String> WRITERS = Set.of("to", "writeCsv", "writeJson");
  private static final Set<String> READERS =
      Set.of("from", "readCsv", "readJson", "filepattern", "lines", "files");

  private PathLiterals() {}

  /**
   * @param variable the name of the one that the literal is the whole value of, or empty
   * @param source all of the job
   */
  static Role of(TreePath literal, String variable, String source) {
    if (!(((LiteralTree) literal.getLeaf()).getValue() instanceof String text)) {
      return Role.NONE;
    }
    TreePath whole = literal;
    while (whole.getParentPath().getLeaf() instanceof BinaryTree sum) {
      if (!sum.getLeftOperand().equals(whole.getLeaf())) {
        return Role.NONE;
      }
      whole = whole.getParentPath();
    }
    String callee = "";
    if (whole.getParentPath().getLeaf() instanceof MethodInvocationTree call) {
      callee = ParsedCode.nameOf(call);
      boolean part = call.getMethodSelect().toString().matches("(.*\\.)?Paths?\\.(of|get)");
      Tree first = call.getArguments().isEmpty() ? call : call.getArguments().get(0);
      if (callee.matches("resolve.*|split|replace.*|\\w+With|equals.*|contains|withSuffix")
          || (part && !first.equals(whole.getLeaf()))) {
        return Role.NONE;
      }
      callee = part ? "files" : callee;
    }
    String name = variable.isEmpty() ? "(?!)" : Pattern.quote(variable);
    if (WRITERS.contains(callee)
        || found("\\b(to|writeCsv|writeJson)\\(\\s*" + name + "\\s*\\)", source)) {
      return Role.OUTPUT;
    } else if (text.contains("://")) {
      return READERS.contains(callee) ? Role.REMOTE_INPUT : Role.NONE;
    }
    boolean asPath =
        READERS.contains(callee)
            || found(
                "\\b"
                    + name
                    + "\\s*\\+\\s*\"/|(Path\\.of|Paths\\.get|File|from)\\(\\s*"
                    + name
                    + "\\b",
                source);
    if (!text.matches("(?s).*\\w.*") || !(asPath || text.contains("/") || text.contains("."))) {
      return Role.NONE;
    }
    boolean prefix = !whole.equals(literal) && text.contains("/");
    return new File(text).exists() || !files(prefix ? text + "*" : text).isEmpty()
        ? Role.INPUT
        : Role.NONE;
  }

  /** The local files that a pattern matches. */
  public static List<Path> files(String pattern) {
    // Any other text with a star in it, such as a regular expression, is not worth a walk.
    if (!pattern.matches("[^\\n\\\\(){}|^$:]{1,500}") || pattern.matches("/?\\*\\*.*|\\.\\*.*")) {
      return new File(pattern).isFile() ? List.of(Path.of(pattern)) : List.of();
    }
    try {
      return FileSystems.match(pattern, EmptyMatchTreatment.ALLOW).metadata().stream()
          .filter(each -> !each.resourceId().isDirectory())
          .map(each -> Path.of(each.resourceId().toString()))
          .sorted()
          .toList();
    } catch (IOException | IllegalArgumentException notAPattern) {
      return List.of();
    }
  }

  /** Of the files that a path leads to, as a directory, a pattern or the start of their names. */
  static long size(String path) {
    File whole = new File(path);
    String pattern = whole.isDirectory() ? path + "/*" : whole.exists() ? path : path + "*";
    return files(pattern).stream().mapToLong(file -> file.toFile().length()).sum();
  }

  /** An absolute path that exists wherever the files of this one do. */
  public static String witness(String path) {
    Path whole = Path.of(absolute(path.replaceFirst("[*?\\[].*", "")));
    return files(absolute(path)).stream()
        .findFirst()
        .orElse(Files.exists(whole) ? whole : whole.resolveSibling(""))
        .toString();
  }

  static boolean isRemote(Object value) {
    return value instanceof String text && text.matches("(?s)(gs|s3|hdfs|azfs)://.*");
  }

  /** Keeps a final slash, and any stars. */
  public static String absolute(String path) {
    return new File(path).isAbsolute()
        ? path
        : Path.of("").toAbsolutePath() + File.separator + path.replaceFirst("^\\./", "");
  }

  private static boolean found(String pattern, String text) {
    return Pattern.compile(pattern).matcher(text).find();
  }
}
