package dev.beamlab.kernel.notebook;

import dev.beamlab.code.Holders;
import dev.beamlab.kernel.api.NotebookVerbs;
import dev.beamlab.session.errors.SessionError;
import dev.beamlab.views.Types;
import dev.beamlab.views.text.Text;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.lang.model.SourceVersion;
import jdk.jshell.JShell;
import jdk.jshell.VarSnippet;
import org.jspecify.annotations.Nullable;

/** Carries out magics, and the other calls that cells make to their notebook. */
final class Magics implements NotebookVerbs.Host {
  static final List<String> LINE_NAMES =
      List.of(
          "maven",
          "mavenRepo",
          "loadFromPOM",
          "jars",
          "classpath",
          "load",
          "time",
          "type",
          "vars",
          "reset");
  static final List<String> CELL_NAMES = List.of("loadFromPOM", "time", "sql");

  private static final int LONGEST_VALUE = 80;
  private static final int DEEPEST_LOAD = 32;

  private final Notebook notebook;
  private final JShell shell;
  private final Displays displays;
  private final LibraryMagics libraries;
  private final List<Magic> typed = new ArrayList<>();
  private int loadDepth;

  Magics(Notebook notebook, JShell shell, Displays displays, LibraryMagics libraries) {
    this.notebook = notebook;
    this.shell = shell;
    this.displays = displays;
    this.libraries = libraries;
  }

  /** A statement that runs the magic, so that it is stopped and explained as any code is. */
  String compile(Magic magic) {
    typed.add(magic);
    return "magic$(" + (typed.size() - 1) + ");";
  }

  @Override
  public Object render(@Nullable Object value, String... types) {
    return Displays.render(value, types);
  }

  @Override
  public String display(@Nullable Object value, String... types) {
    return displays.add(value, types);
  }

  @Override
  public void updateDisplay(String id, @Nullable Object value, String... types) {
    displays.replace(id, value, types);
  }

  @Override
  public @Nullable Object eval(String source) {
    return notebook.include(new LocatedSource("eval", source));
  }

  @Override
  public @Nullable Object magic(String name, List<String> arguments, @Nullable String body) {
    String line =
        arguments.stream()
            .map(word -> word.contains(" ") && !name.matches("time|type") ? '"' + word + '"' : word)
            .collect(Collectors.joining(" "));
    LocatedSource text = body == null ? null : new LocatedSource("%%" + name, body);
    return run(new Magic(name, new LocatedSource("%" + name, line), text, true));
  }

  @Override
  public @Nullable Object typedMagic(int number) {
    Magic magic = typed.get(number);
    Object value = run(magic);
    return magic.assigned() || magic.name().equals("time") ? value : null;
  }

  private @Nullable Object run(Magic magic) {
    LocatedSource body = magic.body();
    try {
      switch (magic.toString()) {
        case "%time", "%%time" -> {
          return time(body == null ? magic.arguments() : body);
        }
        case "%jars" -> {
          return libraries.addJars(words(magic, "lib/*.jar"));
        }
        case "%classpath" -> {
          return libraries.addEntries(words(magic, "target/classes"));
        }
        case "%maven", "%addMavenDependency", "%addMavenDependencies" ->
            libraries.addArtifacts(words(magic, "group:artifact:version"));
        case "%mavenRepo", "%addMavenRepo" -> libraries.addRepository(magic.words());
        case "%loadFromPOM" -> {
          List<String> words = words(magic, "pom.xml");
          libraries.addPom(readable(words.get(0), ""), words.subList(1, words.size()));
        }
        case "%%loadFromPOM" -> libraries.addPom(body == null ? "" : body.text(), magic.words());
        case "%load" -> {
          for (String file : words(magic, "script.jsh")) {
            load(readable(file, "", ".jsh", ".jshell", ".java", ".ijava", ".ipynb"));
          }
        }
        case "%%sql" -> sql(magic.words(), body == null ? "" : body.text());
        case "%type" -> displays.notice(type(magic.arguments().text().strip()));
        case "%reset" -> notebook.forgetDeclarations();
        case "%vars" -> displays.notice(variables());
        default ->
            throw new SessionError(
                "There is no magic " + magic + ".",
                "There are %"
                    + String.join(", %", LINE_NAMES)
                    + " and, as a cell's first line, %%"
                    + String.join(" and %%", CELL_NAMES)
                    + ".");
      }
      return null;
    } catch (IOException e) {
      throw new SessionError(magic + " failed: " + e.getMessage(), "");
    }
  }

  private @Nullable Object time(LocatedSource code) {
    long before = notebook.current().nanos();
    long start = System.nanoTime();
    Object value = notebook.include(code);
    long ran = notebook.current().nanos() - before;
    long compiled = System.nanoTime() - start - ran;
    displays.notice("Time: " + duration(ran) + ", and " + duration(compiled) + " to compile.");
    return value;
  }

  /** As Java source, so that the step is replaced and exported like one that was typed. */
  private void sql(List<String> words, String query) {
    if (words.size() > 1
        || !words.stream().allMatch(word -> SourceVersion.isName(word) && !word.contains("."))) {
      throw new SessionError(
          "%%sql takes at most the name of a variable for its result.",
          "The query starts on the next line.");
    }
    String escaped =
        query
            .strip()
            .replace("\\", "\\\\")
            .replace("\"", "\\\"")
            .replace("\r\n", "\n")
            .replace("\r", "\\r");
    // A text block drops the spaces that end a line, which may be inside a string.
    String call =
        "sql(\"\"\"\n" + (escaped.replace(" \n", "\\s\n") + "\"\"\")").indent(4).stripTrailing();

    notebook.include(
        new LocatedSource(
            "%%sql",
            words.isEmpty()
                ? "show(" + call + ");"
                : "var %s = %s;\nshow(%1$s);".formatted(words.get(0), call)));
  }

  private void load(Path file) throws IOException {
    if (loadDepth == DEEPEST_LOAD) {
      throw new SessionError(file + " loads itself.", "Remove the %load that leads back to it.");
    }
    loadDepth++;
    try {
      if (file.toString().endsWith(".ipynb")) {
        for (NotebookFile.Cell cell : NotebookFile.read(file).toRun()) {
          notebook.include(new LocatedSource(file + ", " + cell.name(), cell.source()));
        }
      } else {
        notebook.include(new LocatedSource(file.toString(), NotebookFile.text(file)));
      }
    } finally {
      loadDepth--;
    }
  }

  private String type(String expression) {
    String type =
        expression.isEmpty()
            ? null
            : shell.sourceCodeAnalysis().analyzeType(expression, expression.length());
    if (type == null) {
      throw new SessionError(
          "This is not an expression that compiles and has a value: " + expression,
          "Try one like words.apply(Count.perElement()).");
    }
    return Types.shorten(Holders.userNames(type));
  }

  private String variables() {
    List<VarSnippet> variables =
        shell
            .variables()
            .filter(each -> !each.name().startsWith("$") && shell.status(each).isDefined())
            .toList();
    int width = variables.stream().mapToInt(each -> each.name().length()).max().orElse(0);
    return variables.isEmpty()
        ? "There are no variables yet."
        : variables.stream()
            .map(each -> Text.padRight(each.name(), width) + "  " + typeAndValue(each))
            .collect(Collectors.joining("\n"));
  }

  private String typeAndValue(VarSnippet variable) {
    String type = Types.shorten(variable.typeName());
    String value = Text.cut(Text.safe(shell.varValue(variable)), LONGEST_VALUE);
    return value.replace(" ", "").startsWith(type) ? value : type + " = " + value;
  }

  private static List<String> words(Magic magic, String example) {
    if (magic.words().isEmpty()) {
      throw new SessionError(
          magic + " needs an argument.", "For example: " + magic + " " + example);
    }
    return magic.words();
  }

  private static Path readable(String name, String... endings) {
    return Stream.of(endings)
        .map(ending -> Path.of(name + ending))
        .filter(Files::isRegularFile)
        .findFirst()
        .orElseThrow(
            () -> new SessionError("There is no file " + Path.of(name).toAbsolutePath() + ".", ""));
  }

  private static String duration(long nanos) {
    return nanos < 1e9
        ? String.format(Locale.ROOT, "%.1f ms", nanos / 1e6)
        : String.format(Locale.ROOT, "%.2f s", nanos / 1e9);
  }
}
