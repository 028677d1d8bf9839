package dev.beamlab.cloudstandin;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.URLDecoder;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** One request, whether it came alone or in a batch. The names of its headers are in lower case. */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
record Call(String method, URI uri, Map<String, String> headers, byte[] body) {
  /** If this is that method on that path, the answer given the path's groups, decoded. */
  Optional<Reply> on(String wanted, String path, Function<List<String>, Reply> answer) {
    Matcher matcher = Pattern.compile(path).matcher(uri.getRawPath());
    if (!method.equals(wanted) || !matcher.matches()) {
      return Optional.empty();
    }
    List<String> groups =
        IntStream.rangeClosed(1, matcher.groupCount())
            .mapToObj(group -> URI.create("/" + matcher.group(group)).getPath().substring(1))
            .toList();
    return Optional.of(answer.apply(groups));
  }

  /** A query parameter; empty if it is absent. */
  String parameter(String name) {
    return Arrays.stream(Objects.toString(uri.getRawQuery(), "").split("&"))
        .filter(pair -> pair.startsWith(name + "="))
        .map(pair -> URLDecoder.decode(pair.substring(name.length() + 1), UTF_8))
        .findFirst()
        .orElse("");
  }

  ObjectNode json() {
    try {
      return (ObjectNode) Reply.JSON.readTree(body);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
