package dev.beamlab.launcher;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.commonmark.node.AbstractVisitor;
import org.commonmark.node.FencedCodeBlock;
import org.commonmark.node.HtmlBlock;
import org.commonmark.parser.IncludeSourceSpans;
import org.commonmark.parser.Parser;

/**
 * A block of Java in a Markdown page.
 *
 * @param mark the HTML comment just above it, or empty
 * @param output the block with no language that touches its end
 */
record Snippet(int line, String code, String mark, Optional<String> output) {
  static List<Snippet> in(Path page) throws IOException {
    List<Snippet> snippets = new ArrayList<>();
    Parser.builder()
        .includeSourceSpans(IncludeSourceSpans.BLOCKS)
        .build()
        .parse(Files.readString(page))
        .accept(
            new AbstractVisitor() {
              @Override
              public void visit(FencedCodeBlock block) {
                if (block.getInfo().equals("java")) {
                  snippets.add(of(block));
                }
              }
            });
    return snippets;
  }

  private static Snippet of(FencedCodeBlock block) {
    int end = firstLine(block) + (int) block.getLiteral().lines().count() + 1;
    return new Snippet(
        firstLine(block),
        block.getLiteral(),
        block.getPrevious() instanceof HtmlBlock comment ? comment.getLiteral().strip() : "",
        block.getNext() instanceof FencedCodeBlock next
                && next.getInfo().isEmpty()
                && firstLine(next) == end + 1
            ? Optional.of(next.getLiteral())
            : Optional.empty());
  }

  private static int firstLine(FencedCodeBlock block) {
    return block.getSourceSpans().get(0).getLineIndex() + 1;
  }
}
