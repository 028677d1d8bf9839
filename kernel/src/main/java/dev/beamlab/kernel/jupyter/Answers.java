package dev.beamlab.kernel.jupyter;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import dev.beamlab.kernel.notebook.Assistant;
import dev.beamlab.kernel.notebook.CellLayout;
import dev.beamlab.session.Kit;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.dflib.jjava.jupyter.kernel.display.DisplayData;
import org.dflib.jjava.jupyter.messages.Header;
import org.dflib.jjava.jupyter.messages.comm.CommOpenCommand;
import org.dflib.jjava.jupyter.messages.reply.CompleteReply;
import org.dflib.jjava.jupyter.messages.reply.InspectReply;
import org.dflib.jjava.jupyter.messages.reply.IsCompleteReply;
import org.dflib.jjava.jupyter.messages.request.CompleteRequest;
import org.dflib.jjava.jupyter.messages.request.InspectRequest;

/** The content of the replies that run no code. Jupyter counts positions in code points. */
final class Answers {
  private Answers() {}

  /** What our extension of JupyterLab sends before each cell: a path, and pairs of id and text. */
  static Optional<CellLayout> layout(CommOpenCommand comm) {
    if (!"beamlab.cells".equals(comm.getTargetName())) {
      return Optional.empty();
    }
    try {
      Map<String, String> sources = new LinkedHashMap<>();
      for (JsonElement cell : comm.getData().getAsJsonArray("cells")) {
        JsonArray pair = cell.getAsJsonArray();
        sources.put(pair.get(0).getAsString(), pair.get(1).getAsString());
      }
      sources.remove("");
      return Optional.of(new CellLayout(comm.getData().get("path").getAsString(), sources));
    } catch (RuntimeException malformed) {
      return Optional.empty();
    }
  }

  static Map<String, Object> kernelInfo() {
    return Map.of(
        "status", "ok",
        "protocol_version", Header.PROTOCOL_VERISON,
        "implementation", "beamlab",
        "implementation_version",
            Objects.requireNonNullElse(Answers.class.getPackage().getImplementationVersion(), ""),
        "banner", Kit.greeting().replace(", /help for jshell", ""),
        "language_info",
            Map.of(
                "name", "java",
                "version", System.getProperty("java.version"),
                "mimetype", "text/x-java",
                "file_extension", ".jsh",
                "pygments_lexer", "java",
                "codemirror_mode", "java"),
        "help_links",
            List.of(
                Map.of(
                    "text", "Beam programming guide",
                    "url", "https://beam.apache.org/documentation/programming-guide/")));
  }

  static CompleteReply complete(Assistant assistant, CompleteRequest request) {
    String code = request.getCode();
    int cursor = offset(code, request.getCursorPos());
    Assistant.Completions found = assistant.complete(code, cursor);
    int start = code.codePointCount(0, found.start());
    int end = code.codePointCount(0, cursor);
    List<Map<String, Object>> icons =
        found.kinds().entrySet().stream()
            .map(
                each ->
                    Map.<String, Object>of(
                        "text", each.getKey(), "type", each.getValue(), "start", start, "end", end))
            .toList();
    return new CompleteReply(
        List.copyOf(found.kinds().keySet()),
        start,
        end,
        Map.of("_jupyter_types_experimental", icons));
  }

  static InspectReply inspect(Assistant assistant, InspectRequest request) {
    String code = request.getCode();
    Optional<String> page = assistant.document(code, offset(code, request.getCursorPos()));
    return new InspectReply(page.isPresent(), page.map(DisplayData::new).orElse(DisplayData.EMPTY));
  }

  static IsCompleteReply isComplete(Assistant assistant, String code) {
    return switch (assistant.completeness(code)) {
      case COMPLETE, COMPLETE_WITH_SEMI, EMPTY -> IsCompleteReply.VALID_CODE;
      case UNKNOWN -> IsCompleteReply.INVALID_CODE;
      case CONSIDERED_INCOMPLETE, DEFINITELY_INCOMPLETE ->
          IsCompleteReply.getIncompleteReplyWithIndent(assistant.indent(code));
    };
  }

  private static int offset(String code, int codePoints) {
    int most = code.codePointCount(0, code.length());
    return code.offsetByCodePoints(0, Math.max(0, Math.min(codePoints, most)));
  }
}
