package dev.beamlab.kernel.jupyter;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.apache.commons.io.FilenameUtils;
import org.dflib.jjava.jupyter.messages.request.HistoryRequest;
import org.jspecify.annotations.Nullable;

/** The cells that this kernel has run, for a console's up arrow. Nothing is written to disk. */
final class InputHistory {
  private static final int SESSION = 1;

  private record Entry(int count, String input, @Nullable String output) {}

  private final List<Entry> entries = new ArrayList<>();

  void add(int count, String input, @Nullable String output) {
    entries.add(new Entry(count, input, output));
  }

  /** Triples of session, count, and input or input and output. */
  List<List<Object>> find(HistoryRequest request) {
    return matching(request).stream()
        .map(
            entry ->
                List.<Object>of(
                    SESSION,
                    entry.count(),
                    request.includeOutput()
                        ? Arrays.asList(entry.input(), entry.output())
                        : entry.input()))
        .toList();
  }

  private List<Entry> matching(HistoryRequest request) {
    if (request instanceof HistoryRequest.Range range) {
      // Session 0 is the current one.
      boolean ours = range.getSessionIndex() == 0 || range.getSessionIndex() == SESSION;
      int stop = range.getStop() > 0 ? range.getStop() : Integer.MAX_VALUE;
      return entries.stream()
          .filter(entry -> ours && entry.count() >= range.getStart() && entry.count() < stop)
          .toList();
    } else if (request instanceof HistoryRequest.Search search) {
      String pattern = Objects.requireNonNullElse(search.getPattern(), "*");
      List<Entry> found = new ArrayList<>();
      Set<String> seen = new HashSet<>();
      for (int i = entries.size() - 1; i >= 0; i--) {
        String input = entries.get(i).input();
        if (FilenameUtils.wildcardMatch(input, pattern)
            && (seen.add(input) || !search.filterUnique())) {
          found.add(0, entries.get(i));
        }
      }
      return last(found, search.getMaxReturnLength());
    }
    return last(entries, ((HistoryRequest.Tail) request).getMaxReturnLength());
  }

  private static List<Entry> last(List<Entry> all, int n) {
    return all.subList(n > 0 ? Math.max(0, all.size() - n) : 0, all.size());
  }
}
